#include "report/evidence.h"

#include <cmath>
#include <utility>

#include "media/jpeg.h"
#include "media/mat.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

constexpr int kLongestFrameSide = 320;
constexpr size_t kFramesBefore = 4;
constexpr size_t kMostFrames = 48;

}  // namespace

void PictureKeeper::Offer(const Image& frame) {
  Image picture = Image::Black(FitWithin(frame.size, kLongestPictureSide), frame.channels);
  // Linear, because this is done to every frame and few are ever looked at.
  cv::resize(AsMat(frame), AsMat(picture), AsMat(picture).size(), 0, 0, cv::INTER_LINEAR);
  const std::scoped_lock lock(mutex_);
  unscored_.push_back(std::move(picture));
}

void PictureKeeper::Forget() {
  const std::scoped_lock lock(mutex_);
  unscored_.clear();
  recent_.clear();
}

Pictures PictureKeeper::Encode(const Event& event) const {
  Pictures pictures;
  if (!worst_.has_value() || worst_->picture == nullptr) return pictures;
  pictures.worst = EncodeJpeg(*worst_->picture);
  for (const Kept& kept : clip_) {
    if (kept.frame > event.last_frame) break;
    if (kept.frame + 1 == event.first_frame) pictures.before = EncodeJpeg(*kept.picture);
    pictures.frames.push_back({kept.time, kept.frame < event.first_frame ? 1 : kept.regularity,
                               EncodeJpeg(*kept.picture, kLongestFrameSide)});
  }
  return pictures;
}

std::optional<Pictures> PictureKeeper::Follow(const Result& result) {
  if (std::holds_alternative<EventOpened>(result)) {
    clip_ = recent_;
    worst_.emplace();
    return std::nullopt;
  }
  if (const auto* closed = std::get_if<EventClosed>(&result)) {
    Pictures pictures = Encode(closed->event);
    clip_.clear();
    worst_.reset();
    return pictures;
  }
  const auto& score = std::get<Score>(result);
  const std::scoped_lock lock(mutex_);
  if (unscored_.empty()) return std::nullopt;
  const Kept kept = {score.frame, score.time, score.regularity,
                     std::make_shared<Image>(std::move(unscored_.front()))};
  unscored_.pop_front();
  recent_.push_back(kept);
  if (recent_.size() > kFramesBefore) recent_.pop_front();
  if (!worst_.has_value()) return std::nullopt;
  if (clip_.size() < kMostFrames) clip_.push_back(kept);
  if (kept.regularity < worst_->regularity) worst_ = kept;
  return std::nullopt;
}

}  // namespace glitchwatch
