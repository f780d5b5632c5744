set(generated "${CMAKE_CURRENT_BINARY_DIR}/glitchwatch/v1")
set(sources "${generated}/watch.pb.cc" "${generated}/watch.grpc.pb.cc")
add_custom_command(
  OUTPUT ${sources} "${generated}/watch.pb.h" "${generated}/watch.grpc.pb.h"
  COMMAND protobuf::protoc "--proto_path=${CMAKE_CURRENT_SOURCE_DIR}"
          "--cpp_out=${CMAKE_CURRENT_BINARY_DIR}" "--grpc_out=${CMAKE_CURRENT_BINARY_DIR}"
          "--plugin=protoc-gen-grpc=$<TARGET_FILE:gRPC::grpc_cpp_plugin>" glitchwatch/v1/watch.proto
  DEPENDS glitchwatch/v1/watch.proto
  VERBATIM)
set_source_files_properties(${sources} PROPERTIES COMPILE_OPTIONS "-w;-O1")

glitchwatch_library(proto
  SOURCES ${sources} address.cc convert.cc
  PUBLIC glitchwatch::frame gRPC::grpc++ protobuf::libprotobuf)
target_include_directories(glitchwatch_proto SYSTEM PUBLIC "${CMAKE_CURRENT_BINARY_DIR}")
