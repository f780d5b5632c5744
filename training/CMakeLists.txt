glitchwatch_library(training
  PUBLIC glitchwatch::pipeline glitchwatch::report
  PRIVATE torch opencv_imgproc nlohmann_json::nlohmann_json)
