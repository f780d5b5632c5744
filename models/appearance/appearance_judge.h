#ifndef GLITCHWATCH_MODELS_APPEARANCE_APPEARANCE_JUDGE_H_
#define GLITCHWATCH_MODELS_APPEARANCE_APPEARANCE_JUDGE_H_

#include <span>
#include <vector>

#include "models/appearance/colour_network.h"
#include "models/appearance/departure_gauge.h"
#include "models/appearance/view_memory.h"

namespace glitchwatch {

// Turns what the colour network made of a picture into its score. Thread-safe.
class AppearanceJudge {
 public:
  // `appearance` must outlive it and its scores. Patches under a mask do not count.
  AppearanceJudge(const Appearance& appearance, std::span<const Region> masks);

  AppearanceScore Judge(const PatchReading& reading, const ViewMemory::Match& match) const;

 private:
  void JudgeFaults(const PatchReading& reading, AppearanceScore& score) const;
  void JudgeNovelty(const PatchReading& reading, std::span<const float> distances,
                    AppearanceScore& score) const;

  const Appearance& appearance_;
  const std::vector<uint8_t> ignored_;
  std::optional<DepartureGauge> gauge_;
};

// 1 for each patch that lies in a mask or just beside one.
std::vector<uint8_t> IgnoredPatches(Size patches, std::span<const Region> masks);

// A bit for each of the landmarks that a picture's patches show.
struct LandmarkBits {
  uint8_t anywhere = 0;
  uint8_t in_place = 0;  // Where it usually is.
};
LandmarkBits LandmarksShown(const Appearance& appearance, std::span<const Feature> features);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_APPEARANCE_JUDGE_H_
