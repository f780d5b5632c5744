#include "detect/inspectors/fade.h"

#include <algorithm>
#include <array>
#include <utility>

#include "detect/inspectors/picture_facts.h"

namespace glitchwatch {
namespace {

constexpr double kBlackLevel = 20;
constexpr double kCutFromBlack = 100;
constexpr double kLongestFadeSeconds = 4;
// The ConvLSTM's window holds dark frames for about this long.
constexpr double kFadeSettlingSeconds = 0.4;
constexpr double kFadeStepSeconds = 0.11;  // Until it is black, it must go on darkening.

// The level that one pixel in a hundred is above. Turning to a dark wall leaves a HUD as it was.
double BrightLevel(const Image& picture) {
  std::array<uint32_t, 256> counts = {};
  const std::span<const uint8_t> pixels = picture.pixels;
  for (size_t i = 0; i < pixels.size(); i += 3) ++counts[pixels[i]];
  int level = 255;
  for (size_t above = counts[255]; level > 0 && above <= picture.pixels.size() / 300;)
    above += counts[--level];
  return level;
}

}  // namespace

void Fade::Add(const Image& picture, const Image* previous, double now) {
  frames = std::min(frames + 1, 2.0);
  FollowBrightness(picture, frames == 1 ? 0 : std::clamp(now - time, 0.0, 0.5));
  time = now;
  if (previous != nullptr && !IsBlank(picture)) FollowContrast(picture, *previous);
}

bool Fade::HidesThePicture() const { return left > 0 && seconds < kLongestFadeSeconds; }

bool Fade::OpenedByACut() const { return opened != 0 && level > kCutFromBlack; }

// Towards its end a fade loses much of its contrast at each step, however bright the scene.
void Fade::FollowContrast(const Image& picture, const Image& previous) {
  constexpr double kStep = 0.85;
  constexpr double kLongestStepSeconds = 0.15;  // Footage may show each frame twice.
  if (time - flattened_at > kLongestStepSeconds || IsBlank(previous)) flattening = 0;
  if (Contrast(picture) >= kStep * Contrast(previous)) return;
  ++flattening;
  flattened_at = time;
}

void Fade::FollowBrightness(const Image& picture, double elapsed) {
  const bool first = frames == 1;
  const double last = std::exchange(level, BrightLevel(picture));
  opened = opening;
  opening = (first || (opening != 0 && level == last)) && level < kBlackLevel ? 1 : 0;
  opened *= 1 - opening;
  const double drop = last - level;
  if (falling == 0 && left <= 0) before = first ? 255 : last;
  const bool gently = drop > 0.015 * before && drop < 0.4 * before;
  // Footage that shows each frame twice falls on every other.
  if (drop != 0 || level == before) falling = gently && !first ? falling + 1 : 0;
  // A sudden drop is no part of a fade, and only one that has reached black can rise again.
  if (drop >= 0.4 * before && drop > kBlackLevel) left = 0;
  if (left <= 0 || drop > 2 || level >= 0.7 * before) rising = 0;
  if (level < kBlackLevel) rising = 1;

  const bool far =
      (falling >= 3 && level < 0.45 * before) || (falling >= 5 && level < 0.75 * before);
  const bool begins = first ? level < kBlackLevel : gently && far;
  const bool goes_on = left > 0 && rising != 0 && (level < kBlackLevel || drop < 0);
  const double settling = rising != 0 ? kFadeSettlingSeconds : kFadeStepSeconds;
  left = begins || goes_on ? settling : left - elapsed;
  seconds = left > 0 ? seconds + elapsed : 0;
  if (left < 0) left = 0;
}

}  // namespace glitchwatch
