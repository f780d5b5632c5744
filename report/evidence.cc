#include "report/evidence.h"

#include <algorithm>
#include <cmath>
#include <utility>
#include <vector>

#include "absl/strings/escaping.h"
#include "media/mat.h"
#include "opencv2/imgcodecs.hpp"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

constexpr int kLongestSide = 480;

std::string Jpeg(const Image& picture) {
  if (picture.pixels.empty()) return "";
  cv::Mat bgr;
  cv::cvtColor(AsMat(picture), bgr, picture.channels == 1 ? cv::COLOR_GRAY2BGR : cv::COLOR_RGB2BGR);
  std::vector<uint8_t> bytes;
  cv::imencode(".jpg", bgr, bytes, {cv::IMWRITE_JPEG_QUALITY, 90});
  return absl::Base64Escape({reinterpret_cast<const char*>(bytes.data()), bytes.size()});
}

}  // namespace

void PictureKeeper::Offer(const Image& frame) {
  const int longest = std::max({frame.size.width, frame.size.height, kLongestSide});
  const auto scaled = [longest](int side) { return std::max(1, side * kLongestSide / longest); };
  Image picture =
      Image::Black({scaled(frame.size.width), scaled(frame.size.height)}, frame.channels);
  // Linear, because this is done to every frame and few are ever looked at.
  cv::resize(AsMat(frame), AsMat(picture), AsMat(picture).size(), 0, 0, cv::INTER_LINEAR);
  const absl::MutexLock lock(mutex_);
  unscored_.push_back(std::move(picture));
}

std::optional<Pictures> PictureKeeper::Follow(const Result& result) {
  if (std::holds_alternative<EventOpened>(result)) {
    before_ = std::move(last_);
    last_ = {};
    least_regularity_ = HUGE_VAL;
    return std::nullopt;
  }
  const Score* score = std::get_if<Score>(&result);
  if (score == nullptr) {
    least_regularity_.reset();
    return Pictures{Jpeg(worst_), Jpeg(before_)};
  }
  const absl::MutexLock lock(mutex_);
  if (unscored_.empty()) return std::nullopt;
  last_ = std::move(unscored_.front());
  unscored_.pop_front();
  if (least_regularity_.has_value() && score->regularity < *least_regularity_) {
    least_regularity_ = score->regularity;
    worst_ = last_;
  }
  return std::nullopt;
}

}  // namespace glitchwatch
