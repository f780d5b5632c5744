#ifndef GLITCHWATCH_MODELS_NETWORKS_EXAMPLE_H_
#define GLITCHWATCH_MODELS_NETWORKS_EXAMPLE_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "frame/image.h"
#include "models/appearance/appearance.h"
#include "models/networks/family.h"

namespace glitchwatch {

// What a fault did to a pixel. A touched pixel is inside the fault but looks much as it did.
enum class Mark : uint8_t { kClean, kTouched, kChanged };

// One window to learn from. Each vector has one image for each frame.
struct Example {
  Image previous;  // The frame shown before the window.
  std::vector<Image> shown;
  std::vector<Image> clean;  // What `shown` would be with no fault. If empty, nothing is rebuilt.
  std::vector<Image> marks;  // One channel of Mark.
  Family family = Family::kFlat;
  std::optional<int64_t> moment;  // Its number in the footage, if it is shown as it was.
};

// One picture for the colour network to learn from. Each vector has a value for each patch.
struct ColourExample {
  Image picture;
  std::vector<Mark> marks;
  AssetFault fault = AssetFault::kFlat;
  std::vector<Feature> features;  // The teacher's, if it has seen this picture. Zeros where not.
  std::optional<int64_t> moment;  // As an Example's.
};

// How likely a network thought a fault in one clean moment.
struct FalseAlarm {
  int64_t moment = 0;
  float chance = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_NETWORKS_EXAMPLE_H_
