#include "project/review/http_server.h"

#include <httplib.h>
#include <openssl/rand.h>
#include <openssl/x509v3.h>

#include <array>
#include <thread>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/numbers.h"
#include "absl/strings/strip.h"
#include "base/keys/pem.h"
#include "base/keys/trust.h"
#include "base/status.h"

namespace glitchwatch {
namespace {

constexpr size_t kLargestRequest = 64 << 10;
// A browser keeps six connections open, and each holds a thread.
constexpr size_t kUsualThreads = 6;
constexpr size_t kMostThreads = 256;

// Without brackets, and without its port.
std::string HostIn(std::string_view address) {
  if (address.starts_with('[')) return std::string(address.substr(1, address.find(']') - 1));
  return absl::AsciiStrToLower(address.substr(0, address.rfind(':')));
}

absl::StatusOr<std::string> NewSecret() {
  std::array<unsigned char, 24> bytes;
  if (RAND_bytes(bytes.data(), bytes.size()) != 1)
    return absl::InternalError("the system gives no random numbers");
  return absl::BytesToHexString({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

class HttplibServer final : public HttpServer {
 public:
  explicit HttplibServer(Handler handler) : handler_(std::move(handler)) {}

  ~HttplibServer() override {
    if (thread_.joinable()) server_->stop();
  }

  const std::string& link() const override { return link_; }

  absl::Status Start(const Options& options) {
    int port = 0;
    const size_t colon = options.listen.rfind(':');
    const std::string host = HostIn(options.listen);
    if (colon == std::string::npos || host.empty() ||
        !absl::SimpleAtoi(options.listen.substr(colon + 1), &port) || port < 0 || port > 65535)
      return absl::InvalidArgumentError("--listen must be HOST:PORT, such as 127.0.0.1:8400");
    GW_ASSIGN_OR_RETURN(token_, NewSecret());
    GW_ASSIGN_OR_RETURN(nonce_, NewSecret());
    loopback_ = ListensOnLoopback(options);
    GW_RETURN_IF_ERROR(Create(options));
    Configure();
    if (port == 0) {
      port = server_->bind_to_any_port(host);
    } else if (!server_->bind_to_port(host, port)) {
      port = -1;
    }
    if (port < 0) {
      return About(options.listen, absl::UnavailableError("cannot be listened on; its port is "
                                                          "taken, or it is not of this machine"));
    }
    const std::string name = loopback_ ? host : NameForOthers(host);
    link_ = absl::StrCat(scheme(), name.find(':') == std::string::npos ? name : "[" + name + "]",
                         ":", port, "/?token=", token_);
    thread_ = std::jthread([this] { server_->listen_after_bind(); });
    server_->wait_until_ready();
    return absl::OkStatus();
  }

 private:
  std::string_view scheme() const { return certificate_ != nullptr ? "https://" : "http://"; }

  absl::Status Create(const Options& options) {
    if (options.certificate.empty() && options.key.empty()) {
      server_ = std::make_unique<httplib::Server>();
      return loopback_ ? absl::OkStatus()
                       : About(options.listen,
                               absl::FailedPreconditionError(
                                   "can be reached from other machines, so it needs TLS; give "
                                   "--tls-cert and --tls-key, or reach loopback through ssh -L"));
    }
    GW_RETURN_IF_ERROR(ReadIdentity(options.certificate, options.key).status());
    auto secure =
        std::make_unique<httplib::SSLServer>(options.certificate.c_str(), options.key.c_str());
    if (!secure->is_valid())
      return About(options.certificate.string(), absl::InvalidArgumentError("cannot be used"));
    certificate_ = SSL_CTX_get0_certificate(static_cast<SSL_CTX*>(secure->tls_context()));
    server_ = std::move(secure);
    return absl::OkStatus();
  }

  void Configure() {
    server_->new_task_queue = [] { return new httplib::ThreadPool(kUsualThreads, kMostThreads); };
    // The default, SO_REUSEPORT, would let a second server share the port and get half its
    // requests.
    server_->set_socket_options(
        [](int socket) { httplib::set_socket_opt(socket, SOL_SOCKET, SO_REUSEADDR, 1); });
    server_->set_tcp_nodelay(true);
    server_->set_payload_max_length(kLargestRequest);
    server_->set_default_headers(
        {{"Content-Security-Policy",
          "default-src 'none'; style-src 'unsafe-inline'; img-src data:; media-src 'self' blob:; "
          "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
          "script-src 'nonce-" +
              nonce_ + "'"},
         {"Cross-Origin-Resource-Policy", "same-origin"},
         {"Referrer-Policy", "same-origin"},
         {"X-Content-Type-Options", "nosniff"},
         {"Cache-Control", "no-store"}});
    const auto answer = [this](const httplib::Request& request, httplib::Response& response) {
      HttpResponse given = Refusal(request);
      if (given.body.empty()) {
        given = handler_({request.method == "POST" ? "POST" : "GET",
                          request.path,
                          {request.params.begin(), request.params.end()},
                          nonce_});
      }
      // Left unset, it becomes 206 for a request that asks for a range.
      if (given.status != 200) response.status = given.status;
      given.file.empty() ? response.set_content(std::move(given.body), given.type)
                         : response.set_file_content(given.file, given.type);
    };
    server_->Get(".*", answer).Post(".*", answer);
  }

  // Another name that leads here may be an attacker's, by which a browser takes this server for
  // part of their site.
  bool IsOwnName(const std::string& host) const {
    return (IsLoopback(host) && loopback_) ||
           (certificate_ != nullptr &&
            (X509_check_ip_asc(certificate_, host.c_str(), 0) == 1 ||
             X509_check_host(certificate_, host.data(), host.size(), 0, nullptr) == 1));
  }

  // `host` may be 0.0.0.0, or an address that the certificate does not name.
  std::string NameForOthers(const std::string& host) const {
    if (IsOwnName(host)) return host;
    std::vector<httplib::tls::SanEntry> names;
    httplib::tls::get_cert_sans(certificate_, names);
    for (const httplib::tls::SanEntry& name : names) {
      if (!name.value.starts_with('*') && IsOwnName(name.value)) return name.value;
    }
    std::array<char, 256> own = {};
    gethostname(own.data(), own.size() - 1);
    return own.data();
  }

  // It has no body if the request may pass.
  HttpResponse Refusal(const httplib::Request& request) const {
    const std::string host = request.get_header_value("Host");
    if (host.empty() || !IsOwnName(HostIn(host)))
      return {.status = 403, .body = "This server does not go by that name."};
    if (request.has_header("Origin") &&
        request.get_header_value("Origin") != absl::StrCat(scheme(), host))
      return {.status = 403, .body = "Another site may not use this server."};
    const std::string header = request.get_header_value("Authorization");
    const std::string token = header.empty() ? request.get_param_value("token")
                                             : std::string(absl::StripPrefix(header, "Bearer "));
    if (token.size() != token_.size() ||
        CRYPTO_memcmp(token.data(), token_.data(), token.size()) != 0) {
      return {
          .status = 401,
          .body = "Open the whole link that glitchwatch review printed. Each start has a new one."};
    }
    return {};
  }

  const Handler handler_;
  std::string token_;
  std::string nonce_;
  std::string link_;
  bool loopback_ = false;
  std::unique_ptr<httplib::Server> server_;
  X509* certificate_ = nullptr;  // The server's own. Null without TLS.
  std::jthread thread_;
};

}  // namespace

std::string HttpRequest::Parameter(const std::string& name) const {
  const auto found = parameters.find(name);
  return found == parameters.end() ? "" : found->second;
}

absl::StatusOr<std::unique_ptr<HttpServer>> HttpServer::Start(const Options& options,
                                                              Handler handler) {
  auto server = std::make_unique<HttplibServer>(std::move(handler));
  GW_RETURN_IF_ERROR(server->Start(options));
  return server;
}

bool ListensOnLoopback(const HttpServer::Options& options) {
  return IsLoopback(HostIn(options.listen));
}

}  // namespace glitchwatch
