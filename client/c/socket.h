#ifndef GLITCHWATCH_CLIENT_C_SOCKET_H_
#define GLITCHWATCH_CLIENT_C_SOCKET_H_

#include <cstdint>
#include <string>
#include <string_view>

namespace glitchwatch {

// A TCP connection that never blocks for longer than it is told to, on Windows or POSIX. Failures
// throw std::runtime_error, and never raise a signal.
class Socket {
 public:
  // Looks up HOST:PORT and starts to connect. `attempt` picks among the host's addresses.
  Socket(const std::string& address, int attempt);
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket();

  // Waits up to so many milliseconds. Sends what it can from the front of `out`, and adds what has
  // come to `in`.
  void Exchange(std::string& out, std::string& in, int milliseconds);

 private:
  intptr_t handle_ = -1;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLIENT_C_SOCKET_H_
