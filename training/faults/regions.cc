#include "training/faults/regions.h"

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

// Shapes are drawn this much larger and then shrunk, so that their edges are as soft as real ones.
constexpr int kOversampling = 2;

cv::Point2f Across(cv::Point2f direction) { return {-direction.y, direction.x}; }

// The edges of built things are mostly upright or level.
cv::Point2f EdgeDirection(Random& random) {
  if (random.Chance(0.45F)) return RandomDirection(random);
  const float angle =
      static_cast<float>(random.Int(0, 3)) * std::numbers::pi_v<float> / 2 + random.Signed(0.12F);
  return {std::cos(angle), std::sin(angle)};
}

// A rectangle seen at an angle, or a triangle.
Polygon Slab(cv::Size size, Random& random) {
  const cv::Point2f center = RandomPoint(size, random);
  const float radius = Side(size) * random.LogUniform(0.04F, 0.4F);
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

Shape Surfaces(cv::Size size, Random& random) {
  if (random.Chance(0.3F)) return {BeyondJaggedLine(size, random)};
  Shape slabs(random.Int(1, 3));
  for (Polygon& slab : slabs) slab = Slab(size, random);
  return slabs;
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

Layer Followed(Shape shape, const Scene& scene, const Motion& motion, Random& random) {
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

// Ragged bands, in which one of two coincident surfaces wins.
cv::Mat Bands(cv::Size size, cv::Point2f direction, float width, Random& random) {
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

// Whatever has about the hue of one point, as one material would under any light. Where there is no
// hue to go by, it is what has about its brightness.
cv::Mat Material(const cv::Mat& picture, Random& random) {
  cv::Mat tones;
  cv::resize(ToRgb(picture), tones, picture.size() / 2, 0, 0, cv::INTER_AREA);
  cv::blur(tones, tones, {3, 3});
  tones.convertTo(tones, CV_32F, 1, 12);
  cv::log(tones, tones);
  const float light = random.Uniform(0.05F, 0.17F) * (picture.channels() == 1 ? 6.F : 1.F);
  cv::transform(tones, tones, cv::Matx33f(light, light, light, 1, -1, 0, -0.5F, -0.5F, 1));
  const int row = random.Int(0, tones.rows - 1);
  const cv::Scalar tone = tones.at<cv::Vec3f>(row, random.Int(0, tones.cols - 1));
  cv::absdiff(tones, tone, tones);
  cv::transform(tones, tones, cv::Matx13f(1, 1, 1));
  cv::Mat region = tones < random.LogUniform(0.15F, 0.55F);
  cv::medianBlur(region, region, 5);
  cv::resize(region, region, picture.size());
  return region;
}

// Some of the squares of a grid, within `region`.
cv::Mat Tiles(const cv::Mat& region, Random& random) {
  const auto side =
      static_cast<int>(std::ceil(Side(region.size()) * random.LogUniform(0.03F, 0.14F)));
  cv::Mat tiles;
  cv::resize(region, tiles, {region.cols / side + 1, region.rows / side + 1}, 0, 0, cv::INTER_AREA);
  const float share = random.Uniform(0.2F, 0.7F);
  for (uint8_t& tile : cv::Mat_<uint8_t>(tiles))
    tile = tile > 100 && random.Chance(share) ? 255 : 0;
  cv::resize(tiles, tiles, region.size(), 0, 0, cv::INTER_NEAREST);
  return tiles;
}

Layer Carried(const cv::Mat& first, const Motion& motion) {
  Layer region;
  for (const cv::Matx33f& camera : motion) region.push_back(Moved(first, camera));
  return region;
}

void Stripe(Layer& region, Random& random) {
  const cv::Point2f direction = EdgeDirection(random);
  const float width = Side(region.front().size()) * random.LogUniform(0.005F, 0.15F);
  for (cv::Mat& frame : region) {
    const cv::Point2f now = random.Chance(0.5F) ? direction : RandomDirection(random);
    frame = cv::min(frame, Bands(frame.size(), now, width, random));
  }
}

}  // namespace

Layer MakeRegion(AssetFault fault, const Scene& scene, const Motion& motion, Random& random) {
  using enum AssetFault;
  // Every texture at once.
  if ((fault <= kGrain || fault == kBlur) && random.Chance(0.08F))
    return Carried({scene.size(), CV_8U, cv::Scalar(255)}, motion);
  const bool of_geometry = fault == kFlat || fault == kMisplaced || fault == kWarp;
  if (of_geometry && random.Chance(0.3F))
    return Followed(Shards(scene.size(), random), scene, motion, random);
  const bool of_a_texture =
      fault == kTint || fault == kBlur || fault == kScale || fault == kForeign;
  Layer region = random.Chance(of_a_texture ? 0.75F : 0.45F)
                     ? Carried(Material(scene.frames.front(), random), motion)
                     : Followed(Surfaces(scene.size(), random), scene, motion, random);
  if (fault == kStripes) Stripe(region, random);
  return of_geometry && random.Chance(0.25F) ? Carried(Tiles(region.front(), random), motion)
                                             : region;
}

cv::Mat SoftBox(const cv::Rect& box, cv::Size size) {
  cv::Mat region = cv::Mat::zeros(size, CV_8U);
  cv::rectangle(region, box.tl(), box.br(), 255, cv::FILLED);
  cv::blur(region, region, {7, 7});
  return region;
}

}  // namespace glitchwatch
