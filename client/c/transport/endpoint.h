#ifndef GLITCHWATCH_CLIENT_C_TRANSPORT_ENDPOINT_H_
#define GLITCHWATCH_CLIENT_C_TRANSPORT_ENDPOINT_H_

#include <string>
#include <string_view>

namespace glitchwatch {

// Where a server is, and how to trust it.
struct Endpoint {
  std::string authority;  // HOST:PORT, as it was given.
  std::string host;       // An IPv6 address has no brackets.
  std::string port;       // Empty if the address is wrong.
  bool tls = false;
  bool takes_token = false;  // It has TLS, is this machine, or is trusted without.
  // Paths of PEM files, each of which may be empty.
  std::string trusted, certificate, key;

  // HOST:PORT, or that after https:// or http://. The files are those of GLITCHWATCH_TLS_CA, _CERT
  // and _KEY, and each implies TLS unless the address says http://.
  static Endpoint Parse(std::string_view address);
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLIENT_C_TRANSPORT_ENDPOINT_H_
