glitchwatch_library(baseline
  PUBLIC glitchwatch::inspectors glitchwatch::log glitchwatch::report
  PRIVATE opencv_imgproc opencv_video nlohmann_json::nlohmann_json)
target_compile_options(glitchwatch_baseline PRIVATE $<$<CONFIG:Release>:-O3>)
