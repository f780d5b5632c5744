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

constexpr int kMostCorners = 120;
constexpr double kLeastCornerQuality = 0.003;  // Low, or a bright HUD would hide a dark world's.
constexpr int kCornerSpacing = 8;              // These three are in pixels.
constexpr float kLeastTrackLength = 0.7F;
constexpr float kMostTrackingError = 1.5F;
// The camera has moved if tracks start in so many of the picture's 16 parts.
constexpr size_t kLeastPartsInMotion = 5;
constexpr float kLeastGrowth = 0.008F;

struct Track {
  cv::Point2f from, to;
};

// Of corners that moved, and that lead back to where they were when followed the other way.
std::vector<Track> MovingTracks(const cv::Mat& before, const cv::Mat& after) {
  std::vector<cv::Point2f> from;
  cv::goodFeaturesToTrack(before, from, kMostCorners, kLeastCornerQuality, kCornerSpacing);
  if (from.empty()) return {};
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
      if (std::abs(apart) > 2 * kCornerSpacing)
        slopes.push_back((tracks[i].to.*axis - tracks[j].to.*axis) / apart - 1);
    }
  }
  return MiddleOf(std::move(slopes));
}

}  // namespace

CameraMotion MeasureMotion(const Image& before, const Image& after) {
  if (before == after) return {};
  cv::Mat first;
  cv::Mat second;
  cv::cvtColor(AsMat(before), first, cv::COLOR_RGB2GRAY);
  cv::cvtColor(AsMat(after), second, cv::COLOR_RGB2GRAY);
  const std::vector<Track> tracks = MovingTracks(first, second);
  std::set<int> parts;
  std::vector<float> shifts;
  for (const Track& track : tracks) {
    parts.insert(4 * static_cast<int>(track.from.x) / first.cols +
                 4 * (4 * static_cast<int>(track.from.y) / first.rows));
    shifts.push_back(track.to.x - track.from.x);
  }
  if (parts.size() < kLeastPartsInMotion) return {};
  // Layers that scroll at different speeds stretch the picture along one axis only.
  const float across = Growth(tracks, &cv::Point2f::x);
  const float down = Growth(tracks, &cv::Point2f::y);
  return {.moved = true,
          .sideways = std::abs(MiddleOf(std::move(shifts))) / static_cast<float>(first.cols),
          .advance = std::min(across, down) > kLeastGrowth
                         ? 1
                         : (std::max(across, down) < -kLeastGrowth ? -1 : 0)};
}

}  // namespace glitchwatch
