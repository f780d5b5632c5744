#include "detect/baseline/events/review_pictures.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/escaping.h"
#include "detect/description/frame_description.h"
#include "frame/image.h"
#include "media/codec/video_writer.h"
#include "media/mat.h"
#include "media/pictures/jpeg.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

constexpr int kLongestReviewSide = 1280;
constexpr int kLongestClipSide = 320;  // Of each half.
constexpr ptrdiff_t kLeadInPairs = 8;
constexpr size_t kMostPairs = 56;
constexpr int64_t kCatalogFramesBefore = 4;
constexpr int64_t kCatalogFrames = 16;
constexpr double kDescribedEverySeconds = 0.25;

// The approved picture, dimmed, with the whole difference in blue and what counts of it in orange.
Image DifferencePicture(const Image& tonight, const Image& approved, const cv::Mat& changed) {
  cv::Mat distance;
  cv::absdiff(AsMat(tonight), AsMat(approved), distance);
  distance = 3 * GreatestChannel(distance);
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
      .views = {MakeView((approved != nullptr ? *approved : shown).View())},
      .compared = ComparedPictures{
          .approved = jpeg(approved), .tonight = jpeg(tonight), .regions = change.regions}};
  pictures.signature = Signature::Of(shown, change.Bounds(), pictures.views);
  if (changed.empty()) return pictures;
  const Image difference = DifferencePicture(*tonight, *approved, changed);
  pictures.compared->difference = jpeg(&difference);
  return pictures;
}

void ComparisonReel::Add(const Match& match) {
  if (match.kind == Match::Kind::kWrong && match.approved != nullptr && !match.excess.empty() &&
      std::abs(match.tonight.time - described_at_.value_or(HUGE_VAL)) >= kDescribedEverySeconds) {
    described_at_ = match.tonight.time;
    const Image changed = ToImage(match.excess > 0);
    const Image* approved = match.approved->picture.get();
    changes_.Add(DescribeFrame(*match.tonight.sketch->picture, {&approved, 1},
                               {changed.size, changed.pixels}, /*approved=*/true),
                 std::sqrt(match.change.share));
  }
  if (pairs_.size() == kMostPairs || match.approved == nullptr) return;
  pairs_.push_back({match.tonight.index, match.tonight.time, match.tonight.sketch->picture,
                    match.approved->picture});
}

std::string ComparisonReel::Describe(const Event& event) const {
  const bool sudden = !pairs_.empty() && pairs_.front().frame < event.first_frame;
  return changes_.Finish(Description::Source::kApproved, event, sudden).Text();
}

void ComparisonReel::KeepLeadIn() {
  changes_ = {};
  described_at_.reset();
  if (pairs_.size() == kMostPairs) pairs_.clear();  // They are not the last.
  pairs_.erase(pairs_.begin(), pairs_.end() - std::min(kLeadInPairs, std::ssize(pairs_)));
}

Pictures ComparisonReel::Develop(const Match& shown, const Event& event) const {
  const Image& tonight = *shown.tonight.sketch->picture;
  Pictures pictures =
      PicturesOf(&tonight, shown.approved == nullptr ? nullptr : shown.approved->picture.get(),
                 shown.change, shown.excess);
  pictures.compared->approved_frame = shown.approved_frame;
  std::vector<Image> both;
  both.reserve(pairs_.size());
  std::vector<TimedImage> clip;
  for (const Pair& pair : pairs_) {
    both.push_back(SideBySide(*pair.approved, *pair.tonight));
    const double gap = clip.empty() ? 0 : std::clamp(pair.time - (&pair - 1)->time, 0.004, 1.0);
    clip.push_back({&both.back(), clip.empty() ? 0 : clip.back().time + gap});
    const int64_t since = pair.frame - event.first_frame;
    if (since == -1) pictures.before = EncodeJpeg(*pair.tonight, kLongestPictureSide);
    if (since < -kCatalogFramesBefore || pair.frame > event.last_frame) continue;
    if (since % 5 == 0) pictures.views.push_back(MakeView(pair.approved->View()));
    if (since < kCatalogFrames) {
      pictures.frames.push_back({pair.time, since < 0 ? 1 : 1 - event.severity,
                                 EncodeJpeg(*pair.tonight, kLongestClipSide)});
    }
  }
  pictures.signature = Signature::Of(tonight, event.region, pictures.views);
  if (clip.size() > 1) {
    pictures.clip =
        absl::Base64Escape(EncodeVideo(clip, {.quality = 28, .quickest = true}).value_or(""));
  }
  return pictures;
}

}  // namespace glitchwatch
