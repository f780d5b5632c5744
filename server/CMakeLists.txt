glitchwatch_library(server
  SOURCES archive.cc messages.cc metrics.cc model_store.cc security.cc server.cc service.cc session.cc
          sessions.cc
  PUBLIC glitchwatch::pipeline glitchwatch::report
  PRIVATE glitchwatch::categories glitchwatch::health_proto glitchwatch::media glitchwatch::proto gRPC::grpc++_reflection
          prometheus-cpp::pull)
