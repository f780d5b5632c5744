glitchwatch_library(scan
  SOURCES scan.cc
  PUBLIC glitchwatch::media glitchwatch::report)
