glitchwatch_library(training
  PUBLIC glitchwatch::pipeline glitchwatch::report glitchwatch::text
  PRIVATE glitchwatch::log torch opencv_imgcodecs opencv_imgproc nlohmann_json::nlohmann_json PkgConfig::Curl)
