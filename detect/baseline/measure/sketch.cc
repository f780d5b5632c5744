#include "detect/baseline/measure/sketch.h"

#include <array>
#include <cmath>

#include "frame/image.h"
#include "media/mat.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

constexpr int kLongestSketchSide = 480;
constexpr int kOutlineWidth = 32;
constexpr int kOutlineHeight = 24;
constexpr int kLevelOutline = 128;

cv::Mat Halved(const cv::Mat& pixels) {
  cv::Mat half;
  cv::resize(pixels, half, pixels.size() / 2, 0, 0, cv::INTER_AREA);
  return half;
}

// Halving and linear scaling have vector code, and a mean over any other area does not.
cv::Mat Scaled(cv::Mat pixels, cv::Size size) {
  while (pixels.cols >= 2 * size.width && pixels.rows >= 2 * size.height) pixels = Halved(pixels);
  if (pixels.size() == size) return pixels;
  cv::Mat scaled;
  cv::resize(pixels, scaled, size, 0, 0, cv::INTER_LINEAR);
  return scaled;
}

}  // namespace

// How each cell stands out from those around it. The root lets faint parts count beside bright
// ones, and the first level is left out as noise.
Outline::Relief::Relief(const cv::Mat& plane, float gain) {
  cv::Mat means;
  Scaled(plane, {kOutlineWidth, kOutlineHeight}).convertTo(means, CV_32F, gain);
  cv::Mat around;
  cv::blur(means, around, {5, 5});
  for (size_t i = 0; i < cells.size(); ++i) {
    const float step = means.ptr<float>()[i] - around.ptr<float>()[i];
    const float root = std::sqrt(std::max(1.0F, std::abs(step))) - 1;
    cells[i] = cv::saturate_cast<uint8_t>(kLevelOutline + std::copysign(8 * root, step));
    sum += std::abs(cells[i] - kLevelOutline);
  }
}

float Outline::Relief::DistanceTo(const Relief& other) const {
  constexpr int kFaintest = 150;  // Keeps the noise of two flat pictures from counting.
  int distance = 0;
  for (size_t i = 0; i < cells.size(); ++i) distance += std::abs(cells[i] - other.cells[i]);
  return static_cast<float>(distance) / static_cast<float>(sum + other.sum + kFaintest);
}

Outline::Outline(const cv::Mat& blocks, const cv::Mat& texture) : edges_(texture, 2) {
  cv::Mat light;
  cv::cvtColor(blocks, light, cv::COLOR_RGB2GRAY);
  light_ = Relief(light, 1);
}

// A wrong background can turn the light around and leave the edges, and a blur does the opposite.
float Outline::DistanceTo(const Outline& other) const {
  const float light = light_.DistanceTo(other.light_);
  const float edges = edges_.DistanceTo(other.edges_);
  return std::lerp(std::min(light, edges), std::max(light, edges), 0.25F);
}

bool Outline::IsFlat() const { return light_.sum + edges_.sum < std::ssize(light_.cells); }

Size SketchSize(Size frame) { return FitWithin(frame, kLongestSketchSide); }

cv::Mat BlockMeans(const cv::Mat& pixels) { return Halved(Halved(pixels)); }

cv::Mat Steps(const cv::Mat& luma) {
  cv::Mat across = cv::Mat::zeros(luma.size(), CV_8U);
  cv::Mat down = cv::Mat::zeros(luma.size(), CV_8U);
  cv::absdiff(luma.colRange(1, luma.cols), luma.colRange(0, luma.cols - 1),
              across.colRange(1, luma.cols));
  cv::absdiff(luma.rowRange(1, luma.rows), luma.rowRange(0, luma.rows - 1),
              down.rowRange(1, luma.rows));
  cv::max(across, down, across);
  return across;
}

cv::Mat GreatestChannel(const cv::Mat& rgb) {
  if (rgb.channels() == 1) return rgb;
  std::array<cv::Mat, 3> channels;
  cv::split(rgb, channels.data());
  cv::max(channels[0], channels[1], channels[0]);
  cv::max(channels[0], channels[2], channels[0]);
  return channels[0];
}

cv::Mat Distance(const cv::Mat& a, const cv::Mat& b) {
  cv::Mat distance;
  cv::absdiff(a, b, distance);
  return GreatestChannel(distance);
}

void PaintMasks(const Masks& masks, Size size, cv::Mat& picture) {
  for (const auto& [left, top, right, bottom] : masks.Boxes({.picture = size, .margin = 1}))
    picture(cv::Range(top, bottom), cv::Range(left, right)).setTo(0);
}

Sketch Sketch::OfPixels(const cv::Mat& rgb) {
  Sketch sketch = {.rgb = rgb, .blocks = BlockMeans(rgb)};
  cv::cvtColor(rgb, sketch.luma, cv::COLOR_RGB2GRAY);
  sketch.texture = BlockMeans(Steps(sketch.luma));
  return sketch;
}

Sketch Sketch::Of(const Image& frame, Size size, const Masks& masks) {
  const cv::Mat scaled = Scaled(AsMat(frame), {size.width, size.height});
  const auto picture = std::make_shared<Image>(
      Image{size, 3, std::vector<uint8_t>(scaled.data, scaled.data + 3 * size.Area())});
  cv::Mat rgb = AsMat(*picture);
  if (!masks.empty()) {
    rgb = rgb.clone();
    PaintMasks(masks, size, rgb);
  }
  const auto lacking = [](int side) { return (kBlockSide - side % kBlockSide) % kBlockSide; };
  cv::Mat padded;
  if (lacking(size.width) + lacking(size.height) > 0) {
    cv::copyMakeBorder(rgb, padded, 0, lacking(size.height), 0, lacking(size.width),
                       cv::BORDER_REPLICATE);
  }
  Sketch sketch = OfPixels(padded.empty() ? rgb : padded);
  sketch.picture = picture;
  sketch.outline = Outline(sketch.blocks, sketch.texture);
  return sketch;
}

}  // namespace glitchwatch
