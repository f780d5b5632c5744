#include "detect/baseline/events/review_pictures.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/escaping.h"
#include "frame/image.h"
#include "media/codec/video_writer.h"
#include "media/mat.h"
#include "media/pictures/jpeg.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

constexpr int kLongestReviewSide = 1280;
constexpr int kLongestClipSide = 320;  // Of each half.
constexpr int64_t kLeadInPairs = 8;
constexpr size_t kMostPairs = 56;
constexpr int64_t kCatalogFramesBefore = 4;
constexpr int64_t kCatalogFrames = 16;

// The approved picture, dimmed, with the whole difference in blue and what counts of it in orange.
Image DifferencePicture(const Image& tonight, const Image& approved, const cv::Mat& changed) {
  cv::Mat distance = 3 * Distance(AsMat(tonight), AsMat(approved));
  cv::Mat counts;
  cv::resize(changed > 0, counts, distance.size(), 0, 0, cv::INTER_NEAREST);
  cv::Mat gray;
  cv::cvtColor(AsMat(approved), gray, cv::COLOR_RGB2GRAY);
  gray /= 4;
  cv::Mat picture;
  cv::merge(std::vector<cv::Mat>{gray, gray + distance / 3, gray + distance}, picture);
  // A line of one pixel must outlive the scaling to the page.
  cv::dilate(distance & counts, distance, cv::Mat());
  cv::Mat marked;
  cv::merge(std::vector<cv::Mat>{distance + 150, distance * 0.7 + 30, gray}, marked);
  marked.copyTo(picture, distance > 0);
  return ToImage(picture);
}

Image SideBySide(const Image& left, const Image& right) {
  const auto [width, height] = FitWithin(left.size, kLongestClipSide);
  Image both = Image::Black({2 * width, height}, 3);
  cv::resize(AsMat(left), AsMat(both).colRange(0, width), {width, height});
  cv::resize(AsMat(right), AsMat(both).colRange(width, 2 * width), {width, height});
  return both;
}

}  // namespace

Pictures PicturesOf(const Image* tonight, const Image* approved, const Change& change,
                    const cv::Mat& changed) {
  const auto jpeg = [](const Image* image) {
    return image == nullptr ? "" : EncodeJpeg(*image, kLongestReviewSide);
  };
  const Image& shown = tonight != nullptr ? *tonight : *approved;
  // The approved picture shows the place, however much of it the fault hides.
  Pictures pictures = {
      .worst = EncodeJpeg(shown, kLongestPictureSide),
      .thumbnails = {MakeThumbnail((approved != nullptr ? *approved : shown).View())},
      .compared = ComparedPictures{
          .approved = jpeg(approved), .tonight = jpeg(tonight), .regions = change.regions}};
  pictures.signature = Signature::Of(shown, change.Bounds(), pictures.thumbnails);
  if (changed.empty()) return pictures;
  const Image difference = DifferencePicture(*tonight, *approved, changed);
  pictures.compared->difference = jpeg(&difference);
  return pictures;
}

void ComparisonReel::Roll(const Match& match) {
  if (pairs_.size() == kMostPairs - 1) pairs_.pop_front();
  Add(match);
}

ComparisonReel ComparisonReel::From(int64_t frame) const {
  ComparisonReel reel = *this;
  reel.first_frame_ = frame;
  std::erase_if(reel.pairs_,
                [frame](const Pair& pair) { return pair.at.frame < frame - kLeadInPairs; });
  return reel;
}

void ComparisonReel::Add(const Match& match) {
  if (encoded_.has_value() || match.approved == nullptr) return;
  pairs_.push_back({{match.tonight.index, match.tonight.time},
                    match.tonight.sketch->picture,
                    match.approved->picture});
  if (pairs_.size() == kMostPairs) Encode();
}

void ComparisonReel::Encode() {
  Pictures& pictures = encoded_.emplace();
  std::vector<Image> both;
  both.reserve(pairs_.size());
  std::vector<TimedImage> clip;
  double last_time = 0;
  for (const Pair& pair : std::exchange(pairs_, {})) {
    both.push_back(SideBySide(*pair.approved, *pair.tonight));
    const double gap =
        std::clamp(pair.at.time - std::exchange(last_time, pair.at.time), 0.004, 1.0);
    clip.push_back({&both.back(), clip.empty() ? 0 : clip.back().time + gap});
    const int64_t since = pair.at.frame - first_frame_;
    if (since == -1) pictures.before = EncodeJpeg(*pair.tonight, kLongestPictureSide);
    if (since < -kCatalogFramesBefore) continue;
    if (since % 5 == 0) pictures.thumbnails.push_back(MakeThumbnail(pair.approved->View()));
    if (since < kCatalogFrames)
      pictures.frames.push_back(
          {pair.at.time, since < 0 ? 1.0 : 0.0, EncodeJpeg(*pair.tonight, kLongestClipSide)});
  }
  if (clip.size() > 1) {
    pictures.clip =
        absl::Base64Escape(EncodeVideo(clip, {.quality = 28, .quickest = true}).value_or(""));
  }
}

Pictures ComparisonReel::Develop(const Match& shown, const Region& region) {
  if (!encoded_.has_value()) Encode();
  const Image& tonight = *shown.tonight.sketch->picture;
  Pictures pictures =
      PicturesOf(&tonight, shown.approved == nullptr ? nullptr : shown.approved->picture.get(),
                 shown.change, shown.excess);
  pictures.compared->approved_frame = shown.approved_frame;
  pictures.before = encoded_->before;
  pictures.clip = encoded_->clip;
  pictures.frames = encoded_->frames;
  std::ranges::copy(encoded_->thumbnails, std::back_inserter(pictures.thumbnails));
  pictures.signature = Signature::Of(tonight, region, pictures.thumbnails);
  return pictures;
}

}  // namespace glitchwatch
