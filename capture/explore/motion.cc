#include "capture/explore/motion.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <vector>

#include "media/mat.h"
#include "opencv2/imgproc.hpp"
#include "opencv2/video/tracking.hpp"

namespace glitchwatch {
namespace {

// These three are in pixels.
constexpr int kTrackSpacing = 10;
constexpr float kLeastTrackLength = 0.4F;
constexpr float kMostTrackingError = 0.5F;
// The camera has moved if tracks start in so many of the picture's 16 parts.
constexpr size_t kLeastPartsInMotion = 6;
constexpr float kLeastGrowth = 0.004F;

struct Track {
  cv::Point2f from, to;
};

// With the dark levels spread out, or a dim world would have nothing to track.
cv::Mat ForTracking(const Image& picture) {
  cv::Mat1b curve(1, 256);
  for (int level = 0; level < 256; ++level)
    curve(level) = cv::saturate_cast<uint8_t>(16 * std::sqrt(level));
  cv::Mat gray;
  cv::cvtColor(AsMat(picture), gray, cv::COLOR_RGB2GRAY);
  cv::LUT(gray, curve, gray);
  return gray;
}

// Of the points of a grid that moved, and that lead back to where they were when followed the
// other way.
std::vector<Track> MovingTracks(const cv::Mat& before, const cv::Mat& after) {
  std::vector<cv::Point2f> from;
  for (int y = kTrackSpacing / 2; y < before.rows; y += kTrackSpacing) {
    for (int x = kTrackSpacing / 2; x < before.cols; x += kTrackSpacing) from.emplace_back(x, y);
  }
  std::vector<cv::Point2f> to;
  std::vector<cv::Point2f> back;
  std::vector<uint8_t> found;
  std::vector<uint8_t> found_back;
  const cv::Size patch(13, 13);
  cv::calcOpticalFlowPyrLK(before, after, from, to, found, cv::noArray(), patch);
  cv::calcOpticalFlowPyrLK(after, before, to, back, found_back, cv::noArray(), patch);
  std::vector<Track> tracks;
  for (size_t i = 0; i < from.size(); ++i) {
    if (found[i] != 0 && found_back[i] != 0 && cv::norm(back[i] - from[i]) < kMostTrackingError &&
        cv::norm(to[i] - from[i]) > kLeastTrackLength)
      tracks.push_back({from[i], to[i]});
  }
  return tracks;
}

float MiddleOf(std::vector<float> values) {
  if (values.empty()) return 0;
  std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
  return values[values.size() / 2];
}

// By how much distances along one axis grew: the Theil-Sen slope of the flow.
float Growth(const std::vector<Track>& tracks, float cv::Point2f::* axis) {
  std::vector<float> slopes;
  for (size_t i = 0; i < tracks.size(); ++i) {
    for (size_t j = 0; j < i; ++j) {
      const float apart = tracks[i].from.*axis - tracks[j].from.*axis;
      if (std::abs(apart) > 2 * kTrackSpacing)
        slopes.push_back((tracks[i].to.*axis - tracks[j].to.*axis) / apart - 1);
    }
  }
  return MiddleOf(std::move(slopes));
}

}  // namespace

PlayerMotion MeasureMotion(const Image& before, const Image& after) {
  if (before == after) return {};
  const Size size = before.size;
  const std::vector<Track> tracks = MovingTracks(ForTracking(before), ForTracking(after));
  std::set<int> parts;
  std::vector<float> right;
  std::vector<float> down;
  for (const Track& track : tracks) {
    parts.insert(4 * static_cast<int>(track.from.x) / size.width +
                 4 * (4 * static_cast<int>(track.from.y) / size.height));
    right.push_back((track.to.x - track.from.x) / static_cast<float>(size.width));
    down.push_back((track.to.y - track.from.y) / static_cast<float>(size.width));
  }
  if (parts.size() < kLeastPartsInMotion) return {false, MiddleOf(right), MiddleOf(down)};
  // Layers that scroll at different speeds stretch the picture along one axis only. A turn
  // stretches it too, but from a point far outside it.
  const auto [least, most] =
      std::minmax({Growth(tracks, &cv::Point2f::x), Growth(tracks, &cv::Point2f::y)});
  const float enough = std::max(kLeastGrowth, 2 * std::abs(MiddleOf(right)));
  return {true, -MiddleOf(right), -MiddleOf(down), least > enough ? 1 : (most < -enough ? -1 : 0)};
}

}  // namespace glitchwatch
