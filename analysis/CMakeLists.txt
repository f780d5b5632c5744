glitchwatch_library(analysis
  SOURCES dbscan.cc event_tracker.cc features.cc grouping.cc namer.cc region.cc
  PUBLIC glitchwatch::frame)
set_source_files_properties(dbscan.cc PROPERTIES COMPILE_OPTIONS -O3)
