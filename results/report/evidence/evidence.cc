#include "results/report/evidence/evidence.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/escaping.h"
#include "detect/events/event_tracker.h"
#include "media/codec/video_writer.h"
#include "media/mat.h"
#include "media/pictures/jpeg.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

constexpr int kLongestFrameSide = 320;
constexpr int64_t kFramesBefore = 4;
constexpr size_t kClipFramesBefore = 12;
constexpr size_t kMostClipFrames = 72;
constexpr size_t kMostEventThumbnails = 96;
constexpr double kSinking = 0.05;
// A frame is from before the bug if its regularity is at least this, and this far above the worst.
constexpr double kLeastBefore = 0.7;
constexpr double kLeastDrop = 0.25;

}  // namespace

void PictureKeeper::Offer(Image frame) {
  if (const Size size = FitWithin(frame.size, longest_side_); size != frame.size) {
    Image picture = Image::Black(size, frame.channels);
    // Linear, because this is done to every frame and few are ever looked at.
    cv::resize(AsMat(frame), AsMat(picture), AsMat(picture).size(), 0, 0, cv::INTER_LINEAR);
    frame = std::move(picture);
  }
  const std::scoped_lock lock(mutex_);
  unscored_.push_back(std::move(frame));
}

void PictureKeeper::Forget() {
  const std::scoped_lock lock(mutex_);
  unscored_.clear();
  recent_.clear();
}

void PictureKeeper::Reel::Add(const Kept& kept) {
  if (clip.size() < kMostClipFrames) clip.push_back(kept);
  if (kept.frame < event.first_frame - 1) return;
  const bool worse = event.inspector == kRegularityInspector ? kept.regularity < worst.regularity
                                                             : kept.frame <= event.worst_frame;
  if (kept.frame >= event.first_frame && (worse || worst.picture == nullptr)) worst = kept;

  if (!thumbnails.empty() && kept.frame - thumbnails.back().first < view_step) return;
  thumbnails.emplace_back(kept.frame, MakeThumbnail(kept.picture->View()));
  if (thumbnails.size() < kMostEventThumbnails) return;
  for (size_t i = 0; i < thumbnails.size() / 2; ++i) thumbnails[i] = thumbnails[2 * i];
  thumbnails.resize(thumbnails.size() / 2);
  view_step *= 2;
}

Pictures PictureKeeper::Reel::Develop(const Event& closed) const {
  Pictures pictures = {.heat_map = closed.heat_map,
                       .expected = absl::Base64Escape(closed.expected_jpeg)};
  if (worst.picture == nullptr) return pictures;
  pictures.worst = EncodeJpeg(*worst.picture, kLongestPictureSide);
  for (const auto& [frame, thumbnail] : thumbnails) {
    if (frame <= closed.last_frame || pictures.thumbnails.empty())
      pictures.thumbnails.push_back(thumbnail);
  }
  pictures.signature = Signature::Of(*worst.picture, closed.region, pictures.thumbnails);

  std::vector<TimedImage> shown;
  for (const Kept& kept : clip) {
    // Real times would make a hitch, or a clock that was set back, a very long clip.
    const double gap = shown.empty() ? 0 : std::clamp(kept.time - (&kept - 1)->time, 0.004, 1.0);
    shown.push_back({kept.picture.get(), shown.empty() ? 0 : shown.back().time + gap});
    if (kept.frame + 1 == closed.first_frame) {
      // A faint bug lowers the regularity for some frames before its event opens, and one that took
      // seconds of evidence may have been there all along.
      const Kept& best = *std::ranges::max_element(clip.data(), &kept + 1, {}, &Kept::regularity);
      const bool by_model = closed.inspector == kRegularityInspector;
      const Kept& before = by_model && kept.regularity < best.regularity - kSinking ? best : kept;
      if (!by_model ||
          before.regularity > std::max(kLeastBefore, closed.min_regularity + kLeastDrop))
        pictures.before = EncodeJpeg(*before.picture, kLongestPictureSide);
    }
    if (closed.inspector != kRegularityInspector ||
        kept.frame < closed.first_frame - kFramesBefore || kept.frame > closed.last_frame ||
        pictures.frames.size() == kMostKeptFrames)
      continue;
    pictures.frames.push_back({kept.time, kept.frame < closed.first_frame ? 1 : kept.regularity,
                               EncodeJpeg(*kept.picture, kLongestFrameSide)});
  }
  pictures.clip = absl::Base64Escape(EncodeVideo(shown, {.quality = 30}).value_or(""));
  return pictures;
}

std::optional<Pictures> PictureKeeper::Follow(const Result& result) {
  if (const auto* opened = std::get_if<EventOpened>(&result)) {
    Reel& reel = reels_[opened->event.inspector] = {opened->event};
    const auto first = std::ranges::lower_bound(recent_, reel.event.first_frame, {}, &Kept::frame);
    std::for_each(first - std::min<ptrdiff_t>(first - recent_.begin(), kClipFramesBefore),
                  recent_.end(), [&reel](const Kept& kept) { reel.Add(kept); });
    return std::nullopt;
  }
  if (const auto* closed = std::get_if<EventClosed>(&result)) {
    const auto reel = reels_.extract(closed->event.inspector);
    return reel.empty() ? Pictures() : reel.mapped().Develop(closed->event);
  }
  const auto& score = std::get<Score>(result);
  std::unique_lock lock(mutex_);
  if (unscored_.empty()) return std::nullopt;
  recent_.push_back({score.frame, score.time, score.regularity,
                     std::make_shared<Image>(std::move(unscored_.front()))});
  unscored_.pop_front();
  lock.unlock();
  if (recent_.size() > history_) recent_.pop_front();
  for (auto& [inspector, reel] : reels_) reel.Add(recent_.back());
  return std::nullopt;
}

}  // namespace glitchwatch
