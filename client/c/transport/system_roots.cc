#include "client/c/transport/system_roots.h"

#ifdef _WIN32
#include <windows.h>
// After windows.h.
#include <wincrypt.h>
#endif

#include "base/keys/trust.h"
#include "client/c/transport/background.h"

namespace glitchwatch {

#ifdef _WIN32

void TrustTheSystems(mbedtls_x509_crt& trusted) {
  if (const HCERTSTORE store = CertOpenSystemStoreW(0, L"ROOT")) {
    for (PCCERT_CONTEXT one = nullptr; (one = CertEnumCertificatesInStore(store, one)) != nullptr;)
      mbedtls_x509_crt_parse_der(&trusted, one->pbCertEncoded, one->cbCertEncoded);
    CertCloseStore(store, 0);
  }
}

// What Windows makes of the chain is not used: Mbed TLS still decides.
void FetchMissingAuthority(const std::vector<std::string>& chain) {
  RunInBackground([chain] {
    const HCERTSTORE sent = CertOpenStore(CERT_STORE_PROV_MEMORY, 0, 0, 0, nullptr);
    if (sent == nullptr) return;
    PCCERT_CONTEXT own = nullptr;
    for (const std::string& one : chain) {
      CertAddEncodedCertificateToStore(sent, X509_ASN_ENCODING,
                                       reinterpret_cast<const BYTE*>(one.data()),
                                       static_cast<DWORD>(one.size()), CERT_STORE_ADD_ALWAYS,
                                       &one == &chain.back() ? &own : nullptr);
    }
    CERT_CHAIN_PARA wanted = {};
    wanted.cbSize = sizeof wanted;
    PCCERT_CHAIN_CONTEXT built = nullptr;
    if (own != nullptr &&
        CertGetCertificateChain(nullptr, own, nullptr, sent, &wanted, 0, nullptr, &built))
      CertFreeCertificateChain(built);
    CertFreeCertificateContext(own);
    CertCloseStore(sent, 0);
  });
}

#else

void TrustTheSystems(mbedtls_x509_crt& trusted) {
  for (const char* path : kSystemAuthorityFiles) {
    if (mbedtls_x509_crt_parse_file(&trusted, path) >= 0) break;
  }
}

void FetchMissingAuthority(const std::vector<std::string>& /*chain*/) {}

#endif

}  // namespace glitchwatch
