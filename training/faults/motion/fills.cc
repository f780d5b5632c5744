#include "training/faults/motion/fills.h"

#include <algorithm>
#include <cmath>
#include <numbers>

#include "opencv2/core.hpp"
#include "opencv2/imgproc.hpp"
#include "training/faults/motion/regions.h"

namespace glitchwatch {
namespace {

template <typename Make>
Layer EachFrame(const Scene& scene, Make make) {
  Layer layer;
  for (size_t t = 0; t < scene.frames.size(); ++t) layer.push_back(make(t));
  return layer;
}

cv::Scalar RandomColor(int channels, Random& random) {
  if (channels == 1 || random.Chance(0.3F)) return cv::Scalar::all(random.Uniform(20, 255));
  const auto level = [&] {
    return random.Chance(0.4F) ? 255.0 * random.Int(0, 1) : random.Uniform(0, 255);
  };
  return {level(), level(), level()};
}

cv::Mat Blurred(const cv::Mat& picture, int side) {
  cv::Mat blurred;
  cv::blur(picture, blurred, {side, side});
  cv::blur(blurred, blurred, {side, side});
  return blurred;
}

double MeanLevel(const cv::Mat& picture, const cv::Mat& where) {
  return cv::mean(ToGray(picture), where)[0] + 1;
}

// A texture on a plane seen in perspective. `texel` is the size of a texel in pixels.
Layer Project(const cv::Mat& texture, cv::Point2f texel, const Scene& scene, const Motion& motion,
              Random& random) {
  const cv::Size size = scene.size();
  const cv::Point2f slope =
      RandomDirection(random) * random.Uniform(0, 1.6F) / static_cast<float>(size.width);
  const float turn = random.Chance(0.5F)
                         ? random.Signed(std::numbers::pi_v<float>)
                         : static_cast<float>(random.Int(0, 1)) * std::numbers::pi_v<float> / 2;
  const cv::Matx33f to_texture =
      cv::Matx33f::diag({1 / texel.x, 1 / texel.y, 1}) * Similarity({}, turn, 1) *
      cv::Matx33f(1, 0, 0, 0, 1, 0, slope.x, slope.y, 1) * Translation(-RandomPoint(size, random));
  const cv::Matx33f from_large = Similarity({}, 0, 1.F / kOversampling);
  return EachFrame(scene, [&](size_t t) {
    cv::Mat picture;
    cv::warpPerspective(texture, picture, to_texture * motion[t].inv() * from_large,
                        size * kOversampling, cv::INTER_NEAREST | cv::WARP_INVERSE_MAP,
                        cv::BORDER_WRAP);
    cv::resize(picture, picture, size, 0, 0, cv::INTER_AREA);
    return picture;
  });
}

// Multiplies a surface by the scene's own light, so that mid-gray ends up as bright as `level`.
Layer Lit(Layer surface, const Scene& scene, const Layer& region, double level, bool tinted,
          Random& random) {
  const int softness = 2 * random.Int(2, 7) + 1;
  const double scale = level / (128 * MeanLevel(scene.frames.front(), region.front()));
  for (size_t t = 0; t < surface.size(); ++t) {
    cv::Mat light = Blurred(tinted ? scene.frames[t] : ToGray(scene.frames[t]), softness);
    if (light.channels() != surface[t].channels()) cv::cvtColor(light, light, cv::COLOR_GRAY2RGB);
    cv::multiply(surface[t], light, surface[t], scale);
  }
  return surface;
}

Layer Flat(const Scene& scene, const Layer& region, Random& random) {
  const int type = scene.frames.front().type();
  const bool lit = random.Chance(0.35F);
  const cv::Scalar tone =
      lit ? RandomColor(CV_MAT_CN(type), random) : RandomTone(CV_MAT_CN(type), random);
  Layer flat = EachFrame(scene, [&](size_t) { return cv::Mat(scene.size(), type, tone); });
  return lit ? Lit(flat, scene, region, random.Uniform(40, 128), /*tinted=*/false, random) : flat;
}

Layer Pattern(const Scene& scene, const Motion& motion, const Layer& region, Random& random) {
  const int type = scene.frames.front().type();
  cv::Mat texture(32, 32, type);
  cv::Point2f texel;
  if (random.Chance(0.45F)) {
    texture.setTo(RandomColor(CV_MAT_CN(type), random));
    const cv::Scalar other = RandomTone(CV_MAT_CN(type), random);
    for (int y = 0; y < texture.rows; ++y) {
      for (int x = y % 2; x < texture.cols; x += 2) texture(cv::Rect(x, y, 1, 1)).setTo(other);
    }
    texel.x = random.LogUniform(2, 24);
    texel.y = texel.x * random.LogUniform(0.5F, 2);
  } else {
    const float contrast = random.Uniform(50, 128);
    cv::RNG(random.Bits())
        .fill(texture, cv::RNG::UNIFORM, cv::Scalar::all(128 - contrast),
              cv::Scalar::all(128 + contrast));
    texel.x = random.LogUniform(0.6F, 7);
    texel.y = texel.x * random.LogUniform(1, 6);
  }
  Layer pattern = Project(texture, texel, scene, motion, random);
  if (random.Chance(0.2F)) return pattern;
  return Lit(pattern, scene, region, random.LogUniform(30, 150), /*tinted=*/false, random);
}

// One row of some real texture, drawn out into streaks.
Layer Smear(const Scene& scene, const Motion& motion, const Layer& region, Random& random) {
  const cv::Mat source = ToGray(scene.elsewhere.front());
  cv::Mat row;
  source.row(random.Int(0, source.rows - 1)).convertTo(row, CV_32F, 1, 8);
  const cv::Mat detail = cv::min(cv::max(row / Blurred(row, 9) - 1, -0.3), 0.3);
  cv::Mat texture;
  detail.convertTo(texture, CV_8U, 128 * random.LogUniform(0.7F, 3), 128);
  if (scene.frames.front().channels() == 3) cv::cvtColor(texture, texture, cv::COLOR_GRAY2RGB);
  const double level =
      MeanLevel(scene.frames.front(), region.front()) * random.LogUniform(0.7F, 1.4F);
  return Lit(Project(texture, {random.LogUniform(0.7F, 4), 1}, scene, motion, random), scene,
             region, level, /*tinted=*/true, random);
}

// Another place, shifted by whole pixels so that it stays sharp. It moves as it did, or with this
// scene's camera.
Layer Paste(const Scene& scene, const Motion& motion, const Layer& region, Random& random) {
  const cv::Point offset =
      (RandomPoint(scene.size(), random) - RandomPoint(scene.size(), random)) * 0.4;
  const bool with_camera = random.Chance(0.6F);
  const cv::Matx33f place = with_camera && random.Chance(0.5F)
                                ? Similarity(RandomPoint(scene.size(), random), random.Signed(1.5F),
                                             random.Uniform(0.7F, 1.1F))
                                : Translation(offset);
  Layer paste = EachFrame(scene, [&](size_t t) {
    return with_camera ? Moved(scene.elsewhere.front(), motion[t] * place)
                       : Moved(scene.elsewhere[t], place);
  });
  if (random.Chance(0.5F)) {
    const double match =
        MeanLevel(scene.frames.front(), region.front()) / MeanLevel(paste.front(), region.front());
    const double gain = std::clamp(match * random.LogUniform(0.6F, 1.6F), 0.4, 2.5);
    for (cv::Mat& picture : paste) picture *= gain;
  }
  return paste;
}

// Nothing is drawn, so whatever was there stays, and moving edges leave trails.
Layer Stale(const Scene& scene, const Layer& region, Random& random) {
  cv::Mat screen = (random.Chance(0.5F) ? scene.elsewhere : scene.earlier).front().clone();
  const cv::Point2f speed = RandomDirection(random) * random.LogUniform(1, 6);
  const cv::Mat drawn = region.front() < 128;
  for (int age = random.Int(0, 8); age > 0; --age) {
    const cv::Point shift = speed * age;
    const cv::Rect whole({}, scene.size());
    const cv::Rect to = (whole + shift) & whole;
    if (!to.empty()) scene.earlier.back()(to - shift).copyTo(screen(to), drawn(to - shift));
  }
  return EachFrame(scene, [&](size_t t) {
    const cv::Mat left = screen;
    screen = Blend(scene.frames[t], left, region[t]);
    return left;
  });
}

// Two surfaces in one plane, under the same light.
Layer Flicker(const Scene& scene, const Motion& motion, const Layer& region, Random& random) {
  Layer rival = Paste(scene, motion, region, random);
  for (cv::Mat& picture : rival)
    cv::divide(picture, Blurred(picture, 5) + cv::Scalar::all(1), picture, 128);
  const double level = MeanLevel(scene.frames.front(), region.front()) * random.LogUniform(0.5F, 2);
  rival = Lit(rival, scene, region, level, /*tinted=*/true, random);
  const cv::Point2f direction = RandomDirection(random);
  const float width = random.LogUniform(1, 20);
  return EachFrame(scene, [&](size_t t) {
    const cv::Point2f now = random.Chance(0.5F) ? direction : RandomDirection(random);
    return Blend(scene.frames[t], rival[t], MakeBands(scene.size(), now, width, random));
  });
}

// The scene's own picture, out of place. It may leave a gap where it was.
Layer Warp(const Scene& scene, const Layer& region, Random& random) {
  const auto displacement = [&] {
    cv::Matx33f transform = Translation(RandomDirection(random) * random.LogUniform(4, 25));
    if (random.Chance(0.5F)) {
      const cv::Point2f pivot = RandomPoint(scene.size(), random);
      const cv::Matx33f shear = {1 + random.Signed(0.5F),
                                 random.Signed(0.8F),
                                 0,
                                 random.Signed(0.8F),
                                 1 + random.Signed(0.5F),
                                 0,
                                 0,
                                 0,
                                 1};
      transform = transform * Translation(pivot) * shear * Translation(-pivot);
    }
    return transform;
  };
  const bool restless = random.Chance(0.4F);
  const bool gap = random.Chance(0.4F);
  const cv::Mat hole(scene.size(), scene.frames.front().type(),
                     RandomTone(scene.frames.front().channels(), random));
  cv::Matx33f transform = displacement();
  return EachFrame(scene, [&](size_t t) {
    if (restless && random.Chance(0.4F)) transform = displacement();
    const cv::Mat moved = Moved(scene.frames[t], transform);
    return gap ? Blend(hole, moved, Moved(region[t], transform)) : moved;
  });
}

Layer Lighting(const Scene& scene, Random& random) {
  const auto gain = [&] {
    return random.Chance(0.5F) ? random.LogUniform(0.1F, 0.55F) : random.LogUniform(1.8F, 5);
  };
  const bool tint = scene.frames.front().channels() == 3 && random.Chance(0.5F);
  const cv::Scalar gains = tint ? cv::Scalar{gain(), gain(), gain()} : cv::Scalar::all(gain());
  return EachFrame(scene, [&](size_t t) {
    cv::Mat picture;
    cv::multiply(scene.frames[t], gains, picture);
    return picture;
  });
}

}  // namespace

cv::Scalar RandomTone(int channels, Random& random) {
  return random.Chance(0.45F) ? cv::Scalar::all(0)
                              : RandomColor(channels, random) * random.Uniform(0.3F, 1);
}

Layer MakeFill(Family family, const Scene& scene, const Motion& motion, const Layer& region,
               Random& random) {
  switch (family) {
    case Family::kPattern:
      return Pattern(scene, motion, region, random);
    case Family::kSmear:
      return Smear(scene, motion, region, random);
    case Family::kPaste:
      return Paste(scene, motion, region, random);
    case Family::kStale:
      return Stale(scene, region, random);
    case Family::kFlicker:
      return Flicker(scene, motion, region, random);
    case Family::kWarp:
      return Warp(scene, region, random);
    case Family::kLighting:
      return Lighting(scene, random);
    default:
      return Flat(scene, region, random);
  }
}

}  // namespace glitchwatch
