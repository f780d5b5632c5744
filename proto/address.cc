#include "proto/address.h"

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"

namespace glitchwatch {

absl::StatusOr<Address> Address::Parse(std::string_view text) {
  const size_t colon = text.rfind(':');
  Address address{std::string(text.substr(0, colon))};
  if (colon == std::string_view::npos || address.host.empty() ||
      address.host.find('/') != std::string::npos ||
      !absl::SimpleAtoi(text.substr(colon + 1), &address.port) || address.port < 0 ||
      address.port > 65535) {
    return absl::InvalidArgumentError(
        absl::StrCat("'", text, "' is not HOST:PORT, such as ", kDefaultAddress));
  }
  return address;
}

bool Address::IsLoopback() const {
  const bool numeric = host.find_first_not_of("0123456789.") == std::string::npos;
  return host == "localhost" || host == "[::1]" || (numeric && host.starts_with("127."));
}

std::string Address::Text() const { return absl::StrCat(host, ":", port); }

}  // namespace glitchwatch
