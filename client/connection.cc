#include "client/connection.h"

#include <algorithm>
#include <chrono>

#include "absl/strings/str_cat.h"
#include "base/keys/pem.h"
#include "base/status.h"
#include "grpcpp/grpcpp.h"

namespace glitchwatch {
namespace {

constexpr int kPingEveryMs = 10'000;
constexpr int kPingTimeoutMs = 15'000;

absl::StatusOr<std::shared_ptr<grpc::ChannelCredentials>> MakeCredentials(
    const Address& address, const ClientOptions& options) {
  const bool identified = !options.certificate.empty() || !options.key.empty();
  if (!options.tls && options.authority.empty() && !identified) {
    if (options.token.empty() || address.IsLocal() || options.allow_token_without_tls)
      return grpc::InsecureChannelCredentials();
    return absl::FailedPreconditionError(absl::StrCat(
        "with no TLS, the token would cross the network to ", address.Text(),
        " in the clear; give --tls or, on a trusted network, --allow-token-without-tls"));
  }
  grpc::SslCredentialsOptions tls;
  if (!options.authority.empty()) {
    GW_ASSIGN_OR_RETURN(tls.pem_root_certs, ReadCertificates(options.authority));
  }
  if (identified) {
    GW_ASSIGN_OR_RETURN(const Identity identity, ReadIdentity(options.certificate, options.key));
    tls.pem_cert_chain = identity.certificates;
    tls.pem_private_key = identity.key;
  }
  return grpc::SslCredentials(tls);
}

grpc::ChannelArguments MakeArguments(const Address& address) {
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kPingEveryMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPingTimeoutMs);
  arguments.SetInt("grpc.http2.ping_timeout_ms", kPingTimeoutMs);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  arguments.SetInt(GRPC_ARG_INITIAL_RECONNECT_BACKOFF_MS, 100);
  arguments.SetInt(GRPC_ARG_MAX_RECONNECT_BACKOFF_MS, 1000);
  arguments.SetInt(GRPC_ARG_DNS_MIN_TIME_BETWEEN_RESOLUTIONS_MS, 1000);
  // A name with several addresses, as a headless Kubernetes service has, needs no other balancer.
  arguments.SetLoadBalancingPolicyName("round_robin");
  // A connection of its own: a shared one would remember an earlier failure.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // Build machines often name a proxy, which cannot reach this machine's loopback.
  if (address.IsLocal()) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  if (!address.socket.empty()) arguments.SetString(GRPC_ARG_DEFAULT_AUTHORITY, "localhost");
  return arguments;
}

}  // namespace

absl::StatusOr<std::shared_ptr<const Connection>> Connection::Create(const Address& address,
                                                                     const ClientOptions& options) {
  // gRPC would end the program over such a header.
  if (!std::ranges::all_of(options.token,
                           [](char letter) { return letter > ' ' && letter <= '~'; })) {
    return absl::InvalidArgumentError("a token must be ASCII, with no space or line break");
  }
  GW_ASSIGN_OR_RETURN(const std::shared_ptr<grpc::ChannelCredentials> credentials,
                      MakeCredentials(address, options));
  auto connection = std::make_shared<Connection>();
  connection->name_ = "server " + address.Text();
  connection->options_ = options;
  connection->channel_ =
      grpc::CreateCustomChannel((address.socket.empty() ? "dns:///" : "") + address.Uri(),
                                credentials, MakeArguments(address));
  return connection;
}

std::unique_ptr<grpc::ClientContext> Connection::NewContext() const {
  auto context = std::make_unique<grpc::ClientContext>();
  if (!options_.token.empty()) context->AddMetadata("authorization", "Bearer " + options_.token);
  return context;
}

std::unique_ptr<grpc::ClientContext> Connection::NewShortContext() const {
  std::unique_ptr<grpc::ClientContext> context = NewContext();
  context->set_deadline(std::chrono::system_clock::now() +
                        std::chrono::milliseconds(
                            static_cast<int64_t>(1000 * std::min(options_.timeout_seconds, 1e6))));
  return context;
}

absl::Status Connection::Named(const absl::Status& status) const { return About(name_, status); }

absl::Status Connection::Named(const grpc::Status& status) const {
  return Named(
      absl::Status(static_cast<absl::StatusCode>(status.error_code()), status.error_message()));
}

}  // namespace glitchwatch
