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
cv::Mat RowPaces(const Sketch* before, const Sketch* after) {
  cv::Mat paces;
  cv::reduce(Distance(before->blocks, after->blocks), paces, 1, cv::REDUCE_AVG, CV_32F);
  return paces;
}

}  // namespace

bool IsTorn(const std::array<const Sketch*, 4>& tonight,
            const std::array<const Sketch*, 3>& approved) {
  const cv::Mat pace = RowPaces(tonight[1], tonight[2]);
  const cv::Mat around =
      cv::min(RowPaces(tonight[0], tonight[1]), RowPaces(tonight[2], tonight[3]));
  const cv::Mat usual = cv::min(
      around, cv::min(RowPaces(approved[0], approved[1]), RowPaces(approved[1], approved[2])));
  const cv::Mat moves = usual > kLeastPace;
  cv::Mat band = moves & (pace < kStillPace * usual);
  cv::erode(band, band, cv::Mat::ones(3, 1, CV_8U));
  return cv::countNonZero(band) > kLeastBand * pace.rows &&
         cv::countNonZero(moves & (pace > kKeptPace * usual)) > 2 * kLeastBand * pace.rows;
}

}  // namespace glitchwatch
