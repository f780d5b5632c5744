#include "client/c/transport/grpc_call.h"

#include <cstdlib>
#include <stdexcept>

#include "client/c/messages/text.h"

namespace glitchwatch {
namespace {

// A flag for compression, and four bytes of length.
constexpr size_t kMessageHead = 5;
constexpr size_t kLargestReply = 4 << 20;
// A frozen server, or one whose machine has gone, closes nothing. After so long a silence it is
// pinged, and it has as long to answer that, or to open the stream.
constexpr std::chrono::seconds kPatience{10};

Http2Exchange WatchRequest(const Endpoint& endpoint, const std::string& token) {
  Http2Exchange exchange = {{{":method", "POST"},
                             {":scheme", endpoint.tls ? "https" : "http"},
                             {":path", "/glitchwatch.v1.WatchService/Watch"},
                             {":authority", endpoint.authority},
                             {"content-type", "application/grpc"},
                             {"te", "trailers"}}};
  // One that was read from a file may have the end of its line, which no header can hold.
  const std::string trimmed = token.substr(0, token.find_last_not_of(" \t\r\n") + 1);
  if (trimmed.empty()) return exchange;
  if (!endpoint.takes_token) {
    throw std::runtime_error(
        "with no TLS, the token would cross the network in the clear; write https:// before the "
        "address or, on a trusted network, set GLITCHWATCH_ALLOW_TOKEN_WITHOUT_TLS=1");
  }
  exchange.request_headers.emplace_back("authorization", "Bearer " + trimmed);
  return exchange;
}

std::string HeaderOf(const Http2Exchange& exchange, const std::string& name) {
  const auto found = exchange.response_headers.find(name);
  return found != exchange.response_headers.end() ? found->second : "";
}

std::string PercentDecoded(const std::string& escaped) {
  std::string text;
  for (size_t i = 0; i < escaped.size(); i += escaped[i] == '%' ? 3 : 1) {
    text += escaped[i] == '%'
                ? static_cast<char>(std::strtol(escaped.substr(i + 1, 2).c_str(), nullptr, 16))
                : escaped[i];
  }
  return text;
}

std::string_view Meaning(const std::string& status) {
  if (status == "401" || status == "403") return "a proxy refuses this client";
  if (status == "404") return "a proxy does not pass gRPC on";
  if (status == "413") return "a proxy limits the size of a request, and a stream is one request";
  if (status == "502" || status == "503" || status == "504")
    return "a proxy cannot reach the server";
  return "what answers is not a glitchwatch server";
}

}  // namespace

GrpcCall::GrpcCall(const Endpoint& endpoint, const std::string& token)
    : exchange_(WatchRequest(endpoint, token)),
      tls_(endpoint.tls ? Tls::Start(endpoint) : nullptr),
      socket_(endpoint.host, endpoint.port),
      http2_(Http2::Start(exchange_)) {}

void GrpcCall::Send(std::string_view message) {
  std::string& body = exchange_.request_body;
  body.erase(0, std::exchange(exchange_.sent, 0));
  body += '\0';
  for (const int shift : {24, 16, 8, 0}) body += static_cast<char>(message.size() >> shift);
  body += message;
}

// A proxy's error page is not to be read as messages.
void GrpcCall::CheckThatItIsGrpc() const {
  const std::string status = HeaderOf(exchange_, ":status");
  const std::string type = HeaderOf(exchange_, "content-type");
  if (status.empty() || status[0] == '1' || exchange_.response_headers.contains("grpc-status"))
    return;
  if (status != "200")
    throw std::runtime_error("HTTP " + status + ": " + std::string(Meaning(status)));
  if (!type.empty() && !type.starts_with("application/grpc"))
    throw std::runtime_error("what answers sends " + AsUtf8(type) + ", not gRPC");
}

void GrpcCall::CheckThatItAnswers() {
  const Clock::time_point now = Clock::now();
  if (now - awaited_since_.value_or(now) > kPatience)
    throw std::runtime_error("the server has not opened the stream in 10 seconds");
  if (now - pinged_at_.value_or(now) > kPatience)
    throw std::runtime_error("the server has stopped answering");
  if (pinged_at_.has_value() || now - last_heard_ < kPatience) return;
  http2_->Ping();
  pinged_at_ = now;
}

std::string GrpcCall::Ending() const {
  std::string message = AsUtf8(PercentDecoded(HeaderOf(exchange_, "grpc-message")));
  const std::string status = HeaderOf(exchange_, "grpc-status");
  if (!message.empty()) return message;
  if (!exchange_.reset.empty()) return "the stream was reset with " + exchange_.reset;
  return "the server ended the stream" +
         (status.empty() || status == "0" ? "" : " with gRPC status " + AsUtf8(status));
}

void GrpcCall::Pump(int milliseconds) {
  // Not thrown when it came, so that the messages before it could be taken.
  if (exchange_.ended) throw std::runtime_error(Ending());
  http2_->Write(plain_.out);
  if (tls_ != nullptr) tls_->Translate(plain_, encrypted_);
  Traffic& wire = tls_ != nullptr ? encrypted_ : plain_;
  if (!socket_.Exchange(wire.out, wire.in, milliseconds)) {
    throw std::runtime_error(heard_ ? "the connection was lost"
                                    : (tls_ != nullptr ? "the server closed the connection; it may "
                                                         "have no TLS, or want a client certificate"
                                                       : "the server closed the connection; for "
                                                         "TLS, write https:// before its address"));
  }
  if (tls_ != nullptr) tls_->Translate(plain_, encrypted_);
  if (!plain_.in.empty()) {
    if (!heard_ && plain_.in.starts_with("HTTP/1.")) {
      throw std::runtime_error(
          "what answers speaks HTTP/1; gRPC needs HTTP/2, or https:// if that port has TLS");
    }
    heard_ = true;
    last_heard_ = Clock::now();
    pinged_at_.reset();
    http2_->Read(std::exchange(plain_.in, {}));
    CheckThatItIsGrpc();
    if (!exchange_.response_body.empty()) awaited_since_.reset();
  }
  CheckThatItAnswers();
}

std::optional<std::string> GrpcCall::Receive() {
  std::string& body = exchange_.response_body;
  if (body.size() < kMessageHead) return std::nullopt;
  size_t length = 0;
  for (size_t i = 1; i < kMessageHead; ++i) length = length << 8 | static_cast<uint8_t>(body[i]);
  if (body[0] != 0) throw std::runtime_error("what answers is not a glitchwatch server");
  if (length > kLargestReply) throw std::runtime_error("the server sent too large a reply");
  if (body.size() < kMessageHead + length) return std::nullopt;
  std::string message = body.substr(kMessageHead, length);
  body.erase(0, kMessageHead + length);
  return message;
}

}  // namespace glitchwatch
