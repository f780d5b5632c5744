#include "eval/fault_trial.h"

#include <algorithm>
#include <iterator>

#include "base/files/atomic_file.h"
#include "base/files/read_file.h"
#include "base/status.h"
#include "eval/output/blind_spots.h"

namespace glitchwatch {

absl::StatusOr<std::optional<Evaluation>> TryOnFaults(const TrainOptions& options,
                                                      const Progress& progress) {
  constexpr uint64_t kLargestPage = 1 << 28;
  std::vector<LabelledClip> clips;
  for (const std::filesystem::path& folder : options.faults) {
    GW_ASSIGN_OR_RETURN(std::vector<LabelledClip> found, FindDataSet(folder / "test"));
    std::ranges::move(found, std::back_inserter(clips));
  }
  if (std::ranges::all_of(clips, [](const LabelledClip& clip) { return clip.kind.empty(); }))
    return std::nullopt;
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Engine> engine,
                      Engine::Load(options.output, options.compute, options.config));
  GW_ASSIGN_OR_RETURN(Evaluation evaluation, EvaluateModel(*engine, clips, {}, progress));
  GW_ASSIGN_OR_RETURN(
      const std::string caught,
      BlindSpotsHtml(evaluation, clips,
                     "The model alone misses most of these kinds, so they need an approved run:"));
  const std::filesystem::path path = OddMomentsPath(options.output);
  GW_ASSIGN_OR_RETURN(std::string page, ReadFile(path, kLargestPage));
  page.insert(std::min(page.find("<h1"), page.size()), caught);
  GW_RETURN_IF_ERROR(WriteFileAtomically(path, page));
  return evaluation;
}

}  // namespace glitchwatch
