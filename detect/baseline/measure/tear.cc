#include "detect/baseline/measure/tear.h"

#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

constexpr double kLeastPace = 1;  // In levels.
// Of the approved run's pace.
constexpr double kStillPace = 0.25;
constexpr double kKeptPace = 0.6;
constexpr double kLeastBand = 0.04;  // Of the height.

// The mean change in each row of blocks.
cv::Mat RowPaces(const FramePair& step) {
  cv::Mat paces;
  cv::reduce(Distance(step.before.blocks, step.after.blocks), paces, 1, cv::REDUCE_AVG, CV_32F);
  return paces;
}

}  // namespace

bool IsTorn(const FramePair& tonight, const FramePair& approved_last,
            const FramePair& approved_next) {
  const cv::Mat pace = RowPaces(tonight);
  const cv::Mat usual = cv::min(RowPaces(approved_last), RowPaces(approved_next));
  const cv::Mat moves = usual > kLeastPace;
  cv::Mat band = moves & (pace < kStillPace * usual);
  cv::erode(band, band, cv::Mat::ones(3, 1, CV_8U));
  return cv::countNonZero(band) > kLeastBand * pace.rows &&
         cv::countNonZero(moves & (pace > kKeptPace * usual)) > 2 * kLeastBand * pace.rows;
}

}  // namespace glitchwatch
