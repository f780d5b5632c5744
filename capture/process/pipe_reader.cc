#include "capture/process/pipe_reader.h"

#include <poll.h>
#include <unistd.h>

#include <array>
#include <iterator>

#include "capture/link/monotonic_clock.h"

namespace glitchwatch {
namespace {

constexpr int kMillisecondsBetweenLooks = 20;
// Past this the pipe is left to fill, which holds up whoever writes.
constexpr size_t kMostUntakenBytes = 1 << 20;

}  // namespace

PipeReader::PipeReader(int descriptor)
    : descriptor_(descriptor), thread_([this](const std::stop_token& stop) { Work(stop); }) {}

// Called with mutex_ held. One read empties a pipe.
void PipeReader::Read() {
  std::array<char, 1 << 16> bytes;
  const ssize_t count = read(descriptor_, bytes.data(), bytes.size());
  open_ = count != 0;
  if (count <= 0) return;
  pieces_.push_back({std::string(bytes.data(), count), MonotonicSeconds()});
  bytes_ += count;
}

void PipeReader::Work(const std::stop_token& stop) {
  while (!stop.stop_requested()) {
    std::unique_lock lock(mutex_);
    if (bytes_ < kMostUntakenBytes) Read();
    if (!open_) return;
    pollfd wanted = {bytes_ < kMostUntakenBytes ? descriptor_ : -1, POLLIN};
    lock.unlock();
    poll(&wanted, 1, kMillisecondsBetweenLooks);
  }
}

bool PipeReader::Take(std::vector<Piece>& pieces) {
  const std::scoped_lock lock(mutex_);
  Read();
  std::ranges::move(pieces_, std::back_inserter(pieces));
  pieces_.clear();
  bytes_ = 0;
  return open_;
}

}  // namespace glitchwatch
