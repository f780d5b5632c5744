#ifndef GLITCHWATCH_MODELS_NETWORKS_ARCHITECTURE_H_
#define GLITCHWATCH_MODELS_NETWORKS_ARCHITECTURE_H_

#include <cstdint>
#include <optional>
#include <string_view>

#include "absl/status/status.h"
#include "frame/image.h"
#include "models/networks/description.h"

namespace glitchwatch {

// What a model's layers are fed, and how their results become a score. Which one `train` picks is
// the business of training/presets.h.
enum class Architecture : uint8_t { kV1, kPaper };

struct ArchitectureInfo {
  Architecture architecture;
  std::string_view name;  // Stored in model files, so it never changes meaning.
  LayerList (*usual_layers)(int channels);
  absl::Status (*check_layers)(const LayerList& layers, Size size, int channels);
  int smoothing;      // The most frames that a signal looks at, the newest included.
  int frames_before;  // How many earlier frames its encoder sees beside each frame.
  // It has a head that learns from made-up faults. Otherwise it only rebuilds what it is shown.
  bool judges_faults;
  // It trains as its authors did: for a number of epochs, with Adam, and however slowly.
  bool trains_as_published;
};

const ArchitectureInfo& InfoOf(Architecture architecture);
std::optional<Architecture> ParseArchitecture(std::string_view name);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_NETWORKS_ARCHITECTURE_H_
