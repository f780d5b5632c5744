#include "capture/log/file_tail.h"

#include <fcntl.h>

#include <algorithm>
#include <utility>

#include "base/files/descriptor.h"

namespace glitchwatch {
namespace {

constexpr size_t kTailPiece = 64 << 10;
constexpr size_t kLongestRecord = 4 << 20;

bool HaveOneTime(const struct stat& a, const struct stat& b) {
  return a.st_mtim.tv_sec == b.st_mtim.tv_sec && a.st_mtim.tv_nsec == b.st_mtim.tv_nsec;
}

}  // namespace

FileTail::FileTail(std::filesystem::path path, char separator)
    : path_(std::move(path)), separator_(separator) {
  if (stat(path_.c_str(), &seen_) == 0) offset_ = seen_.st_size;
}

void FileTail::GoTo(int64_t offset) {
  stat(path_.c_str(), &seen_);
  offset_ = offset;
  unfinished_.clear();
  ever_written_ = true;
}

// A game that does the same each time writes a log of the same size over its last one.
bool FileTail::WasStartedAnew(const struct stat& now) const {
  return now.st_ino != seen_.st_ino || now.st_size < offset_ ||
         (!ever_written_ && now.st_size == offset_ && !HaveOneTime(now, seen_));
}

void FileTail::Read(Use use) {
  struct stat now = {};
  if (stat(path_.c_str(), &now) != 0 || !S_ISREG(now.st_mode)) return;
  if (WasStartedAnew(now)) GoTo(0);
  seen_ = now;
  if (now.st_size == offset_) return;
  ever_written_ = true;
  const Descriptor file(open(path_.c_str(), O_RDONLY | O_CLOEXEC));
  std::string piece(kTailPiece, '\0');
  while (offset_ < now.st_size) {
    const ssize_t count = pread(file.get(), piece.data(), piece.size(), offset_);
    if (count <= 0) return;
    offset_ += count;
    for (std::string_view rest(piece.data(), count); !rest.empty();) {
      const size_t end = std::min(rest.find(separator_), rest.size());
      if (unfinished_.size() < kLongestRecord) unfinished_ += rest.substr(0, end);
      if (end == rest.size()) break;
      use(std::exchange(unfinished_, {}));
      rest.remove_prefix(end + 1);
    }
  }
}

void FileTail::Finish(Use use) {
  Read(use);
  if (!unfinished_.empty()) use(std::exchange(unfinished_, {}));
}

}  // namespace glitchwatch
