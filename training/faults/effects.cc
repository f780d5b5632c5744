#include "training/faults/effects.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "opencv2/core.hpp"
#include "opencv2/imgproc.hpp"
#include "training/faults/scene.h"

namespace glitchwatch::effects {

enum class Kind : uint8_t { kBurst, kSmoke, kSparks, kBeam, kLight };

constexpr int kPuffSide = 48;

// Fades from its middle to nothing at its edge, more or less raggedly.
cv::Mat Puff(float roughness, Random& random) {
  cv::Mat_<float> puff(kPuffSide, kPuffSide, 0.F);
  for (int side = 4; side <= kPuffSide; side *= 2) {
    cv::Mat octave(side, side, CV_32F);
    cv::RNG(random.Bits()).fill(octave, cv::RNG::NORMAL, 1, roughness);
    cv::resize(octave, octave, puff.size(), 0, 0, cv::INTER_CUBIC);
    puff += octave / 4;
  }
  for (int y = 0; y < kPuffSide; ++y) {
    for (int x = 0; x < kPuffSide; ++x) {
      const float out = std::hypot(2.F * static_cast<float>(x) / (kPuffSide - 1) - 1,
                                   2.F * static_cast<float>(y) / (kPuffSide - 1) - 1);
      const float inside = std::max(0.F, 1 - out * out);
      puff(y, x) = std::max(0.F, puff(y, x)) * inside * inside;
    }
  }
  return puff;
}

cv::Mat Placed(const cv::Mat& puff, cv::Point2f middle, float radius, cv::Size size) {
  const cv::Matx33f place = Translation(middle) * Similarity({}, 0, 2 * radius / kPuffSide) *
                            Translation(-cv::Point2f(kPuffSide, kPuffSide) / 2);
  cv::Mat placed;
  cv::warpAffine(puff, placed, place.get_minor<2, 3>(0, 0), size);
  return placed;
}

// `spread` holds each spark's place and its trail's end, in radii from the middle.
cv::Mat Sparks(std::span<const cv::Point2f> spread, cv::Point2f middle, float radius, int width,
               cv::Size size) {
  cv::Mat sparks = cv::Mat::zeros(size, CV_8U);
  for (const cv::Point2f spark : spread) {
    cv::line(sparks, middle + spark * radius, middle + spark * radius * 1.06F, 255, width,
             cv::LINE_AA);
  }
  sparks.convertTo(sparks, CV_32F, 1.0 / 255);
  cv::GaussianBlur(sparks, sparks, {3, 3}, 0.8);
  return sparks;
}

// Straight, or crooked anew in each frame as lightning is.
cv::Mat Beam(cv::Point2f from, cv::Point2f to, float crookedness, int width, cv::Size size,
             Random& random) {
  constexpr int kPieces = 10;
  std::vector<cv::Point> corners;
  for (int i = 0; i <= kPieces; ++i) {
    corners.emplace_back(from + (to - from) * i / kPieces +
                         RandomDirection(random) * random.Uniform(0, crookedness));
  }
  cv::Mat core = cv::Mat::zeros(size, CV_8U);
  cv::polylines(core, corners, /*isClosed=*/false, 255, width, cv::LINE_AA);
  core.convertTo(core, CV_32F, 1.0 / 255);
  cv::Mat halo;
  cv::blur(core, halo, {3 * width + 2, 3 * width + 2});
  return 0.5 * core + halo;
}

// Its strongest channel is 1.
cv::Scalar Hue(int channels, Random& random) {
  if (channels == 1) return random.Uniform(0.5F, 1);
  std::vector<float> levels = {1, random.Uniform(0.1F, 1), random.Uniform(0.05F, 0.5F)};
  if (random.Chance(0.2F)) levels[2] = levels[1];
  if (random.Chance(0.6F)) random.Shuffle(levels);  // The rest are the colours of fire.
  return {levels[0], levels[1], levels[2]};
}

void Lay(Kind kind, const cv::Mat& cover, const cv::Scalar& colour, cv::Mat& frame) {
  std::vector<cv::Mat> planes;
  cv::split(frame, planes);
  for (int i = 0; i < frame.channels(); ++i) {
    cv::Mat plane;
    planes[i].convertTo(plane, CV_32F);
    if (kind == Kind::kSmoke) {
      plane += (255 * colour[i] - plane).mul(cv::min(cover, 0.85));
    } else if (kind == Kind::kLight) {
      plane += plane.mul(cover, colour[i]);
    } else {
      cv::scaleAdd(cover, 255 * colour[i], plane, plane);
    }
    plane.convertTo(planes[i], CV_8U);
  }
  cv::merge(planes, frame);
}

}  // namespace glitchwatch::effects

namespace glitchwatch {

cv::Mat AddEffect(std::span<cv::Mat> frames, Random& random) {
  using enum effects::Kind;
  const cv::Size size = frames.front().size();
  const auto side = static_cast<float>(size.height);
  const auto kind = static_cast<effects::Kind>(random.Int(0, 4));
  cv::Scalar colour = effects::Hue(frames.front().channels(), random);
  if (kind == kSmoke) {
    colour = (random.Chance(0.5F) ? colour : cv::Scalar::all(1)) * random.Uniform(0.2F, 0.9F);
  }
  const cv::Mat puff = effects::Puff(kind == kLight ? 0 : random.Uniform(0, 1.6F), random);
  std::vector<cv::Point2f> spread(random.Int(6, 90));
  for (cv::Point2f& spark : spread) spark = RandomDirection(random) * random.Uniform(0, 1);
  const int width = std::max(1, static_cast<int>(side * random.LogUniform(0.004F, 0.02F)));
  const float crookedness = random.Chance(0.5F) ? 0 : side * random.Uniform(0, 0.04F);
  const cv::Point2f source = RandomPoint(size, random);

  cv::Point2f middle = RandomPoint(size, random);
  const cv::Point2f speed = RandomDirection(random) * side * random.Uniform(0, 0.05F);
  float radius = side * (kind == kLight ? random.Uniform(0.3F, 1) : random.LogUniform(0.08F, 0.8F));
  const float growth = random.Uniform(1, 1.12F);
  const float strength = random.LogUniform(0.4F, 1.6F);
  const float flicker = random.Uniform(0, 0.4F);
  const int last = static_cast<int>(frames.size()) - 1;
  cv::Mat cover;
  for (cv::Mat& frame : frames.subspan(random.Chance(0.5F) ? 0 : random.Int(0, last))) {
    if (kind == kSparks) {
      cover = effects::Sparks(spread, middle, radius, width, size);
    } else if (kind == kBeam) {
      cover = effects::Beam(source, middle, crookedness, width, size, random);
    } else {
      cover = effects::Placed(puff, middle, radius, size);
    }
    cover *= strength * (1 + random.Signed(flicker));
    effects::Lay(kind, cover, colour, frame);
    middle += speed;
    radius *= growth;
  }
  return kind == kLight ? cv::Mat(cv::Mat::zeros(size, CV_32F)) : cv::Mat(cv::min(cover, 1));
}

}  // namespace glitchwatch
