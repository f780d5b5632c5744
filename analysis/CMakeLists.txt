glitchwatch_library(analysis
  SOURCES event_tracker.cc region.cc
  PUBLIC glitchwatch::frame)
