#include "client/journal.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"

namespace glitchwatch {
namespace {

// A server looks no further back than this for the frame that one follows.
constexpr size_t kLongestHop = 17;

size_t PixelBytes(const v1::WatchRequest& request) {
  size_t bytes = 0;
  for (const v1::Image& image : request.frame().images()) bytes += image.data().size();
  return bytes;
}

}  // namespace

void Journal::Add(v1::WatchRequest request) {
  if (request.has_cut() && EndsWithCut()) return;
  if (request.has_frame()) {
    ++unscored_;
    unscored_bytes_ += PixelBytes(request);
  }
  entries_.push_back(std::make_shared<v1::WatchRequest>(std::move(request)));
}

absl::Status Journal::MarkScored(int64_t frame) {
  if (unscored_ > 0 && entries_[scored_]->has_cut()) Drop(++scored_);
  if (unscored_ == 0 || entries_[scored_]->frame().index() != frame)
    return absl::DataLossError(absl::StrCat("sent a score for frame ", frame, " out of turn"));
  --unscored_;
  unscored_bytes_ -= PixelBytes(*entries_[scored_++]);
  last_scored_ = frame;
  Drop(FirstOfHistory());
  return absl::OkStatus();
}

// Walks back as the server's windows do, by time, and errs towards keeping more.
size_t Journal::FirstOfHistory() const {
  const auto time = [this](size_t at) { return entries_[at]->frame().game_time(); };
  size_t at = scored_ - 1;
  for (int hop = 0; hop < model_.history && at > 0; ++hop) {
    const size_t from = at--;
    while (at > 0 && from - at < kLongestHop &&
           time(at) > time(from) - 1 / model_.frame_rate + 1e-7)
      --at;
    at -= std::min<size_t>(at, std::max(model_.step - 1, 0));
  }
  return at;
}

void Journal::Drop(size_t count) {
  entries_.erase(entries_.begin(), entries_.begin() + static_cast<ptrdiff_t>(count));
  begin_ += static_cast<int64_t>(count);
  scored_ -= count;
}

std::shared_ptr<const v1::WatchRequest> Journal::At(int64_t position) const {
  return position >= begin_ && position - begin_ < std::ssize(entries_)
             ? entries_[position - begin_]
             : nullptr;
}

}  // namespace glitchwatch
