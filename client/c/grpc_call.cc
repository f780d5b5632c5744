#include "client/c/grpc_call.h"

#include <algorithm>
#include <cstdlib>
#include <stdexcept>

namespace glitchwatch {
namespace {

enum FrameType : uint8_t {
  kData = 0,
  kHeaders = 1,
  kReset = 3,
  kSettings = 4,
  kPing = 6,
  kWindowUpdate = 8
};
constexpr uint8_t kEndStream = 1;
constexpr uint8_t kAck = 1;
constexpr uint8_t kEndHeaders = 4;
constexpr uint8_t kPadded = 8;
constexpr uint32_t kCall = 1;
constexpr size_t kFrameHead = 9;
constexpr size_t kMessageHead = 5;
constexpr int64_t kLargestPayload = 1 << 14;
constexpr size_t kLargestReply = 4 << 20;
// With something to send. A frozen server, or one whose machine has gone, closes nothing.
constexpr std::chrono::seconds kLongestSilence{20};

std::string BigEndian(size_t value, int bytes) {
  std::string text;
  while (bytes-- > 0) text += static_cast<char>(value >> 8 * bytes);
  return text;
}

uint32_t FromBigEndian(std::string_view bytes) {
  uint32_t value = 0;
  for (const char byte : bytes) value = value << 8 | static_cast<uint8_t>(byte);
  return value;
}

// HPACK (RFC 7541), in literals alone.
std::string Header(std::string_view name, std::string_view value) {
  std::string bytes(1, '\0');
  for (const std::string_view text : {name, value}) {
    bytes += static_cast<char>(std::min<size_t>(text.size(), 127));
    for (size_t rest = text.size() - 127; text.size() >= 127; rest >>= 7) {
      bytes += static_cast<char>(rest < 128 ? rest : rest | 128);
      if (rest < 128) break;
    }
    bytes += text;
  }
  return bytes;
}

// gRPC and HAProxy send the status's text as a plain literal. A proxy that compresses it hides it.
std::string Cause(std::string_view headers) {
  constexpr std::string_view kName = "grpc-message";
  const size_t at = headers.find(kName);
  if (at == std::string_view::npos || at + kName.size() + 2 > headers.size())
    return "the server ended the stream";
  headers.remove_prefix(at + kName.size());
  const size_t length = FromBigEndian(headers.substr(0, 1));
  if (length > 127) return "the server ended the stream";
  const std::string_view escaped =
      length < 127 ? headers.substr(1, length)
                   : headers.substr(2, length + FromBigEndian(headers.substr(1, 1)));
  std::string text;
  for (size_t i = 0; i < escaped.size(); i += escaped[i] == '%' ? 3 : 1) {
    text += escaped[i] == '%' ? static_cast<char>(std::strtol(
                                    std::string(escaped.substr(i + 1, 2)).c_str(), nullptr, 16))
                              : escaped[i];
  }
  return text;
}

}  // namespace

GrpcCall::GrpcCall(const std::string& address, const std::string& token, int attempt)
    : socket_(address, attempt), out_("PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n") {
  WriteFrame(kSettings, 0, 0, "");
  WriteFrame(kHeaders, kEndHeaders, kCall,
             Header(":method", "POST") + Header(":scheme", "http") +
                 Header(":path", "/glitchwatch.v1.WatchService/Watch") +
                 Header(":authority", address) + Header("content-type", "application/grpc") +
                 Header("te", "trailers") +
                 (token.empty() ? "" : Header("authorization", "Bearer " + token)));
}

void GrpcCall::WriteFrame(uint8_t type, uint8_t flags, uint32_t stream, std::string_view payload) {
  out_ += BigEndian(payload.size(), 3) + BigEndian(type, 1) + BigEndian(flags, 1) +
          BigEndian(stream, 4);
  out_ += payload;
}

void GrpcCall::Send(std::string_view message) {
  if (unsent() == 0) last_heard_ = std::chrono::steady_clock::now();
  messages_out_ += BigEndian(message.size(), kMessageHead);
  messages_out_ += message;
}

void GrpcCall::WriteData() {
  std::string_view rest = messages_out_;
  while (true) {
    const int64_t count = std::min(
        {static_cast<int64_t>(rest.size()), stream_window_, connection_window_, kLargestPayload});
    if (count <= 0) break;
    WriteFrame(kData, 0, kCall, rest.substr(0, count));
    rest.remove_prefix(count);
    stream_window_ -= count;
    connection_window_ -= count;
  }
  messages_out_.erase(0, messages_out_.size() - rest.size());
  if (!finishing_ || finished_ || !messages_out_.empty()) return;
  WriteFrame(kData, kEndStream, kCall, "");
  finished_ = true;
}

void GrpcCall::Pump(int milliseconds) {
  if (!ending_.empty()) throw std::runtime_error(ending_);
  WriteData();
  socket_.Exchange(out_, in_, milliseconds);
  std::string_view rest = in_;
  while (rest.size() >= kFrameHead) {
    const size_t length = FromBigEndian(rest.substr(0, 3));
    if (length > kLargestPayload)
      throw std::runtime_error("what answers is not a gRPC server without TLS");
    if (rest.size() < kFrameHead + length) break;
    ReadFrame(rest[3], rest[4], FromBigEndian(rest.substr(5, 4)), rest.substr(kFrameHead, length));
    rest.remove_prefix(kFrameHead + length);
    last_heard_ = std::chrono::steady_clock::now();
  }
  in_.erase(0, in_.size() - rest.size());
  if (unsent() > 0 && std::chrono::steady_clock::now() - last_heard_ > kLongestSilence)
    throw std::runtime_error("the server has stopped answering");
}

void GrpcCall::ReadSettings(std::string_view payload) {
  constexpr uint32_t kInitialWindowSize = 4;
  for (; payload.size() >= 6; payload.remove_prefix(6)) {
    if (FromBigEndian(payload.substr(0, 2)) != kInitialWindowSize) continue;
    const int64_t window = FromBigEndian(payload.substr(2, 4));
    stream_window_ += window - first_window_;
    first_window_ = window;
  }
  WriteFrame(kSettings, kAck, 0, "");
}

void GrpcCall::ReadFrame(uint8_t type, uint8_t flags, uint32_t stream, std::string_view payload) {
  if (type == kData && !payload.empty()) {
    for (const uint32_t window : {0U, kCall})
      WriteFrame(kWindowUpdate, 0, window, BigEndian(payload.size(), 4));
    const size_t padding = FromBigEndian(payload.substr(0, 1));
    messages_in_ += (flags & kPadded) == 0
                        ? payload
                        : payload.substr(1, payload.size() - std::min(payload.size(), padding + 1));
  }
  if (type == kSettings && (flags & kAck) == 0) ReadSettings(payload);
  if (type == kPing && (flags & kAck) == 0) WriteFrame(kPing, kAck, 0, payload);
  if (type == kWindowUpdate)
    (stream == 0 ? connection_window_ : stream_window_) += FromBigEndian(payload);
  const bool last =
      type == kReset || ((type == kHeaders || type == kData) && (flags & kEndStream) != 0);
  // Thrown on the next Pump, so that the messages before it can be taken.
  if (last && ending_.empty()) ending_ = Cause(type == kHeaders ? payload : "");
}

std::optional<std::string> GrpcCall::Receive() {
  if (messages_in_.size() < kMessageHead) return std::nullopt;
  const size_t length = FromBigEndian(std::string_view(messages_in_).substr(1, 4));
  if (length > kLargestReply) throw std::runtime_error("the server sent too large a reply");
  if (messages_in_.size() < kMessageHead + length) return std::nullopt;
  std::string message = messages_in_.substr(kMessageHead, length);
  messages_in_.erase(0, kMessageHead + length);
  return message;
}

}  // namespace glitchwatch
