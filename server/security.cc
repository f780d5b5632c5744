#include "server/security.h"

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "base/keys/pem.h"
#include "base/keys/sha256.h"
#include "base/keys/token_file.h"
#include "base/status.h"

namespace glitchwatch {
namespace {

absl::StatusOr<std::shared_ptr<grpc::ServerCredentials>> MakeCredentials(
    const SecurityOptions& options) {
  if (options.certificate.empty() && options.key.empty() && options.client_authority.empty())
    return grpc::InsecureServerCredentials();
  GW_ASSIGN_OR_RETURN(const Identity identity, ReadIdentity(options.certificate, options.key));
  grpc::SslServerCredentialsOptions tls;
  tls.pem_key_cert_pairs.push_back({identity.key, identity.certificates});
  if (!options.client_authority.empty()) {
    GW_ASSIGN_OR_RETURN(tls.pem_root_certs, ReadCertificates(options.client_authority));
    tls.client_certificate_request = GRPC_SSL_REQUEST_AND_REQUIRE_CLIENT_CERTIFICATE_AND_VERIFY;
  }
  return grpc::SslServerCredentials(tls);
}

}  // namespace

absl::StatusOr<Security> Security::Load(const SecurityOptions& options, const Address& address) {
  if (!address.IsLocal() && options.token_file.empty() && options.client_authority.empty() &&
      !options.allow_unauthenticated) {
    return absl::FailedPreconditionError(absl::StrCat(
        "anyone who can reach ", address.Text(),
        " could use it; give --token-file or --tls-client-ca, or else --allow-unauthenticated"));
  }
  if (!address.IsLocal() && !options.token_file.empty() && options.certificate.empty() &&
      !options.allow_token_without_tls) {
    return absl::FailedPreconditionError(absl::StrCat(
        "with no TLS, tokens would cross the network to ", address.Text(),
        " in the clear; give --tls-cert and --tls-key or, on a trusted network or behind a proxy "
        "that ends TLS, --allow-token-without-tls"));
  }
  Security security;
  GW_ASSIGN_OR_RETURN(security.credentials_, MakeCredentials(options));
  if (options.token_file.empty()) return security;
  GW_ASSIGN_OR_RETURN(const std::vector<std::string> tokens, ReadTokenFile(options.token_file));
  for (const std::string& token : tokens) security.token_hashes_.insert(Sha256(token));
  return security;
}

absl::Status Security::Authenticate(const grpc::CallbackServerContext& context) const {
  if (token_hashes_.empty()) return absl::OkStatus();
  constexpr std::string_view kScheme = "Bearer ";
  const auto header = context.client_metadata().find("authorization");
  const std::string_view value =
      header == context.client_metadata().end()
          ? ""
          : std::string_view(header->second.data(), header->second.size());
  if (!absl::StartsWithIgnoreCase(value, kScheme))
    return absl::UnauthenticatedError(
        "needs a token: give --token-file, or send 'authorization: Bearer TOKEN'");
  if (token_hashes_.contains(Sha256(absl::StripAsciiWhitespace(value.substr(kScheme.size())))))
    return absl::OkStatus();
  return absl::UnauthenticatedError("does not know that token");
}

}  // namespace glitchwatch
