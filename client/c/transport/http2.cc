#include "client/c/transport/http2.h"

#include <nghttp2/nghttp2.h>

#include <algorithm>
#include <array>
#include <stdexcept>

namespace glitchwatch {
namespace {

constexpr std::array<std::string_view, 4> kKeptHeaders = {":status", "content-type", "grpc-status",
                                                          "grpc-message"};

template <typename Count>
Count Checked(Count count) {
  if (count < 0)
    throw std::runtime_error(std::string("HTTP/2: ") + nghttp2_strerror(static_cast<int>(count)));
  return count;
}

std::string_view AsText(const uint8_t* bytes, size_t count) {
  return {reinterpret_cast<const char*>(bytes), count};
}

// No exception may pass through nghttp2.
template <typename Work>
int InCallback(void* exchange, Work work) {
  try {
    work(*static_cast<Http2Exchange*>(exchange));
    return 0;
  } catch (const std::exception&) {
    return NGHTTP2_ERR_CALLBACK_FAILURE;
  }
}

int OnHeader(nghttp2_session* /*session*/, const nghttp2_frame* /*frame*/, const uint8_t* name,
             size_t name_size, const uint8_t* value, size_t value_size, uint8_t /*flags*/,
             void* user) {
  return InCallback(user, [&](Http2Exchange& exchange) {
    if (std::ranges::count(kKeptHeaders, AsText(name, name_size)) > 0)
      exchange.response_headers[std::string(AsText(name, name_size))] = AsText(value, value_size);
  });
}

int OnData(nghttp2_session* /*session*/, uint8_t /*flags*/, int32_t /*stream*/,
           const uint8_t* bytes, size_t count, void* user) {
  return InCallback(
      user, [&](Http2Exchange& exchange) { exchange.response_body += AsText(bytes, count); });
}

// The response may end while the request goes on, and the stream is not closed until both have.
int OnFrame(nghttp2_session* /*session*/, const nghttp2_frame* frame, void* user) {
  return InCallback(user, [&](Http2Exchange& exchange) {
    exchange.ended |= (frame->hd.type == NGHTTP2_HEADERS || frame->hd.type == NGHTTP2_DATA) &&
                      (frame->hd.flags & NGHTTP2_FLAG_END_STREAM) != 0;
  });
}

int OnClose(nghttp2_session* /*session*/, int32_t /*stream*/, uint32_t error, void* user) {
  return InCallback(user, [&](Http2Exchange& exchange) {
    if (!exchange.ended && error != NGHTTP2_NO_ERROR)
      exchange.reset = nghttp2_http2_strerror(error);
    exchange.ended = true;
  });
}

ssize_t GiveBody(nghttp2_session* /*session*/, int32_t /*stream*/, uint8_t* to, size_t room,
                 uint32_t* flags, nghttp2_data_source* /*source*/, void* user) {
  auto& exchange = *static_cast<Http2Exchange*>(user);
  const size_t count = exchange.request_body.copy(reinterpret_cast<char*>(to), room, exchange.sent);
  exchange.sent += count;
  if (count > 0) return static_cast<ssize_t>(count);
  if (!exchange.request_complete) return NGHTTP2_ERR_DEFERRED;
  *flags |= NGHTTP2_DATA_FLAG_EOF;
  return 0;
}

class Nghttp2 final : public Http2 {
 public:
  explicit Nghttp2(Http2Exchange& exchange) : exchange_(exchange) {
    nghttp2_session_callbacks* callbacks = nullptr;
    Checked(nghttp2_session_callbacks_new(&callbacks));
    nghttp2_session_callbacks_set_on_header_callback(callbacks, OnHeader);
    nghttp2_session_callbacks_set_on_data_chunk_recv_callback(callbacks, OnData);
    nghttp2_session_callbacks_set_on_frame_recv_callback(callbacks, OnFrame);
    nghttp2_session_callbacks_set_on_stream_close_callback(callbacks, OnClose);
    nghttp2_session* session = nullptr;
    const int made = nghttp2_session_client_new(&session, callbacks, &exchange);
    nghttp2_session_callbacks_del(callbacks);
    Checked(made);
    session_.reset(session);

    const nghttp2_settings_entry no_push = {NGHTTP2_SETTINGS_ENABLE_PUSH, 0};
    Checked(nghttp2_submit_settings(session, NGHTTP2_FLAG_NONE, &no_push, 1));
    std::vector<nghttp2_nv> headers;
    headers.reserve(exchange.request_headers.size());
    for (auto& [name, value] : exchange.request_headers) {
      headers.push_back({reinterpret_cast<uint8_t*>(name.data()),
                         reinterpret_cast<uint8_t*>(value.data()), name.size(), value.size()});
    }
    const nghttp2_data_provider body = {{}, GiveBody};
    stream_ = Checked(
        nghttp2_submit_request(session, nullptr, headers.data(), headers.size(), &body, nullptr));
  }

  void Read(std::string_view bytes) override {
    Checked(nghttp2_session_mem_recv(session_.get(), reinterpret_cast<const uint8_t*>(bytes.data()),
                                     bytes.size()));
  }

  void Write(std::string& bytes) override {
    // It fails, harmlessly, unless the body had run dry.
    if (exchange_.sent < exchange_.request_body.size() || exchange_.request_complete)
      nghttp2_session_resume_data(session_.get(), stream_);
    const uint8_t* piece = nullptr;
    while (const ssize_t count = Checked(nghttp2_session_mem_send(session_.get(), &piece)))
      bytes += AsText(piece, count);
    if (!exchange_.ended && nghttp2_session_want_read(session_.get()) == 0)
      throw std::runtime_error("what answers does not speak HTTP/2");
  }

  void Ping() override { Checked(nghttp2_submit_ping(session_.get(), NGHTTP2_FLAG_NONE, nullptr)); }

 private:
  Http2Exchange& exchange_;
  std::unique_ptr<nghttp2_session, decltype(&nghttp2_session_del)> session_{nullptr,
                                                                            nghttp2_session_del};
  int32_t stream_ = 0;
};

}  // namespace

std::unique_ptr<Http2> Http2::Start(Http2Exchange& exchange) {
  return std::make_unique<Nghttp2>(exchange);
}

}  // namespace glitchwatch
