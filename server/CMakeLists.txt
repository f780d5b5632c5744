glitchwatch_library(server
  PUBLIC glitchwatch::pipeline glitchwatch::report
  PRIVATE glitchwatch::categories glitchwatch::server_proto gRPC::grpc++_reflection prometheus-cpp::pull)
