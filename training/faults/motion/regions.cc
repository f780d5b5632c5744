#include "training/faults/motion/regions.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "opencv2/core.hpp"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

using Polygon = std::vector<cv::Point2f>;
using Shape = std::vector<Polygon>;

float Side(cv::Size size) { return std::sqrt(static_cast<float>(size.area())); }
cv::Point2f Across(cv::Point2f direction) { return {-direction.y, direction.x}; }

// The edges of built things are mostly upright or level.
cv::Point2f EdgeDirection(Random& random) {
  if (random.Chance(0.45F)) return RandomDirection(random);
  const float angle =
      static_cast<float>(random.Int(0, 3)) * std::numbers::pi_v<float> / 2 + random.Signed(0.12F);
  return {std::cos(angle), std::sin(angle)};
}

// A rectangle seen at an angle, or a triangle.
Polygon Slab(cv::Size size, float smallest, float largest, Random& random) {
  const cv::Point2f center = RandomPoint(size, random);
  const float radius = Side(size) * random.LogUniform(smallest, largest);
  const float stretch = random.LogUniform(1, 2.5F);
  const cv::Point2f direction = EdgeDirection(random);
  const cv::Point2f along = direction * radius * stretch;
  const cv::Point2f across = Across(direction) * radius / stretch;
  Polygon corners;
  for (const float end : {-1.F, 1.F}) {
    const cv::Point2f middle = center + end * along + across * random.Signed(0.7F);
    const cv::Point2f half = end * across * random.Uniform(0.4F, 1.6F);
    corners.push_back(middle + half);
    corners.push_back(middle - half);
  }
  if (random.Chance(0.25F)) corners.pop_back();
  return corners;
}

Polygon BeyondJaggedLine(cv::Size size, Random& random) {
  const float side = Side(size);
  const cv::Point2f origin = RandomPoint(size, random);
  const cv::Point2f along = EdgeDirection(random);
  const cv::Point2f across = Across(along);
  const float roughness = side * random.LogUniform(0.01F, 0.3F);
  const bool stepped = random.Chance(0.4F);
  Polygon corners;
  float depth = 0;
  float at = -2 * side;
  while (at < 2 * side) {
    if (stepped) corners.push_back(origin + along * at + across * depth);
    depth = random.Signed(roughness);
    corners.push_back(origin + along * at + across * depth);
    at += side * random.Uniform(0.1F, 0.7F);
  }
  corners.push_back(origin + 3 * side * (across + along));
  corners.push_back(origin + 3 * side * (across - along));
  return corners;
}

Shape Shards(cv::Size size, Random& random) {
  const float side = Side(size);
  const cv::Point2f center = RandomPoint(size, random);
  const float scatter = side * random.Uniform(0.1F, 0.6F);
  Shape shards(random.Int(1, 8));
  for (Polygon& shard : shards) {
    const cv::Point2f base = center + cv::Point2f{random.Signed(scatter), random.Signed(scatter)};
    const cv::Point2f direction = EdgeDirection(random);
    const cv::Point2f length = direction * side * random.LogUniform(0.12F, 0.8F);
    const cv::Point2f width = Across(direction) * side * random.LogUniform(0.02F, 0.25F);
    shard = {base - length / 2, base + length / 2, base + length * random.Signed(0.7F) + width};
    if (random.Chance(0.3F))
      shard = {shard[0], shard[1], shard[1] + width / 3, shard[0] + width / 3};
  }
  return shards;
}

Shape LikeBrightness(const cv::Mat& frame, Random& random) {
  cv::Mat smooth;
  cv::medianBlur(ToGray(frame), smooth, 5);
  const double tone =
      smooth.at<uint8_t>(random.Int(0, frame.rows - 1), random.Int(0, frame.cols - 1));
  const double tolerance = (tone + 8) * random.Uniform(0.08F, 0.3F);
  cv::Mat alike;
  cv::inRange(smooth, tone - tolerance, tone + tolerance, alike);
  cv::morphologyEx(alike, alike, cv::MORPH_OPEN, cv::Mat::ones(5, 5, CV_8U));
  std::vector<std::vector<cv::Point>> outlines;
  cv::findContours(alike, outlines, cv::RETR_EXTERNAL, cv::CHAIN_APPROX_SIMPLE);
  Shape shape;
  for (const std::vector<cv::Point>& outline : outlines) {
    if (cv::contourArea(outline) < 0.01 * static_cast<double>(frame.total())) continue;
    std::vector<cv::Point> corners;
    cv::approxPolyDP(outline, corners, random.Uniform(1.5F, 5), /*closed=*/true);
    shape.emplace_back(corners.begin(), corners.end());
  }
  return shape;
}

Shape MakeShape(const cv::Mat& frame, Random& random) {
  const float choice = random.Uniform(0, 1);
  if (choice < 0.2F) return {BeyondJaggedLine(frame.size(), random)};
  if (choice < 0.42F) return Shards(frame.size(), random);
  Shape shape = choice < 0.72F ? LikeBrightness(frame, random) : Shape();
  if (!shape.empty()) return shape;
  shape.resize(random.Int(1, 3));
  for (Polygon& slab : shape) slab = Slab(frame.size(), 0.06F, 0.4F, random);
  return shape;
}

cv::Mat Draw(const Shape& shape, const cv::Matx33f& transform, cv::Size size) {
  constexpr int kFractionBits = 3;
  cv::Mat large = cv::Mat::zeros(size * kOversampling, CV_8U);
  for (const Polygon& polygon : shape) {
    std::vector<cv::Point> corners;
    for (const cv::Point2f corner : polygon) {
      const cv::Point3f moved = transform * corner * (kOversampling << kFractionBits);
      corners.emplace_back(cvRound(moved.x), cvRound(moved.y));
    }
    cv::fillPoly(large, corners, 255, cv::LINE_8, kFractionBits);
  }
  cv::Mat region;
  cv::resize(large, region, size, 0, 0, cv::INTER_AREA);
  return region;
}

}  // namespace

Layer MakeRegion(const Scene& scene, const Motion& motion, Random& random) {
  Shape shape = MakeShape(scene.frames.front(), random);
  const float jump = random.Chance(0.2F) ? Side(scene.size()) * random.Uniform(0.03F, 0.2F) : 0;
  const cv::Point2f parallax = RandomDirection(random) * random.Uniform(0, 1.2F);
  Layer region;
  for (const cv::Matx33f& camera : motion) {
    // Broken vertices leap about.
    const bool leap = jump > 0 && random.Chance(0.4F);
    for (Polygon& polygon : shape) {
      for (cv::Point2f& corner : polygon) {
        corner += parallax;
        if (leap && random.Chance(0.4F)) corner += RandomDirection(random) * jump;
      }
    }
    region.push_back(Draw(shape, camera, scene.size()));
  }
  return region;
}

cv::Mat MakeBands(cv::Size size, cv::Point2f direction, float width, Random& random) {
  const float reach = Side(size);
  const cv::Point2f center = cv::Point2f(cv::Size2f(size)) / 2;
  Shape bands;
  float at = -reach;
  while (at < reach) {
    const float thickness = width * random.LogUniform(0.3F, 3);
    const cv::Point2f start = center + Across(direction) * at;
    const cv::Point2f back = start - direction * reach * random.Uniform(0, 1.5F);
    const cv::Point2f ahead = start + direction * reach * random.Uniform(0, 1.5F);
    bands.push_back({back, ahead, ahead + Across(direction) * thickness * random.Uniform(0, 2),
                     back + Across(direction) * thickness * random.Uniform(0, 2)});
    at += thickness + width * random.LogUniform(0.3F, 3);
  }
  return Draw(bands, cv::Matx33f::eye(), size);
}

}  // namespace glitchwatch
