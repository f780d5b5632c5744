#ifndef GLITCHWATCH_CLIENT_C_TRANSPORT_SYSTEM_ROOTS_H_
#define GLITCHWATCH_CLIENT_C_TRANSPORT_SYSTEM_ROOTS_H_

#include <mbedtls/x509_crt.h>

#include <string>
#include <vector>

namespace glitchwatch {

// Adds the authorities that the system trusts.
void TrustTheSystems(mbedtls_x509_crt& trusted);

// Windows downloads one of its authorities only when it is first asked about a certificate that
// this signed. This asks, without waiting, so that the next try finds it. `chain` is the server's
// certificates in DER, its own last. Other systems have all of theirs already.
void FetchMissingAuthority(const std::vector<std::string>& chain);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLIENT_C_TRANSPORT_SYSTEM_ROOTS_H_
