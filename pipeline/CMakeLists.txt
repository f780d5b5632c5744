glitchwatch_library(pipeline
  SOURCES engine.cc local_stream.cc pipeline.cc window_picker.cc
  PUBLIC glitchwatch::models glitchwatch::analysis)
