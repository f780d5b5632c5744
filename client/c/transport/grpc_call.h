#ifndef GLITCHWATCH_CLIENT_C_TRANSPORT_GRPC_CALL_H_
#define GLITCHWATCH_CLIENT_C_TRANSPORT_GRPC_CALL_H_

#include <chrono>
#include <optional>
#include <string>

#include "client/c/transport/http2.h"
#include "client/c/transport/socket.h"
#include "client/c/transport/tls.h"

namespace glitchwatch {

// One call of Watch on a connection of its own. Every way in which it can end throws
// std::runtime_error, with the cause.
class GrpcCall {
 public:
  GrpcCall(const Endpoint& endpoint, const std::string& token);

  void Send(std::string_view message);
  // Nothing more will be sent.
  void Finish() { exchange_.request_complete = true; }
  // Bytes that flow control or the network has held back.
  size_t unsent() const {
    return exchange_.request_body.size() - exchange_.sent + plain_.out.size() +
           encrypted_.out.size();
  }

  // Moves bytes both ways, waiting up to so many milliseconds.
  void Pump(int milliseconds);

  std::optional<std::string> Receive();

 private:
  using Clock = std::chrono::steady_clock;

  void CheckThatItIsGrpc() const;
  void CheckThatItAnswers();
  std::string Ending() const;

  Http2Exchange exchange_;
  const std::unique_ptr<Tls> tls_;  // Null without.
  Socket socket_;
  const std::unique_ptr<Http2> http2_;
  Traffic plain_, encrypted_;
  bool heard_ = false;
  Clock::time_point last_heard_ = Clock::now();
  std::optional<Clock::time_point> pinged_at_;
  std::optional<Clock::time_point> awaited_since_ = Clock::now();  // The first message.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLIENT_C_TRANSPORT_GRPC_CALL_H_
