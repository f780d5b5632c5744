glitchwatch_library(client
  SOURCES client.cc
  PUBLIC glitchwatch::frame
  PRIVATE glitchwatch::proto)
