glitchwatch_library(baseline
  PUBLIC glitchwatch::inspectors glitchwatch::media
  PRIVATE opencv_imgproc opencv_video)
target_compile_options(glitchwatch_baseline PRIVATE $<$<CONFIG:Release>:-O3>)
