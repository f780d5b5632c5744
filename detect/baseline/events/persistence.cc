#include "detect/baseline/events/persistence.h"

#include "detect/baseline/measure/frame_difference.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

constexpr int kFollowedBlocks = 2;
constexpr double kForgotten = 0.002;  // Less than any one frame gives.
constexpr double kFaded = 0.3;        // What comes after this is not the same glimpse.
constexpr double kRounding = 1e-3;

}  // namespace

Persistence::Lasting Persistence::Add(const cv::Mat& excess,
                                      absl::FunctionRef<double(const Spot&)> evidence_of,
                                      int64_t frame) {
  const std::vector<Spot> spots = SpotsIn(excess);
  if (evidence_.empty()) {
    if (spots.empty()) return {};
    evidence_ = cv::Mat::zeros(excess.size(), CV_32F);
    wrong_before_ = cv::Mat::zeros(excess.size(), CV_8U);
    since_.create(excess.size(), CV_32F);
  }
  const cv::Mat wrong = Painted(spots, evidence_.size());
  cv::Mat more = Grown(evidence_, kFollowedBlocks);
  for (const Spot& spot : spots)
    cv::add(more(spot.box), evidence_of(spot), more(spot.box), spot.excess);

  since_.setTo(static_cast<double>(frame), (evidence_ < kFaded) & (wrong_before_ == 0));
  wrong_before_ = wrong;
  cv::Mat earliest;
  cv::erode(since_, earliest,
            cv::Mat::ones(2 * kFollowedBlocks + 1, 2 * kFollowedBlocks + 1, CV_8U));
  earliest.copyTo(since_, wrong);
  more = cv::min(more, 1);
  evidence_ *= fading_;
  more.copyTo(evidence_, wrong);

  Lasting lasting = {.since = since_, .nearly = wrong & (evidence_ >= 0.5 - kRounding)};
  const cv::Mat proven = wrong & (evidence_ >= 1 - kRounding);
  for (const Spot& spot : spots) {
    if (SpotsIn(proven(spot.box) & spot.excess).empty()) continue;
    if (lasting.excess.empty()) lasting.excess = cv::Mat::zeros(wrong.size(), CV_8U);
    lasting.excess(spot.box) |= spot.excess;
  }
  if (cv::norm(evidence_, cv::NORM_INF) < kForgotten) evidence_.release();
  return lasting;
}

}  // namespace glitchwatch
