#include "detect/baseline/measure/warp.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "detect/baseline/measure/spots.h"
#include "opencv2/imgproc.hpp"
#include "opencv2/video/tracking.hpp"

namespace glitchwatch {
namespace {

constexpr int kLeastSide = 48;
// A picture of more pixels is searched at a quarter of its size, and one of fewer at half.
constexpr size_t kMostFinelySearched = 100'000;
// In pixels: what is always allowed, and how far the camera must be from its place to be out.
constexpr float kLeeway = 1;
constexpr float kLeastOut = 0.75F;
// How many steps between frames the camera may be out by, and a thing in view. A thing that could
// move further could be hidden behind its surroundings.
constexpr float kMostStepsOut = 1.5F;
constexpr float kMostOwnSteps = 0.75F;
// Of the camera's own offset. No plane follows a turn in perspective exactly.
constexpr float kPerspective = 0.25F;

// For each block, where its content is in `to`, in pixels.
cv::Mat Flow(const Sketch& from, const Sketch& to) {
  const cv::Ptr<cv::DISOpticalFlow> search =
      cv::DISOpticalFlow::create(cv::DISOpticalFlow::PRESET_ULTRAFAST);
  search->setFinestScale(from.luma.total() > kMostFinelySearched ? 2 : 1);
  cv::Mat flow;
  search->calc(from.luma, to.luma, flow);
  cv::Mat blocks;
  cv::resize(flow, blocks, from.blocks.size(), 0, 0, cv::INTER_LINEAR);
  cv::medianBlur(blocks, blocks, 5);
  return blocks;
}

cv::Vec3f Position(int x, int y, cv::Size size) {
  return {1, static_cast<float>(x) / static_cast<float>(size.width) - 0.5F,
          static_cast<float>(y) / static_cast<float>(size.height) - 0.5F};
}

// The affine flow that most of the picture's detail has: the camera's share of it.
cv::Mat ViewFlow(const cv::Mat& flow, const cv::Mat& texture) {
  constexpr int kStride = 3;
  constexpr int kAmpleTexture = 8;
  cv::Matx23f fit;
  for (const float reach : {1e3F, 8.0F, 4.0F, 2.0F}) {
    cv::Matx33f products = cv::Matx33f::eye();
    cv::Matx23f sums;
    for (int y = 0; y < flow.rows; y += kStride) {
      for (int x = 0; x < flow.cols; x += kStride) {
        const cv::Vec3f at = Position(x, y, flow.size());
        const cv::Vec2f& step = flow.at<cv::Vec2f>(y, x);
        const cv::Vec2f miss = (step - fit * at) / reach;
        const float weight =
            static_cast<float>(std::min<int>(texture.at<uint8_t>(y, x), kAmpleTexture)) /
            (1 + miss.dot(miss));
        products += weight * at * at.t();
        sums += weight * step * at.t();
      }
    }
    fit = sums * products.inv();
  }
  cv::Mat_<cv::Vec2f> camera(flow.size());
  for (int y = 0; y < camera.rows; ++y) {
    for (int x = 0; x < camera.cols; ++x) camera(y, x) = fit * Position(x, y, flow.size());
  }
  return camera;
}

cv::Mat Lengths(const cv::Mat& flow) {
  std::array<cv::Mat, 2> parts;
  cv::split(flow, parts.data());
  cv::magnitude(parts[0], parts[1], parts[0]);
  return parts[0];
}

float MeanLength(const cv::Mat& flow) { return static_cast<float>(cv::mean(Lengths(flow))[0]); }

// `own` is how far each block moves against the camera from one approved frame to the next, and
// `camera_step` how far the camera does.
cv::Mat Limited(const cv::Mat& flow, const cv::Mat& camera, const cv::Mat_<float>& own,
                float camera_step) {
  const float out = MeanLength(camera);
  const float share =
      std::min(1.0F, (kLeeway + kMostStepsOut * camera_step) / std::max(out, kLeeway));
  cv::Mat_<cv::Vec2f> limited(flow.size());
  for (int y = 0; y < flow.rows; ++y) {
    for (int x = 0; x < flow.cols; ++x) {
      const cv::Vec2f& of_view = camera.at<cv::Vec2f>(y, x);
      const cv::Vec2f apart = flow.at<cv::Vec2f>(y, x) - of_view;
      const float most = kLeeway + kMostOwnSteps * own(y, x) + kPerspective * share * out;
      limited(y, x) =
          share * of_view + apart * (most / std::max(most, std::sqrt(apart.dot(apart))));
    }
  }
  return limited;
}

void AddWarped(const Sketch& approved, const cv::Mat& flow, Warped& warped) {
  cv::Mat_<cv::Vec2f> map;
  cv::resize(flow, map, approved.rgb.size(), 0, 0, cv::INTER_LINEAR);
  for (int y = 0; y < map.rows; ++y) {
    for (int x = 0; x < map.cols; ++x)
      map(y, x) += cv::Vec2f(static_cast<float>(x), static_cast<float>(y));
  }
  cv::Mat moved;
  cv::remap(approved.rgb, moved, map, {}, cv::INTER_LINEAR, cv::BORDER_REPLICATE);
  warped.sketches.push_back(Sketch::OfPixels(moved));
  cv::Mat inside;
  cv::inRange(map, cv::Scalar(-kLeeway, -kLeeway), cv::Scalar(map.cols, map.rows), inside);
  warped.unknown.push_back(BlockMeans(inside) < 255);
}

// A fault elsewhere in the picture does not matter to this.
Timing TimingOfCamera(const Sketch& tonight, const Sketch& approved, const Sketch& beside,
                      const Sketch& warped, float out) {
  constexpr int kNoiseLevels = 2;
  const cv::Mat before = BlockMeans(Distance(tonight.luma, approved.luma));
  const cv::Mat after = BlockMeans(Distance(tonight.luma, warped.luma));
  const cv::Mat detailed = cv::min(tonight.texture, approved.texture) > 2 * kNoiseLevels;
  const cv::Mat better = before > 1.5 * after + kNoiseLevels;
  if (out <= kLeastOut || 8 * cv::countNonZero(better) < cv::countNonZero(detailed))
    return Timing::kSame;
  // Each part of a torn frame is one of the two approved ones as it stands, and needs no warp.
  const cv::Mat unwarped = cv::min(before, BlockMeans(Distance(tonight.luma, beside.luma)));
  const int need_the_warp = cv::countNonZero(unwarped > 1.5 * after + kNoiseLevels);
  return 3 * need_the_warp < cv::countNonZero(better) ? Timing::kTorn : Timing::kOut;
}

}  // namespace

Warped WarpOnto(const Sketch& tonight, const Sketch& approved, const Sketch* beside) {
  if (std::min(tonight.luma.cols, tonight.luma.rows) < kLeastSide) return {};
  const cv::Mat flow = Flow(tonight, approved);
  const cv::Mat camera = ViewFlow(flow, tonight.texture);
  const cv::Mat other_flow = beside != nullptr ? Flow(tonight, *beside) : flow;
  const cv::Mat other_view = beside != nullptr ? ViewFlow(other_flow, tonight.texture) : camera;
  const float camera_step = MeanLength(other_view - camera);
  const cv::Mat own = Grown(Lengths((other_flow - other_view) - (flow - camera)), 2);

  Warped warped;
  AddWarped(approved, Limited(flow, camera, own, camera_step), warped);
  warped.camera = TimingOfCamera(tonight, approved, beside != nullptr ? *beside : approved,
                                 warped.sketches.front(), MeanLength(camera));
  if (beside != nullptr)
    AddWarped(*beside, Limited(other_flow, other_view, own, camera_step), warped);
  return warped;
}

}  // namespace glitchwatch
