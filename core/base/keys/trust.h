#ifndef GLITCHWATCH_BASE_KEYS_TRUST_H_
#define GLITCHWATCH_BASE_KEYS_TRUST_H_

// Whom to trust on a network. It needs only the standard library, for the C client has it too.

#include <algorithm>
#include <array>
#include <string_view>

namespace glitchwatch {

// Where systems keep the certificates of the authorities that they trust: Fedora and its kin
// (before Debian's path, which they may have too), Debian and Arch, older Red Hat, SUSE, Alpine and
// BSD.
inline constexpr std::array kSystemAuthorityFiles = {
    "/etc/pki/ca-trust/extracted/pem/tls-ca-bundle.pem", "/etc/ssl/certs/ca-certificates.crt",
    "/etc/pki/tls/certs/ca-bundle.crt", "/etc/ssl/ca-bundle.pem", "/etc/ssl/cert.pem"};

// Whether what is sent to this host stays on this machine, whatever a name server says.
inline bool IsLoopback(std::string_view host) {
  return host == "localhost" || host == "::1" || host == "[::1]" ||
         (host.starts_with("127.") && host.find_first_not_of("0123456789.") == host.npos &&
          std::ranges::count(host, '.') <= 3);
}

}  // namespace glitchwatch

#endif  // GLITCHWATCH_BASE_KEYS_TRUST_H_
