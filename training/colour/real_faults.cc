#include "training/colour/real_faults.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <numeric>
#include <string>
#include <utility>

#include "base/status.h"
#include "frame/shrink.h"
#include "media/episodes/fault_stills.h"
#include "training/faults/capture_changes.h"
#include "training/faults/scene.h"

namespace glitchwatch {
namespace {

constexpr size_t kMostRealFaults = 3000;
// A shard has so many faults and so many clean moments. The first faults' twins come on top, so
// that how `mutate` played and encoded tells nothing.
constexpr int kFaultsInAShard = 6;
constexpr int kTwinsInAShard = 2;

}  // namespace

std::vector<Mark> MarksOfRealFault(const Image& changed, Size patches) {
  constexpr int kChanged = 30;
  constexpr int kTouched = 2;
  std::vector<Mark> marks;
  for (const uint8_t share : Shrink(changed.View(), patches, 1).pixels)
    marks.push_back(share > kChanged ? Mark::kChanged
                                     : (share > kTouched ? Mark::kTouched : Mark::kClean));
  return marks;
}

absl::StatusOr<RealFaults> RealFaults::Read(std::span<const std::filesystem::path> folders,
                                            const Appearance& appearance, uint64_t seed,
                                            const Progress& progress) {
  RealFaults real(seed);
  std::vector<std::string> kinds;
  std::map<std::string, int> counts;
  for (const std::filesystem::path& folder : folders) {
    progress.update({"Reading " + folder.string()});
    GW_ASSIGN_OR_RETURN(
        std::vector<FaultStill> stills,
        ReadFaultStills(folder / kFaultStillsFolder, appearance.size,
                        std::max<size_t>(1, kMostRealFaults / folders.size()), progress));
    for (FaultStill& still : stills) {
      ++counts[still.kind];
      kinds.push_back(std::move(still.kind));
      real.faults_.push_back(
          {{std::move(still.faulty), MarksOfRealFault(still.changed, appearance.Patches())},
           std::move(still.clean)});
    }
  }
  // A kind that seldom shows counts for more than its number.
  const auto weight_of = [&counts](const std::string& kind) {
    return 1 / std::sqrt(static_cast<float>(counts.at(kind)));
  };
  std::transform_inclusive_scan(kinds.begin(), kinds.end(), std::back_inserter(real.running_sums_),
                                std::plus(), weight_of);
  return real;
}

const RealFaults::Fault& RealFaults::Any(Random& random) const {
  return faults_[std::ranges::lower_bound(running_sums_, random.Uniform(0, running_sums_.back())) -
                 running_sums_.begin()];
}

std::vector<ColourExample> RealFaults::Draw(const Lessons& lessons, int64_t step, int shard) const {
  DrawWithoutIpp();
  Random random = random_.Fork(step).Fork(shard);
  std::vector<ColourExample> examples;
  for (int i = 0; i < kFaultsInAShard; ++i) {
    const Fault& fault = Any(random);
    const std::vector unmarked(fault.broken.marks.size(), Mark::kClean);
    examples.push_back(fault.broken);
    examples.push_back({lessons.AnyCleanPicture(random), unmarked});
    if (i < kTwinsInAShard) examples.push_back({fault.twin, unmarked});
  }
  for (ColourExample& example : examples) ChangeCapture(example.picture, random);
  return examples;
}

}  // namespace glitchwatch
