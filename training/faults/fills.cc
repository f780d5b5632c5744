#include "training/faults/fills.h"

#include <algorithm>
#include <cmath>
#include <numbers>
#include <vector>

#include "opencv2/core.hpp"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

// One frame that a fault is drawn into, in RGB.
struct Canvas {
  cv::Mat picture;
  cv::Mat elsewhere;
  cv::Mat region;
  cv::Matx33f camera;  // What is laid on the first frame moves by this.
};

// A texture laid over a picture of this size, flat or in perspective. `texel` is in pixels.
cv::Mat Laid(const cv::Mat& texture, float texel, cv::Size size, Random& random) {
  const float turn = random.Chance(0.5F) ? random.Signed(std::numbers::pi_v<float>) : 0;
  const float tilt = random.Chance(0.5F) ? 0.8F / static_cast<float>(size.width + size.height) : 0;
  const cv::Matx33f slope = {1, 0, 0, 0, 1, 0, random.Signed(tilt), random.Signed(tilt), 1};
  cv::Mat laid;
  cv::warpPerspective(
      texture, laid,
      Similarity({}, turn, 1 / texel) * slope * Translation(-RandomPoint(size, random)), size,
      cv::INTER_NEAREST | cv::WARP_INVERSE_MAP, cv::BORDER_WRAP);
  cv::GaussianBlur(laid, laid, {3, 3}, 0.5);
  return laid;
}

// Each channel times a factor between 1 / `most` and `most`.
cv::Mat Tinted(const cv::Mat& picture, float most, Random& random) {
  const auto gain = [&] { return random.LogUniform(1 / most, most); };
  cv::Mat tinted;
  cv::transform(picture, tinted, cv::Matx33f::diag(cv::Vec3f{gain(), gain(), gain()}));
  return tinted;
}

cv::Mat Swizzled(const cv::Mat& picture, Random& random) {
  std::vector<int> order = {0, 1, 2};
  while (std::ranges::is_sorted(order)) random.Shuffle(order);
  cv::Mat swizzled(picture.size(), picture.type());
  cv::mixChannels(picture, swizzled, {order[0], 0, order[1], 1, order[2], 2});
  return swizzled;
}

cv::Mat Shifted(const cv::Mat& picture, Random& random) {
  const cv::Point corner = RandomPoint(picture.size(), random);
  return cv::repeat(picture, 2, 2)(cv::Rect(corner, picture.size()));
}

// Larger by `times`, and along one line by up to `stretch` times more or less.
cv::Mat Stretched(const cv::Mat& picture, float times, float stretch, Random& random) {
  const float line = random.Signed(std::numbers::pi_v<float>);
  const float turn = random.Chance(0.3F) ? random.Signed(1) : 0;
  const cv::Point2f pivot = RandomPoint(picture.size(), random);
  const cv::Point2f shift = RandomDirection(random) * 10;
  return Moved(picture, Translation(pivot + shift) * Similarity({}, line + turn, times) *
                            cv::Matx33f::diag({random.LogUniform(1 / stretch, stretch), 1, 1}) *
                            Similarity({}, -line, 1) * Translation(-pivot));
}

// With no detail finer than a few times `side`.
cv::Mat Coarse(const cv::Mat& picture, int side) {
  cv::Mat coarse;
  cv::resize(picture, coarse, picture.size() / side, 0, 0, cv::INTER_AREA);
  cv::blur(coarse, coarse, {3, 3});
  cv::resize(coarse, coarse, picture.size());
  return coarse;
}

// As a 3D game lights whatever it draws. It is often about as bright as what it replaces.
cv::Mat Shaded(const cv::Mat& surface, const Canvas& canvas, Random& random) {
  cv::Mat light = Coarse(ToGray(canvas.picture), 4);
  const double gain = random.Chance(0.6F)
                          ? random.LogUniform(0.6F, 2) / (cv::mean(ToGray(surface))[0] + 4)
                          : 1 / (cv::mean(light, canvas.region)[0] + 4);
  cv::multiply(surface, ToRgb(light), light, gain);
  return light;
}

cv::Mat Placeholder(AssetFault fault, cv::Size size, Random& random) {
  if (fault == AssetFault::kFlat) return {size, CV_8UC3, AnyColour(random)};
  if (fault == AssetFault::kChecks) {
    cv::Mat checks(2, 2, CV_8UC3, AnyColour(random));
    checks.diag().setTo(AnyColour(random));
    return Laid(checks, random.LogUniform(2, 24), size, random);
  }
  // From fine grain to memory that was never a texture.
  cv::Mat noise(32, 32, random.Chance(0.6F) ? CV_8UC3 : CV_8U);
  cv::RNG(random.Bits())
      .fill(noise, cv::RNG::NORMAL, cv::Scalar::all(128), cv::Scalar::all(random.Uniform(15, 110)));
  noise = ToRgb(noise) + (AnyColour(random) * 0.5 - cv::Scalar::all(64));
  cv::resize(noise, noise, {}, random.Int(1, 3), 1, cv::INTER_NEAREST);
  return Laid(noise, random.LogUniform(1, 12), size, random);
}

// Like rock, wood or moss.
cv::Mat FractalTexture(Random& random) {
  constexpr int kSide = 64;
  cv::Mat sum = cv::Mat::zeros(kSide, kSide, CV_32F);
  for (int side = 4; side <= kSide; side *= 2) {
    cv::Mat octave(random.Chance(0.3F) ? side / 4 : side, side, CV_32F);
    cv::RNG(random.Bits()).fill(octave, cv::RNG::NORMAL, 0, random.Uniform(0.05F, 1));
    cv::resize(octave, octave, sum.size());
    sum += octave;
  }
  cv::exp(sum * (random.LogUniform(0.08F, 0.4F) * kSide / cv::norm(sum)), sum);
  sum.convertTo(sum, CV_8U, random.LogUniform(40, 160));
  return Tinted(ToRgb(sum), 1.4F, random);
}

// A square of the game, mirrored so that it repeats without a seam.
cv::Mat BorrowedTexture(const cv::Mat& picture, Random& random) {
  const int side =
      std::min({static_cast<int>(random.LogUniform(20, 64)), picture.rows, picture.cols});
  const cv::Point corner = {random.Int(0, picture.cols - side), random.Int(0, picture.rows - side)};
  cv::Mat texture;
  cv::copyMakeBorder(picture({corner, cv::Size(side, side)}), texture, 0, side, 0, side,
                     cv::BORDER_REFLECT | cv::BORDER_ISOLATED);
  return random.Chance(0.5F) ? Tinted(texture, 1.65F, random) : texture;
}

cv::Mat Retextured(const Canvas& canvas, Random& random) {
  cv::Mat texture =
      random.Chance(0.6F) ? BorrowedTexture(canvas.elsewhere, random) : FractalTexture(random);
  const float across = random.LogUniform(0.8F, 3);
  cv::resize(texture, texture, {}, across, across * random.LogUniform(0.5F, 1.3F));
  return Shaded(Moved(Laid(texture, 1, canvas.picture.size(), random), canvas.camera), canvas,
                random);
}

// The same colours and light, with detail of another size, or drawn out into streaks.
cv::Mat Rescaled(const cv::Mat& picture, Random& random) {
  const bool larger = random.Chance(0.7F);
  const float times = larger ? random.LogUniform(2, 5) : random.LogUniform(0.3F, 0.5F);
  cv::Mat detail = Stretched(picture, times, larger ? 8 : 1, random);
  cv::divide(detail, Coarse(detail, 8) + cv::Scalar::all(1), detail, 128);
  cv::multiply(detail, Coarse(picture, 4), detail, 1.0 / 128);
  return detail;
}

// Dark parts are lifted to the mean, as when shadows or light maps are lost.
cv::Mat Unshadowed(const cv::Mat& picture) {
  cv::Mat light = Coarse(ToGray(picture), 4) + 10;
  const double mean = cv::mean(light)[0];
  cv::divide(picture, ToRgb(cv::min(light, mean)), light, mean);
  return light;
}

// In a band about the horizon.
cv::Mat Fogged(const cv::Mat& picture, Random& random) {
  cv::Mat depth = cv::Mat::zeros(picture.size(), CV_8U);
  const float horizon = random.Uniform(0.2F, 0.6F);
  const float thinning = random.Uniform(1, 4) / static_cast<float>(picture.rows);
  const float thickest = random.Uniform(75, 200);
  for (int y = 0; y < picture.rows; ++y) {
    const float away = std::abs(static_cast<float>(y) - horizon * static_cast<float>(picture.rows));
    depth.row(y).setTo(thickest * std::max(0.F, 1 - away * thinning));
  }
  const cv::Mat fog(picture.size(), picture.type(), cv::Scalar::all(random.Uniform(0, 255)));
  return Blend(picture, Tinted(fog, 1.25F, random), depth);
}

cv::Mat Fill(AssetFault fault, const Canvas& canvas, Random& random) {
  const cv::Mat& picture = canvas.picture;
  const auto other_place = [&] { return Moved(Shifted(canvas.elsewhere, random), canvas.camera); };
  cv::Mat fill;
  switch (fault) {
    case AssetFault::kTint:
      if (random.Chance(0.4F)) return Swizzled(picture, random);
      if (random.Chance(0.6F)) return Tinted(picture, 2.7F, random);
      return picture *
             (random.Chance(0.5F) ? random.LogUniform(1.8F, 3.5F) : random.LogUniform(0.25F, 0.5F));
    case AssetFault::kBlur: {
      const int side = random.Int(4, 12);
      cv::blur(picture, fill, {side, side});
      cv::blur(fill, fill, {side, side});
      return fill;
    }
    case AssetFault::kScale:
      return Rescaled(picture, random);
    case AssetFault::kMisplaced:
      return random.Chance(0.6F) ? other_place() : Shifted(picture, random);
    case AssetFault::kForeign:
      if (random.Chance(0.25F)) return Swizzled(other_place(), random);
      [[fallthrough]];
    case AssetFault::kStripes:
      return Retextured(canvas, random);
    case AssetFault::kWarp:
      return Stretched(picture, random.LogUniform(0.7F, 3), 4, random);
    case AssetFault::kBlend: {
      const bool added = random.Chance(0.5F);
      const double share = added ? 1 : random.Uniform(0.4F, 0.8F);
      cv::addWeighted(picture, added ? 1 : 1 - share, other_place(), share, 0, fill);
      return fill;
    }
    default:
      fill = Moved(Placeholder(fault, picture.size(), random), canvas.camera);
      return random.Chance(0.3F) ? Shaded(fill, canvas, random) : fill;
  }
}

}  // namespace

Layer MakeFill(AssetFault fault, const Scene& scene, const Motion& motion, const Layer& region,
               Random& random) {
  // Each frame draws the same numbers, and so the same fault, unless its vertices leap about.
  const bool restless = fault == AssetFault::kWarp && random.Chance(0.4F);
  uint64_t seed = random.Bits();
  const cv::Mat elsewhere = ToRgb(scene.elsewhere);
  Layer fill;
  for (size_t t = 0; t < motion.size(); ++t) {
    if (restless && random.Chance(0.4F)) seed = random.Bits();
    Random same(seed);
    const cv::Mat rgb =
        Fill(fault, {ToRgb(scene.frames[t]), elsewhere, region[t], motion[t]}, same);
    fill.push_back(scene.frames[t].channels() == 1 ? ToGray(rgb) : rgb);
  }
  return fill;
}

cv::Scalar AnyColour(Random& random) {
  if (random.Chance(0.45F))
    return cv::Scalar::all(random.Chance(0.6F) ? 0 : random.Uniform(0, 255));
  const auto level = [&] {
    return random.Chance(0.4F) ? 255.0 * random.Int(0, 1) : random.Uniform(0, 255);
  };
  return {level(), level(), level()};
}

cv::Mat SceneryBeside(const cv::Mat& picture, const cv::Rect& box) {
  const int edge = box.y + box.br().y < picture.rows ? box.br().y : box.y;
  return Moved(picture, {1, 0, 0, 0, -1, 2 * static_cast<float>(edge), 0, 0, 1});
}

cv::Mat Relit(const cv::Mat& picture, Random& random) {
  switch (random.Int(0, 4)) {
    case 0:
      return Tinted(picture, 1.65F, random);
    case 1:
      return picture * std::pow(random.LogUniform(1.65F, 2.7F), random.Chance(0.5F) ? 1 : -1);
    case 2:
      return Unshadowed(picture);
    case 3:
      return Fogged(picture, random);
    default: {
      const double saturation =
          random.Chance(0.6F) ? random.Uniform(0, 0.3F) : random.Uniform(2, 3);
      cv::Mat shown;
      cv::addWeighted(picture, saturation, ToRgb(ToGray(picture)), 1 - saturation, 0, shown);
      return shown;
    }
  }
}

}  // namespace glitchwatch
