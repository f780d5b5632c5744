#include "models/networks/architecture.h"

#include <algorithm>
#include <array>

#include "models/networks/paper/paper_description.h"
#include "models/networks/v1/v1_description.h"

namespace glitchwatch {
namespace {

template <auto kSplit>
absl::Status CheckBySplitting(const LayerList& layers, Size size, int channels) {
  return kSplit(layers, size, channels).status();
}

constexpr std::array kArchitectures = {
    ArchitectureInfo{.architecture = Architecture::kV1,
                     .name = "v1",
                     .usual_layers = [](int) { return V1Description(); },
                     .check_layers = CheckBySplitting<SplitV1>,
                     .smoothing = 6,
                     .frames_before = 1,
                     .judges_faults = true,
                     .trains_as_published = false},
    ArchitectureInfo{.architecture = Architecture::kPaper,
                     .name = "paper",
                     .usual_layers = PaperDescription,
                     .check_layers = CheckBySplitting<SplitPaper>,
                     .smoothing = 1,
                     .frames_before = 0,
                     .judges_faults = false,
                     .trains_as_published = true},
};

}  // namespace

const ArchitectureInfo& InfoOf(Architecture architecture) {
  return *std::ranges::find(kArchitectures, architecture, &ArchitectureInfo::architecture);
}

std::optional<Architecture> ParseArchitecture(std::string_view name) {
  for (const ArchitectureInfo& info : kArchitectures) {
    if (info.name == name) return info.architecture;
  }
  return std::nullopt;
}

}  // namespace glitchwatch
