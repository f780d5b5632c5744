#include "proto/address.h"

#include "absl/strings/ascii.h"
#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "base/keys/trust.h"

namespace glitchwatch {

namespace {

constexpr size_t kLongestSocketPath = 107;

}  // namespace

absl::StatusOr<Address> Address::Parse(std::string_view text) {
  if (std::string_view path = text; absl::ConsumePrefix(&path, "unix:")) {
    absl::ConsumePrefix(&path, "//");
    if (!path.empty() && path.size() <= kLongestSocketPath)
      return Address{.socket = std::string(path)};
    return absl::InvalidArgumentError(absl::StrCat("'", text, "': a socket's path must have 1 to ",
                                                   kLongestSocketPath, " bytes"));
  }
  const size_t colon = text.rfind(':');
  Address address{std::string(text.substr(0, colon))};
  if (colon == std::string_view::npos || address.host.empty() ||
      address.host.find('/') != std::string::npos ||
      !absl::SimpleAtoi(text.substr(colon + 1), &address.port) || address.port < 0 ||
      address.port > 65535) {
    return absl::InvalidArgumentError(
        absl::StrCat("'", text, "' is not HOST:PORT, such as ", kDefaultAddress, ", or unix:PATH"));
  }
  return address;
}

bool Address::IsLocal() const { return !socket.empty() || IsLoopback(host); }

std::string Address::Text() const {
  return socket.empty() ? absl::StrCat(host, ":", port) : "unix:" + socket;
}

std::string Address::Uri() const {
  if (socket.empty()) return Text();
  std::string uri = "unix:";
  for (const char letter : socket) {
    uri += absl::ascii_isalnum(letter) || letter == '/'
               ? std::string(1, letter)
               : absl::StrFormat("%%%02X", static_cast<unsigned char>(letter));
  }
  return uri;
}

}  // namespace glitchwatch
