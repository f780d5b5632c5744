glitchwatch_library(server
  PUBLIC glitchwatch::log glitchwatch::pipeline glitchwatch::report glitchwatch::text
  PRIVATE glitchwatch::categories glitchwatch::server_proto gRPC::grpc++_reflection prometheus-cpp::pull)
