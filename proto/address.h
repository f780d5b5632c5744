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

  // HOST:PORT. gRPC would guess at a missing part, and take a missing host to mean every interface.
  static absl::StatusOr<Address> Parse(std::string_view text);
  bool IsLoopback() const;
  std::string Text() const;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROTO_ADDRESS_H_
