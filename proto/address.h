#ifndef GLITCHWATCH_PROTO_ADDRESS_H_
#define GLITCHWATCH_PROTO_ADDRESS_H_

#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace glitchwatch {

inline constexpr std::string_view kDefaultAddress = "127.0.0.1:50051";

struct Address {
  std::string host;  // An IPv6 address keeps its brackets.
  int port = 0;
  std::string socket;  // The path of a Unix socket, in place of both.

  // HOST:PORT or unix:PATH. gRPC would guess at a missing part, and take a missing host to mean
  // every interface.
  static absl::StatusOr<Address> Parse(std::string_view text);
  // Only this machine can reach it.
  bool IsLocal() const;
  std::string Text() const;
  // As gRPC wants it.
  std::string Uri() const;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROTO_ADDRESS_H_
