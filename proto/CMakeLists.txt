# Makes the C++ of NAME.proto in the build folder.
function(generate name)
  set(stem "${CMAKE_CURRENT_BINARY_DIR}/${name}")
  add_custom_command(
    OUTPUT "${stem}.pb.cc" "${stem}.pb.h" "${stem}.grpc.pb.cc" "${stem}.grpc.pb.h"
    COMMAND protobuf::protoc "--proto_path=${CMAKE_CURRENT_SOURCE_DIR}"
            "--cpp_out=${CMAKE_CURRENT_BINARY_DIR}" "--grpc_out=${CMAKE_CURRENT_BINARY_DIR}"
            "--plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>" ${name}.proto
    DEPENDS ${name}.proto glitchwatch/v1/watch.proto
    VERBATIM)
  set_source_files_properties("${stem}.pb.cc" PROPERTIES COMPILE_OPTIONS "-w;-O1")
  set_source_files_properties("${stem}.grpc.pb.cc" PROPERTIES COMPILE_OPTIONS "-w;-O0")
endfunction()

generate(glitchwatch/v1/watch)
set(watch "${CMAKE_CURRENT_BINARY_DIR}/glitchwatch/v1/watch")
glitchwatch_library(proto
  SOURCES "${watch}.pb.cc" "${watch}.grpc.pb.cc" address.cc convert.cc
  PUBLIC glitchwatch::frame gRPC::grpc++ protobuf::libprotobuf)
target_include_directories(glitchwatch_proto SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")

# For the server alone. In a game, the health service could clash with the game's own copy.
generate(grpc/health/v1/health)
generate(glitchwatch/v1/resume_token)
glitchwatch_library(server_proto
  SOURCES "${CMAKE_CURRENT_BINARY_DIR}/grpc/health/v1/health.pb.cc"
          "${CMAKE_CURRENT_BINARY_DIR}/glitchwatch/v1/resume_token.pb.cc"
  PUBLIC glitchwatch::proto)
