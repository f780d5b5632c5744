#include "client/c/socket.h"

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
#include <vector>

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

}  // namespace

Socket::Socket(const std::string& address, int attempt) {
  StartSockets();
  const size_t colon = address.rfind(':');
  if (colon == std::string::npos) throw std::runtime_error("the address is not HOST:PORT");
  std::string host = address.substr(0, colon);
  if (host.starts_with('[') && host.ends_with(']')) host = host.substr(1, host.size() - 2);
  addrinfo hints = {};
  hints.ai_socktype = SOCK_STREAM;
  addrinfo* list = nullptr;
  if (getaddrinfo(host.c_str(), &address[colon + 1], &hints, &list) != 0)
    throw std::runtime_error("the address cannot be looked up");
  const std::unique_ptr<addrinfo, decltype(&freeaddrinfo)> owner(list, freeaddrinfo);
  std::vector<const addrinfo*> found;
  for (; list != nullptr; list = list->ai_next) found.push_back(list);
  const addrinfo& chosen = *found.at(attempt % found.size());

  const Handle handle = socket(chosen.ai_family, SOCK_STREAM, 0);
  handle_ = static_cast<intptr_t>(handle);
  if (handle_ == -1) throw std::runtime_error("no socket can be made");
  Prepare(handle);
  const int yes = 1;
  setsockopt(handle, IPPROTO_TCP, TCP_NODELAY, reinterpret_cast<const char*>(&yes), sizeof yes);
  if (connect(handle, chosen.ai_addr, static_cast<socklen_t>(chosen.ai_addrlen)) == 0 ||
      WouldBlock())
    return;
  Close(handle);
  throw std::runtime_error("no server answers");
}

Socket::~Socket() { Close(static_cast<Handle>(handle_)); }

void Socket::Exchange(std::string& out, std::string& in, int milliseconds) {
  const auto handle = static_cast<Handle>(handle_);
  pollfd wanted = {handle, static_cast<short>(POLLIN | (out.empty() ? 0 : POLLOUT)), 0};
  if (Poll(&wanted, milliseconds) <= 0) return;
  if ((wanted.revents & ~POLLOUT) != 0) {
    std::array<char, 1 << 14> bytes;
    const auto count = recv(handle, bytes.data(), static_cast<int>(bytes.size()), 0);
    if (count == 0 || (count < 0 && !WouldBlock())) throw std::runtime_error("no server answers");
    if (count > 0) in.append(bytes.data(), count);
  }
  if ((wanted.revents & POLLOUT) == 0) return;
  // A failure shows on the next read, after whatever the server said last.
  const auto count =
      send(handle, out.data(), static_cast<int>(std::min<size_t>(out.size(), 1 << 20)), kQuietly);
  if (count > 0) out.erase(0, count);
}

}  // namespace glitchwatch
