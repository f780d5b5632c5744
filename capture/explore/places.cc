#include "capture/explore/places.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "frame/shrink.h"

namespace glitchwatch {
namespace {

constexpr Size kPlacePictureSize = {80, 60};
// Pictures that are less unlike than this, which is about 1 less their correlation, are one scene.
constexpr float kUnlikenessOfScenes = 0.1F;
// Past this, as after hours of play, a picture is taken for the most like scene. Each takes 16 kB.
constexpr size_t kMostScenes = 30'000;
constexpr int kLeastPixelChange = 12;
// If more spots than this share change at once, it is not one thing that has moved.
constexpr float kMostSpotsInMotion = 0.4F;

bool PixelDiffers(const Image& a, const Image& b, size_t pixel) {
  for (size_t i = 3 * pixel; i < 3 * pixel + 3; ++i) {
    if (std::abs(a.pixels[i] - b.pixels[i]) > kLeastPixelChange) return true;
  }
  return false;
}

}  // namespace

Places::Outline Places::OutlineOf(const Image& picture) {
  const Image cells = Shrink(picture.View(), kOutlineSize, 3);
  Outline outline;
  std::array<float, 3> means = {};
  for (size_t i = 0; i < cells.pixels.size(); ++i) {
    outline.levels[i] = std::sqrt(static_cast<float>(cells.pixels[i]) + 4);
    means[i % 3] += outline.levels[i] / static_cast<float>(kOutlineSize.Area());
  }
  for (size_t i = 0; i < cells.pixels.size(); ++i)
    outline.spread += (outline.levels[i] - means[i % 3]) * (outline.levels[i] - means[i % 3]);
  return outline;
}

float Places::Unlikeness(const Outline& a, const Outline& b) {
  constexpr float kFlatSpread =
      0.25F;  // For each level. Keeps flat pictures from being all unlike.
  const float apart =
      std::transform_reduce(a.levels.begin(), a.levels.end(), b.levels.begin(), 0.0F, std::plus(),
                            [](float p, float q) { return (p - q) * (p - q); });
  return apart / (a.spread + b.spread + kFlatSpread * static_cast<float>(a.levels.size()));
}

int Places::FindScene(const Image& picture) {
  const Outline outline = OutlineOf(picture);
  int nearest = -1;
  float least = scenes_.size() < kMostScenes ? kUnlikenessOfScenes : HUGE_VALF;
  for (int i = 0; i < std::ssize(scenes_); ++i) {
    if (const float unlikeness = Unlikeness(outline, scenes_[i].outline); unlikeness < least) {
      least = unlikeness;
      nearest = i;
    }
  }
  if (nearest >= 0) return nearest;
  scenes_.push_back({outline, picture});
  return static_cast<int>(scenes_.size()) - 1;
}

// What is always moving in a scene, such as water, counts for ever less.
int Places::FindSpot(Scene& scene, const Image& picture) const {
  std::array<int, size_t{kSpots.width} * kSpots.height> changed = {};
  auto appeared = changed;
  for (int y = 0, pixel = 0; y < picture.size.height; ++y) {
    for (int x = 0; x < picture.size.width; ++x, ++pixel) {
      if (!PixelDiffers(picture, last_.picture, pixel)) continue;
      const int spot = y * kSpots.height / picture.size.height * kSpots.width +
                       x * kSpots.width / picture.size.width;
      changed[spot] = 1;
      appeared[spot] += PixelDiffers(picture, scene.first, pixel) ? 1 : 0;
    }
  }
  if (static_cast<float>(std::ranges::count(changed, 1)) >
      kMostSpotsInMotion * static_cast<float>(changed.size()))
    return kNoSpot;
  ++scene.looks;
  int best = last_.spot;
  float most = -1;
  for (int spot = 0; spot < std::ssize(changed); ++spot) {
    if (changed[spot] == 0) continue;
    constexpr int kLooksToKnow = 4;
    const int changes = ++scene.changes[spot];
    const float weight = static_cast<float>(appeared[spot]) / static_cast<float>(changes);
    if (weight <= most || 2 * changes > scene.looks + kLooksToKnow) continue;
    most = weight;
    best = appeared[spot] > 0 ? spot : kNoSpot;  // With nothing there, it is as it was at first.
  }
  return best;
}

PlaceSeen Places::Look(const StepPictures& pictures) {
  const Image& screen = pictures.screen;
  PlaceSeen seen = {.picture = Shrink(screen.View(), kPlacePictureSize, 3)};
  const size_t scenes_before = scenes_.size();
  seen.scene = FindScene(seen.picture);
  seen.new_scene = scenes_.size() > scenes_before;
  int spot = kNoSpot;
  if (last_.scene >= 0) {
    seen.changed = screen != last_.screen;
    seen.motion = MeasureMotion(pictures.just_before, screen);
    if (seen.scene == last_.scene && !seen.motion.of_camera)
      spot = FindSpot(scenes_[seen.scene], seen.picture);
    // A figure that jumps from square to square has no flow.
    if (spot != kNoSpot && last_.spot != kNoSpot && seen.motion.right == 0 &&
        seen.motion.down == 0) {
      const int right = spot % kSpots.width - last_.spot % kSpots.width;
      const int down = spot / kSpots.width - last_.spot / kSpots.width;
      seen.motion.right = static_cast<float>(right) / kSpots.width;
      seen.motion.down = static_cast<float>(down) / kSpots.width;
    }
  }
  const auto [place, is_new] = places_.emplace(std::pair(seen.scene, spot), places_.size());
  seen.place = place->second;
  seen.new_place = is_new;
  last_ = {screen, seen.picture, seen.scene, spot};
  return seen;
}

}  // namespace glitchwatch
