glitchwatch_library(frame
  SOURCES image.cc shrink.cc
  PUBLIC glitchwatch::base)
set_source_files_properties(shrink.cc PROPERTIES COMPILE_OPTIONS -O3)
