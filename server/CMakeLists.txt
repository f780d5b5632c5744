glitchwatch_library(server
  SOURCES server.cc watch_reactor.cc
  PUBLIC glitchwatch::pipeline
  PRIVATE glitchwatch::proto gRPC::grpc++_reflection)
