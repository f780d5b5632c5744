#include "training/faults/overlay.h"

#include "media/mat.h"
#include "opencv2/core.hpp"
#include "opencv2/imgproc.hpp"
#include "training/faults/scene.h"

namespace glitchwatch {

cv::Mat FindOverlay(std::span<const Clip> clips) {
  constexpr size_t kEvery = 15;
  constexpr double kSteadyDetail = 7;  // In gray levels.
  constexpr double kLargestShare = 0.25;

  cv::Mat mean = cv::Mat::zeros(AsMat(clips.front().front()).size(), CV_32F);
  int count = 0;
  for (const Clip& clip : clips) {
    for (size_t t = 0; t < clip.size(); t += kEvery, ++count)
      cv::accumulate(ToGray(AsMat(clip[t])), mean);
  }
  mean /= count;
  cv::Mat smooth;
  cv::blur(mean, smooth, {5, 5});
  cv::Mat overlay = cv::abs(mean - smooth) > kSteadyDetail;
  // With a fixed camera the whole scene is steady, and nothing tells the HUD from it.
  if (cv::mean(overlay)[0] > 255 * kLargestShare) overlay.setTo(0);
  return overlay;
}

cv::Mat WithoutOverlay(const cv::Mat& frame, const cv::Mat& overlay) {
  cv::Mat covered;
  cv::dilate(overlay, covered, cv::Mat::ones(5, 9, CV_8U));
  // A HUD hugs the edges, so the picture nearer the middle is scenery.
  const int half = frame.rows / 2;
  const int shift = frame.rows / 4;
  cv::Mat bare = frame.clone();
  frame.rowRange(shift, half + shift).copyTo(bare.rowRange(0, half), covered.rowRange(0, half));
  frame.rowRange(half - shift, frame.rows - shift)
      .copyTo(bare.rowRange(half, frame.rows), covered.rowRange(half, frame.rows));
  return bare;
}

}  // namespace glitchwatch
