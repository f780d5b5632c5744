#ifndef GLITCHWATCH_CLIENT_C_GRPC_CALL_H_
#define GLITCHWATCH_CLIENT_C_GRPC_CALL_H_

#include <chrono>
#include <optional>
#include <string>

#include "client/c/socket.h"

namespace glitchwatch {

// One call of Watch on a connection of its own: as much of gRPC over plain HTTP/2 (RFC 9113) as
// that needs. Every way in which it can end throws std::runtime_error, with the cause.
class GrpcCall {
 public:
  GrpcCall(const std::string& address, const std::string& token, int attempt);

  void Send(std::string_view message);
  // Nothing more will be sent.
  void Finish() { finishing_ = true; }
  // Bytes that flow control or the network has held back.
  size_t unsent() const { return messages_out_.size() + out_.size(); }

  // Moves bytes both ways, waiting up to so many milliseconds.
  void Pump(int milliseconds);

  std::optional<std::string> Receive();

 private:
  void WriteFrame(uint8_t type, uint8_t flags, uint32_t stream, std::string_view payload);
  void WriteData();
  void ReadFrame(uint8_t type, uint8_t flags, uint32_t stream, std::string_view payload);
  void ReadSettings(std::string_view payload);

  Socket socket_;
  std::string out_, in_;                    // HTTP/2 frames.
  std::string messages_out_, messages_in_;  // The bodies of their data.
  int64_t first_window_ = 65535;
  int64_t stream_window_ = 65535;
  int64_t connection_window_ = 65535;
  bool finishing_ = false;
  bool finished_ = false;
  std::string ending_;
  std::chrono::steady_clock::time_point last_heard_ = std::chrono::steady_clock::now();
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLIENT_C_GRPC_CALL_H_
