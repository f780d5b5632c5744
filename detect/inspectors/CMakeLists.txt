file(GLOB rules RELATIVE "${CMAKE_CURRENT_SOURCE_DIR}" CONFIGURE_DEPENDS rules/*.cc)
list(TRANSFORM rules REPLACE "rules/(.*)\\.cc" "GW_RULE(\\1)\n" OUTPUT_VARIABLE names)
list(JOIN names "" names)
file(CONFIGURE OUTPUT rule_names.inc CONTENT "@names@" @ONLY)

glitchwatch_library(inspectors
  PUBLIC glitchwatch::events
  PRIVATE glitchwatch::media opencv_imgproc)
target_include_directories(glitchwatch_inspectors PRIVATE "${CMAKE_CURRENT_BINARY_DIR}")
glitchwatch_vectorise(picture_facts.cc)
