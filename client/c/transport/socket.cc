#include "client/c/transport/socket.h"

#ifdef _WIN32
#include <winsock2.h>
#include <ws2tcpip.h>
#else
#include <fcntl.h>
#include <netdb.h>
#include <netinet/in.h>
#include <netinet/tcp.h>
#include <poll.h>
#include <sys/socket.h>
#include <unistd.h>
#endif

#include <algorithm>
#include <array>
#include <cerrno>
#include <memory>
#include <stdexcept>
#include <utility>

#include "client/c/transport/background.h"

namespace glitchwatch {
namespace {

#ifdef _WIN32
using Handle = SOCKET;
constexpr int kQuietly = 0;

void StartSockets() {
  static WSADATA data;
  [[maybe_unused]] static const int kStarted = WSAStartup(MAKEWORD(2, 2), &data);
}
void Prepare(Handle handle) {
  u_long yes = 1;
  ioctlsocket(handle, FIONBIO, &yes);
}
bool WouldBlock() { return WSAGetLastError() == WSAEWOULDBLOCK; }
int Poll(pollfd* wanted, int milliseconds) { return WSAPoll(wanted, 1, milliseconds); }
void Close(Handle handle) { closesocket(handle); }
#else
using Handle = int;
constexpr int kQuietly = MSG_NOSIGNAL;

void StartSockets() {}
void Prepare(Handle handle) {
  fcntl(handle, F_SETFL, O_NONBLOCK);
  fcntl(handle, F_SETFD, FD_CLOEXEC);
}
bool WouldBlock() { return errno == EAGAIN || errno == EINPROGRESS || errno == EINTR; }
int Poll(pollfd* wanted, int milliseconds) { return poll(wanted, 1, milliseconds); }
void Close(Handle handle) { close(handle); }
#endif

// For an address that drops what it is sent, when the host has another.
constexpr std::chrono::seconds kTurnOfAnAddress{3};

}  // namespace

Socket::Socket(const std::string& host, const std::string& port) {
  StartSockets();
  if (port.empty()) throw std::runtime_error("the address is not HOST:PORT or https://HOST:PORT");
  const auto found = std::make_shared<std::promise<std::shared_ptr<addrinfo>>>();
  lookup_ = found->get_future();
  RunInBackground([found, host, port] {
    addrinfo hints = {};
    hints.ai_socktype = SOCK_STREAM;
    addrinfo* list = nullptr;
    try {
      if (getaddrinfo(host.c_str(), port.c_str(), &hints, &list) != 0)
        throw std::runtime_error("the address cannot be looked up");
      found->set_value({list, freeaddrinfo});
    } catch (const std::exception&) {
      found->set_exception(std::current_exception());
    }
  });
}

Socket::~Socket() {
  if (handle_ != -1) Close(static_cast<Handle>(handle_));
}

void Socket::ConnectToNext() {
  while (true) {
    if (handle_ != -1) Close(static_cast<Handle>(std::exchange(handle_, -1)));
    if (next_ == nullptr) throw std::runtime_error("no server answers");
    const addrinfo& address = *std::exchange(next_, next_->ai_next);
    const Handle handle = socket(address.ai_family, SOCK_STREAM, 0);
    handle_ = static_cast<intptr_t>(handle);
    if (handle_ == -1) continue;
    Prepare(handle);
    const int yes = 1;
    setsockopt(handle, IPPROTO_TCP, TCP_NODELAY, reinterpret_cast<const char*>(&yes), sizeof yes);
    connecting_since_ = std::chrono::steady_clock::now();
    if (connect(handle, address.ai_addr, static_cast<socklen_t>(address.ai_addrlen)) == 0 ||
        WouldBlock())
      return;
  }
}

bool Socket::Exchange(std::string& out, std::string& in, int milliseconds) {
  if (lookup_.valid()) {
    if (lookup_.wait_for(std::chrono::milliseconds(milliseconds)) != std::future_status::ready)
      return true;
    addresses_ = lookup_.get();
    next_ = addresses_.get();
    ConnectToNext();
  }
  const auto handle = static_cast<Handle>(handle_);
  pollfd wanted = {handle, static_cast<short>(POLLIN | (connected_ && out.empty() ? 0 : POLLOUT)),
                   0};
  if (Poll(&wanted, milliseconds) < 0) return true;
  if (!connected_) {
    const bool slow =
        next_ != nullptr && std::chrono::steady_clock::now() - connecting_since_ > kTurnOfAnAddress;
    connected_ = (wanted.revents & (POLLOUT | POLLERR | POLLHUP)) == POLLOUT;
    if (!connected_ && (wanted.revents != 0 || slow)) ConnectToNext();
    return true;
  }
  if ((wanted.revents & ~POLLOUT) != 0) {
    std::array<char, 1 << 14> bytes;
    const auto count = recv(handle, bytes.data(), static_cast<int>(bytes.size()), 0);
    if (count == 0 || (count < 0 && !WouldBlock())) return false;
    if (count > 0) in.append(bytes.data(), count);
  }
  if ((wanted.revents & POLLOUT) == 0) return true;
  // A failure shows on the next read, after whatever the server said last.
  const auto count =
      send(handle, out.data(), static_cast<int>(std::min<size_t>(out.size(), 1 << 20)), kQuietly);
  if (count > 0) out.erase(0, count);
  return true;
}

}  // namespace glitchwatch
