#include "results/approvals/noise_learning.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <utility>

#include "base/status.h"
#include "detect/baseline/comparison.h"
#include "results/approvals/noise_file.h"
#include "results/report/baseline_use.h"

namespace glitchwatch {
namespace {

// `drift` gets the words of an event of other play.
absl::StatusOr<Coverage> CompareRuns(const std::filesystem::path& run,
                                     const std::filesystem::path& first, const Config& config,
                                     const Progress& progress, std::string& drift) {
  const ReadOptions reading = {.remove_bars = false};
  const std::unique_ptr<BaselineComparison> comparison =
      BaselineComparison::OfRecording({{first},
                                       reading,
                                       &config,
                                       [&drift](const Event& event, const Pictures&) {
                                         if (event.inspector == kDriftInspector) drift = event.look;
                                       },
                                       Noise(),
                                       /*learns=*/true});
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Recording> recording, Recording::Open(run, reading));
  GW_RETURN_IF_ERROR(ForEachFrame(*recording, progress, [&comparison](const DecodedFrame& frame) {
    return comparison->Add(frame, frame.View());
  }));
  Coverage coverage;
  GW_RETURN_IF_ERROR(comparison->Finish(/*whole=*/true, coverage));
  return coverage;
}

// From the approved run's times to those of the run that was compared with it.
Noise Retimed(const Noise& noise, std::span<const Coverage::Moment> timeline) {
  std::multimap<int, int> moments;
  std::pair<int, int> last = {-1, -1};
  for (const auto& [tonight, approved] : timeline) {
    const std::pair now(Noise::MomentAt(approved),
                        Noise::MomentAt(tonight + Noise::kMomentSeconds / 2 -
                                        std::fmod(approved, Noise::kMomentSeconds)));
    if (std::exchange(last, now) != now) moments.insert(now);
  }
  Noise retimed;
  retimed.set_loose(noise.loose());
  for (const auto& [place, swings] : noise.swings()) {
    for (auto [at, end] = moments.equal_range(place.moment); at != end; ++at) {
      for (const Noise::Swing& swing : swings)
        retimed.Add({at->second, place.column, place.row}, swing);
    }
  }
  return retimed;
}

}  // namespace

absl::StatusOr<TestNoise> NoiseOf(const ApprovedRuns& runs, const Config& config,
                                  const Progress& progress) {
  TestNoise known;
  for (const std::filesystem::path& run : runs.files) {
    const std::filesystem::path& first = runs.files.front();
    std::optional<Noise> noise;
    if (runs.kept) {
      GW_ASSIGN_OR_RETURN(noise, LoadNoise(run, first));
    }
    if (!noise.has_value() && run != first) {
      std::string drift;
      GW_ASSIGN_OR_RETURN(const Coverage coverage,
                          CompareRuns(run, first, config, progress, drift));
      noise = coverage.noise.Confirmed(/*both_ways=*/false);
      if (!drift.empty()) {
        known.notes.push_back(
            absl::StrCat("does not repeat: in its approved run ", run.filename().string(), ", ",
                         drift, ". Fix the game's seed and clock, or end the test before that"));
      }
      // It is only learned again, if the folder cannot be written.
      if (runs.kept && drift.empty()) SaveNoise(*noise, run, first).IgnoreError();
    }
    known.noise.Add(noise.value_or(Noise()));
  }
  return known;
}

absl::Status LearnFromPassingRun(const ApprovedRuns& runs, const Noise& seen) {
  const Noise more = seen.Confirmed(/*both_ways=*/true);
  if (!runs.kept) return absl::OkStatus();
  const std::filesystem::path& first = runs.files.front();
  GW_ASSIGN_OR_RETURN(const std::optional<Noise> earlier, LoadNoise(first, first));
  Noise noise = earlier.value_or(Noise());
  if (more.empty() && (noise.loose() || !more.loose())) return absl::OkStatus();
  noise.Add(more);
  return SaveNoise(noise, first, first);
}

absl::Status CarryNoiseOver(const ApprovedRuns& from, const ApprovedRuns& to,
                            const Progress& progress) {
  const Config config;
  const std::filesystem::path& first = to.files.front();
  if (!from.files.empty() && from.files.front() != first) {
    // An approved run that can no longer be read is a good reason to replace it.
    const Noise known = NoiseOf(from, config, progress).value_or(TestNoise()).noise;
    std::string drift;
    const absl::StatusOr<Coverage> beside =
        known.empty() ? Coverage()
                      : CompareRuns(first, from.files.front(), config, progress, drift);
    const Noise carried = Retimed(known, beside.value_or(Coverage()).timeline);
    if (!carried.empty() || carried.loose()) GW_RETURN_IF_ERROR(SaveNoise(carried, first, first));
  }
  if (progress.StopRequested()) return absl::CancelledError("stopped");
  return NoiseOf(to, config, progress).status();
}

}  // namespace glitchwatch
