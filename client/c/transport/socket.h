#ifndef GLITCHWATCH_CLIENT_C_TRANSPORT_SOCKET_H_
#define GLITCHWATCH_CLIENT_C_TRANSPORT_SOCKET_H_

#include <chrono>
#include <cstdint>
#include <future>
#include <memory>
#include <string>

struct addrinfo;  // NOLINT(readability-identifier-naming)

namespace glitchwatch {

// A TCP connection that never blocks for longer than it is told to, on Windows or POSIX. Failures
// to connect throw std::runtime_error, and nothing raises a signal.
class Socket {
 public:
  // Starts to look the host up. Exchange then connects to each of its addresses in turn.
  Socket(const std::string& host, const std::string& port);
  Socket(const Socket&) = delete;
  Socket& operator=(const Socket&) = delete;
  ~Socket();

  // Waits up to so many milliseconds. Sends what it can from the front of `out`, and adds what has
  // come to `in`. False once the connection has closed.
  bool Exchange(std::string& out, std::string& in, int milliseconds);

 private:
  void ConnectToNext();

  std::future<std::shared_ptr<addrinfo>> lookup_;  // Valid until it has been taken.
  std::shared_ptr<addrinfo> addresses_;
  const addrinfo* next_ = nullptr;
  intptr_t handle_ = -1;
  bool connected_ = false;
  std::chrono::steady_clock::time_point connecting_since_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLIENT_C_TRANSPORT_SOCKET_H_
