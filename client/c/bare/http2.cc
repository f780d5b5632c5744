// As much of HTTP/2 (RFC 9113) as one call needs, for a build without nghttp2.
#include "client/c/transport/http2.h"

#include <algorithm>
#include <array>
#include <cstdint>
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
constexpr int64_t kLargestPayload = 1 << 14;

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

// It comes first: as an entry of the static table, or as its name's entry and three digits. Empty
// for any other form.
std::string Status(std::string_view headers) {
  constexpr std::array<const char*, 7> kFromEighthEntry = {"200", "204", "206", "304",
                                                           "400", "404", "500"};
  while (!headers.empty() && headers[0] == 0x20)
    headers.remove_prefix(1);  // An empty dynamic table.
  const uint32_t first = FromBigEndian(headers.substr(0, 1));
  if (first - 0x88 < kFromEighthEntry.size()) return kFromEighthEntry.at(first - 0x88);
  const bool digits = (first & 0xAF) == 0x08 && headers.size() >= 5 && headers[1] == 3;
  return digits ? std::string(headers.substr(2, 3)) : "";
}

// gRPC and HAProxy send the status's text as a plain literal. A proxy that compresses it hides it.
std::string_view Message(std::string_view headers) {
  constexpr std::string_view kName = "grpc-message";
  const size_t at = headers.find(kName);
  if (at == std::string_view::npos || at + kName.size() + 2 > headers.size()) return "";
  headers.remove_prefix(at + kName.size());
  const size_t length = FromBigEndian(headers.substr(0, 1));
  if (length > 127) return "";
  return length < 127 ? headers.substr(1, length)
                      : headers.substr(2, length + FromBigEndian(headers.substr(1, 1)));
}

class BareHttp2 final : public Http2 {
 public:
  explicit BareHttp2(Http2Exchange& exchange) : exchange_(exchange) {
    WriteFrame(kSettings, 0, 0, "");
    std::string headers;
    for (const auto& [name, value] : exchange.request_headers) headers += Header(name, value);
    WriteFrame(kHeaders, kEndHeaders, kCall, headers);
  }

  void Read(std::string_view bytes) override {
    in_ += bytes;
    std::string_view rest = in_;
    while (rest.size() >= kFrameHead) {
      const size_t length = FromBigEndian(rest.substr(0, 3));
      if (length > kLargestPayload) throw std::runtime_error("what answers does not speak HTTP/2");
      if (rest.size() < kFrameHead + length) break;
      ReadFrame(rest[3], rest[4], FromBigEndian(rest.substr(5, 4)),
                rest.substr(kFrameHead, length));
      rest.remove_prefix(kFrameHead + length);
    }
    in_.erase(0, in_.size() - rest.size());
  }

  void Write(std::string& bytes) override {
    std::string_view rest = std::string_view(exchange_.request_body).substr(exchange_.sent);
    while (true) {
      const int64_t count = std::min(
          {static_cast<int64_t>(rest.size()), stream_window_, connection_window_, kLargestPayload});
      if (count <= 0) break;
      WriteFrame(kData, 0, kCall, rest.substr(0, count));
      rest.remove_prefix(count);
      exchange_.sent += count;
      stream_window_ -= count;
      connection_window_ -= count;
    }
    if (exchange_.request_complete && rest.empty() && !std::exchange(finished_, true))
      WriteFrame(kData, kEndStream, kCall, "");
    bytes += out_;
    out_.clear();
  }

  void Ping() override { WriteFrame(kPing, 0, 0, BigEndian(0, 8)); }

 private:
  void WriteFrame(uint8_t type, uint8_t flags, uint32_t stream, std::string_view payload) {
    out_ += BigEndian(payload.size(), 3) + BigEndian(type, 1) + BigEndian(flags, 1) +
            BigEndian(stream, 4);
    out_ += payload;
  }

  void ReadSettings(std::string_view payload) {
    constexpr uint32_t kInitialWindowSize = 4;
    for (; payload.size() >= 6; payload.remove_prefix(6)) {
      if (FromBigEndian(payload.substr(0, 2)) != kInitialWindowSize) continue;
      const int64_t window = FromBigEndian(payload.substr(2, 4));
      stream_window_ += window - first_window_;
      first_window_ = window;
    }
    WriteFrame(kSettings, kAck, 0, "");
  }

  void ReadFrame(uint8_t type, uint8_t flags, uint32_t stream, std::string_view payload) {
    if (type == kData && !payload.empty()) {
      for (const uint32_t window : {0U, kCall})
        WriteFrame(kWindowUpdate, 0, window, BigEndian(payload.size(), 4));
      const size_t padding = FromBigEndian(payload.substr(0, 1));
      exchange_.response_body +=
          (flags & kPadded) == 0
              ? payload
              : payload.substr(1, payload.size() - std::min(payload.size(), padding + 1));
    }
    if (type == kHeaders) {
      exchange_.response_headers.emplace(":status", Status(payload));
      exchange_.response_headers["grpc-message"] = Message(payload);
    }
    if (type == kSettings && (flags & kAck) == 0) ReadSettings(payload);
    if (type == kPing && (flags & kAck) == 0) WriteFrame(kPing, kAck, 0, payload);
    if (type == kWindowUpdate)
      (stream == 0 ? connection_window_ : stream_window_) += FromBigEndian(payload);
    exchange_.ended |=
        type == kReset || ((type == kHeaders || type == kData) && (flags & kEndStream) != 0);
  }

  Http2Exchange& exchange_;
  std::string out_ = "PRI * HTTP/2.0\r\n\r\nSM\r\n\r\n";
  std::string in_;
  int64_t first_window_ = 65535;
  int64_t stream_window_ = 65535;
  int64_t connection_window_ = 65535;
  bool finished_ = false;
};

}  // namespace

std::unique_ptr<Http2> Http2::Start(Http2Exchange& exchange) {
  return std::make_unique<BareHttp2>(exchange);
}

}  // namespace glitchwatch
