#include "report/evidence.h"

#include <cmath>
#include <utility>

#include "media/jpeg.h"
#include "media/mat.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

constexpr int kLongestSide = 480;
constexpr int kLongestFrameSide = 320;
constexpr size_t kFramesKept = 11;

}  // namespace

void PictureKeeper::Offer(const Image& frame) {
  Image picture = Image::Black(FitWithin(frame.size, kLongestSide), frame.channels);
  // Linear, because this is done to every frame and few are ever looked at.
  cv::resize(AsMat(frame), AsMat(picture), AsMat(picture).size(), 0, 0, cv::INTER_LINEAR);
  const absl::MutexLock lock(mutex_);
  unscored_.push_back(std::move(picture));
}

Pictures PictureKeeper::Encode() const {
  Pictures pictures;
  if (!up_to_worst_.empty()) pictures.worst = EncodeJpeg(*up_to_worst_.back().picture);
  if (before_ != nullptr) pictures.before = EncodeJpeg(*before_);
  for (const Kept& kept : up_to_worst_)
    pictures.frames.push_back({kept.time, EncodeJpeg(*kept.picture, kLongestFrameSide)});
  return pictures;
}

std::optional<Pictures> PictureKeeper::Follow(const Result& result) {
  if (std::holds_alternative<EventOpened>(result)) {
    before_ = recent_.empty() ? nullptr : recent_.back().picture;
    least_regularity_ = HUGE_VAL;
    return std::nullopt;
  }
  const Score* score = std::get_if<Score>(&result);
  if (score == nullptr) {
    least_regularity_.reset();
    return Encode();
  }
  const absl::MutexLock lock(mutex_);
  if (unscored_.empty()) return std::nullopt;
  recent_.push_back({score->time, std::make_shared<Image>(std::move(unscored_.front()))});
  unscored_.pop_front();
  if (recent_.size() > kFramesKept) recent_.pop_front();
  if (least_regularity_.has_value() && score->regularity < *least_regularity_) {
    least_regularity_ = score->regularity;
    up_to_worst_ = recent_;
  }
  return std::nullopt;
}

}  // namespace glitchwatch
