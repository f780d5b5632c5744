#include "client/c/transport/endpoint.h"

#include <cstdlib>

#include "base/keys/trust.h"
#include "client/c/messages/text.h"

namespace glitchwatch {

Endpoint Endpoint::Parse(std::string_view address) {
  Endpoint endpoint;
  endpoint.trusted = OrEmpty(std::getenv("GLITCHWATCH_TLS_CA"));
  endpoint.certificate = OrEmpty(std::getenv("GLITCHWATCH_TLS_CERT"));
  endpoint.key = OrEmpty(std::getenv("GLITCHWATCH_TLS_KEY"));
  endpoint.tls = !(endpoint.trusted + endpoint.certificate + endpoint.key).empty();
  if (address.starts_with("https://") || address.starts_with("http://")) {
    endpoint.tls = address.starts_with("https://");
    endpoint.port = endpoint.tls ? "443" : "80";
    address.remove_prefix(address.find('/') + 2);
    if (address.ends_with('/')) address.remove_suffix(1);
  }
  endpoint.authority = address;
  if (const size_t colon = address.rfind(':'); colon != address.npos && !address.ends_with(']')) {
    endpoint.port = address.substr(colon + 1);
    address = address.substr(0, colon);
  }
  if (address.starts_with('[') && address.ends_with(']'))
    address = address.substr(1, address.size() - 2);
  endpoint.host = address;
  if (endpoint.authority.find('/') != std::string::npos) endpoint.port.clear();
  endpoint.takes_token =
      endpoint.tls || IsLoopback(endpoint.host) ||
      OrEmpty(std::getenv("GLITCHWATCH_ALLOW_TOKEN_WITHOUT_TLS")) == std::string_view("1");
  return endpoint;
}

}  // namespace glitchwatch
