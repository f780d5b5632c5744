#include "detect/text/text_follower.h"

#include <omp.h>
#include <sys/resource.h>
#include <unistd.h>

#include <utility>

#include "base/status.h"
#include "detect/text/text_reader.h"
#include "detect/text/text_tracker.h"
#include "frame/shrink.h"
#include "media/pictures/gray_copy.h"

namespace glitchwatch {
namespace {

// A screen full of new text takes seconds to read, and a game should not wait for that.
constexpr int kMostWaitingPictures = 12;
constexpr int kMostWaitingIfNeverWaits = 2;
constexpr int kNiceness = 10;

Image CopyOf(const ImageView& image) {
  const bool gray = image.format == PixelFormat::kGray;
  if ((!gray && image.format != PixelFormat::kRgb) || image.bottom_up ||
      image.Stride() != image.RowBytes())
    return Shrink(image, image.size, 1);
  return {image.size, gray ? 1 : 3, {image.bytes.begin(), image.bytes.end()}};
}

}  // namespace

TextFollower::TextFollower(Options options, Callback on_text)
    : options_(std::move(options)), on_text_(std::move(on_text)) {
  if (std::vector<std::string> languages = InstalledLanguages(options_.settings);
      !languages.empty())
    tracker_ = std::make_unique<TextTracker>(std::move(languages), options_.masks, options_.stills);
}

TextFollower::~TextFollower() = default;

void TextFollower::Add(const Frame& frame, std::shared_ptr<const Image> detail) {
  has_details_ |= detail != nullptr;
  const bool due = has_details_ ? detail != nullptr : clock_.IsDue(frame.time);
  if (!due || tracker_ == nullptr || frame.showing != Showing::kPlay) return;
  {
    std::unique_lock lock(mutex_);
    if (options_.never_waits && waiting_ >= kMostWaitingIfNeverWaits) return;
    one_done_.wait(lock, [this] { return waiting_ < kMostWaitingPictures; });
    ++waiting_;
  }
  if (!queue_.has_value()) {
    queue_.emplace().Post([this] {
      omp_set_max_active_levels(0);  // Or else Tesseract takes four cores for each line.
      if (options_.never_waits) setpriority(PRIO_PROCESS, gettid(), kNiceness);
    });
  }
  queue_->Post([this, picture = TextPicture{frame.index, frame.time, CopyOf(frame.image),
                                            std::move(detail), frame.context}] {
    if (status_.ok()) Look(picture);
    const std::scoped_lock lock(mutex_);
    --waiting_;
    one_done_.notify_all();
  });
}

void TextFollower::Look(const TextPicture& picture) {
  status_ = Catching(absl::StatusCode::kInternal, [&]() -> absl::Status {
    GW_ASSIGN_OR_RETURN(
        const std::vector<ScreenText> texts,
        tracker_->Add(picture.detail != nullptr ? picture.detail : GrayCopy(picture.shown),
                      picture.frame, picture.time));
    for (const ScreenText& text : texts) on_text_(text, picture);
    return absl::OkStatus();
  });
}

void TextFollower::WhenDone(std::function<void(const absl::Status&)> done) {
  if (!queue_.has_value()) return done(status_);
  queue_->Post([this, done = std::move(done)] { done(status_); });
}

absl::Status TextFollower::Finish() {
  queue_.reset();
  return status_;
}

}  // namespace glitchwatch
