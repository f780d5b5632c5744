#ifndef GLITCHWATCH_MODELS_NETWORKS_FAMILY_H_
#define GLITCHWATCH_MODELS_NETWORKS_FAMILY_H_

#include <cstdint>

namespace glitchwatch {

// The made-up faults that training shows the network. docs/method.md describes each.
enum class Family : uint8_t {
  kFlat,
  kPattern,
  kSmear,
  kPaste,
  kStale,
  kFlicker,
  kWarp,
  kLighting,  // In a region.
  kTear,
  kBlank,
  kExposure,  // On the whole frame.
};

inline constexpr int kFamilyCount = static_cast<int>(Family::kExposure) + 1;

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_NETWORKS_FAMILY_H_
