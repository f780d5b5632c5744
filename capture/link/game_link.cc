#include "capture/link/game_link.h"

#include <fcntl.h>
#include <sys/mman.h>
#include <sys/socket.h>
#include <sys/stat.h>
#include <sys/un.h>

#include <algorithm>
#include <array>
#include <cmath>
#include <cstdlib>
#include <cstring>

#include "absl/hash/hash.h"
#include "base/status.h"

namespace glitchwatch {
namespace {

constexpr size_t kSharedBytes = size_t{kGwSlots} * kGwSlotBytes;

bool IsSane(const GwMessage& message) {
  const Size size = {message.width, message.height};
  const auto known = [](const GwInput& input) {
    return input.kind >= 0 && input.kind < kGwInputKinds;
  };
  const GwInputs& inputs = message.inputs;
  return (message.news != kGwPixels ||
          (message.slot >= 0 && message.slot < kGwSlots && ValidateSize(size).ok() &&
           size.Area() * 4 <= kGwSlotBytes)) &&
         std::isfinite(message.seconds + message.held_seconds + message.slept_seconds) &&
         inputs.count >= 0 && inputs.count <= kGwMostInputs &&
         std::all_of(inputs.items, inputs.items + inputs.count, known);
}

// Null for a file that is too short, or could become so: reading it would crash this process.
std::shared_ptr<const uint8_t> MapSlots(const Descriptor& file) {
  struct stat facts = {};
  const int seals = fcntl(file.get(), F_GET_SEALS);
  if (seals < 0 || (seals & F_SEAL_SHRINK) == 0 || fstat(file.get(), &facts) != 0 ||
      facts.st_size != kSharedBytes)
    return nullptr;
  void* slots = mmap(nullptr, kSharedBytes, PROT_READ, MAP_SHARED, file.get(), 0);
  if (slots == MAP_FAILED) return nullptr;
  return {static_cast<uint8_t*>(slots), [](uint8_t* start) { munmap(start, kSharedBytes); }};
}

// As recv, and takes the file that comes with the message.
ssize_t ReceiveWithFile(int socket, GwMessage& message, Descriptor& file) {
  alignas(cmsghdr) std::array<char, CMSG_SPACE(sizeof(int))> control = {};
  iovec body = {&message, sizeof message};
  msghdr whole = {.msg_iov = &body,
                  .msg_iovlen = 1,
                  .msg_control = control.data(),
                  .msg_controllen = control.size()};
  const ssize_t count = recvmsg(socket, &whole, MSG_CMSG_CLOEXEC);
  if (const cmsghdr* head = count > 0 ? CMSG_FIRSTHDR(&whole) : nullptr) {
    int handle = -1;
    std::memcpy(&handle, CMSG_DATA(head), sizeof handle);
    file = Descriptor(handle);
  }
  return count;
}

}  // namespace

absl::StatusOr<std::unique_ptr<GameLink>> GameLink::Create(GwMode mode) {
  // Not in TMPDIR: LD_PRELOAD cannot hold a space, and a socket's path must be short.
  std::string folder = "/tmp/glitchwatch-XXXXXX";
  if (mkdtemp(folder.data()) == nullptr) return absl::ErrnoToStatus(errno, "/tmp");
  std::unique_ptr<GameLink> link(new GameLink(mode));
  link->folder_ = folder;
  sockaddr_un address = {AF_UNIX};
  std::ranges::copy(link->socket_path().string(), address.sun_path);
  link->listener_ = Descriptor(socket(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC | SOCK_NONBLOCK, 0));
  if (bind(link->listener_.get(), reinterpret_cast<sockaddr*>(&address), sizeof address) != 0 ||
      listen(link->listener_.get(), kGwMostWindows) != 0)
    return absl::ErrnoToStatus(errno, "cannot set up the link to the game");
  return link;
}

GameLink::~GameLink() {
  std::error_code ignored;
  std::filesystem::remove_all(folder_, ignored);
}

std::vector<pollfd> GameLink::descriptors() const {
  std::vector<pollfd> all = {{listener_.get(), POLLIN}};
  for (const Sender& sender : senders_) all.push_back({sender.socket.get(), POLLIN});
  return all;
}

void GameLink::Accept() {
  while (true) {
    Descriptor socket(accept4(listener_.get(), nullptr, nullptr, SOCK_CLOEXEC | SOCK_NONBLOCK));
    if (socket.get() < 0) return;
    ucred peer = {};
    socklen_t size = sizeof peer;
    getsockopt(socket.get(), SOL_SOCKET, SO_PEERCRED, &peer, &size);
    senders_.push_back({++joined_, std::move(socket), peer.pid});
  }
}

bool GameLink::ReadAhead(Sender& sender) {
  while (!sender.next.has_value()) {
    GwMessage message = {};
    Descriptor file;
    const ssize_t count = ReceiveWithFile(sender.socket.get(), message, file);
    // A game that ends with replies unread says so once, before its last frames.
    if (count < 0 && (errno == ECONNRESET || errno == EINTR)) continue;
    if (count <= 0) return count < 0 && errno == EAGAIN;
    if (message.news == kGwJoined) {
      sender.slots = MapSlots(file);
      sender.grabber = message.detail != 0;
      if (sender.grabber) sender.process = message.detail;
    } else {
      sender.next = message;
    }
    if (sender.slots == nullptr || !IsSane(message)) return false;
  }
  return true;
}

bool GameLink::Take(Sender& sender) {
  if (message_.news == kGwCrashed && crash_signal_ == 0) crash_signal_ = message_.detail;
  if (message_.news == kGwExiting || message_.news == kGwCrashed) {
    exited_ |= sender.process == process_ && message_.news == kGwExiting;
    return false;
  }
  if (message_.news == kGwSwapped) {
    // Frames from inside the game are better than grabbed ones, whatever their size.
    if (grabbed_ && !sender.grabber) choice_ = {};
    const bool outranked = sender.grabber && process_ != 0 && !grabbed_;
    if (!outranked && gw_choose_window(&choice_, sender.number, message_.area, message_.seconds,
                                       mode_ == kGwFreely ? kGwForAMoment : kGwForSomeSwaps)) {
      process_ = sender.process;
      grabbed_ = sender.grabber;
      exited_ = false;
    }
  }
  if (sender.number != choice_.watched.id) {
    if (message_.news == kGwPixels) Reply({});
    return false;
  }
  message_.other_windows |= choice_.had_rivals ? 1 : 0;
  message_.window = absl::HashOf(sender.number, message_.window);
  return true;
}

// Messages are taken in the order of their times, or a watcher that has fallen behind would see
// processes that followed each other as drawing by turns.
const GwMessage* GameLink::Receive() {
  Accept();
  while (true) {
    from_ = nullptr;
    for (auto sender = senders_.begin(); sender != senders_.end();) {
      if (!ReadAhead(*sender)) {
        gw_forget_window(&choice_, sender->number);
        sender = senders_.erase(sender);
        continue;
      }
      if (sender->next.has_value() &&
          (from_ == nullptr || sender->next->seconds < from_->next->seconds))
        from_ = &*sender;
      ++sender;
    }
    if (from_ == nullptr) return nullptr;
    message_ = *from_->next;
    from_->next.reset();
    if (Take(*from_)) return &message_;
    // A process that is not watched must not keep the caller from its other work.
    if (std::ranges::none_of(senders_, [](const Sender& one) { return one.next.has_value(); }))
      return nullptr;
  }
}

ImageView GameLink::Pixels() const {
  const Size size = {message_.width, message_.height};
  return {{from_->slots.get() + ptrdiff_t{message_.slot} * kGwSlotBytes, size.Area() * 4},
          size,
          message_.bgra != 0 ? PixelFormat::kBgra : PixelFormat::kRgba,
          0,
          message_.bottom_up != 0};
}

void GameLink::Reply(GwReply reply) {
  reply.slot = message_.slot;
  send(from_->socket.get(), &reply,
       offsetof(GwReply, inputs.items) + reply.inputs.count * sizeof(GwInput), MSG_NOSIGNAL);
}

}  // namespace glitchwatch
