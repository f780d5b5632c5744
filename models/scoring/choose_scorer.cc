#include "models/scoring/choose_scorer.h"

#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "models/backends/cpu/cpu_scorer.h"
#include "models/backends/cuda/device_scorer.h"
#include "models/backends/torch/plain_scorer.h"
#include "models/scoring/detectors.h"
#include "models/scoring/made_up_frames.h"

namespace glitchwatch {

absl::Status CheckAgreement(const Scorer& tuned, const Scorer& plain, const ModelSpec& spec,
                            Precision precision) {
  const std::vector<CachedFrame> frames = MadeUpFrames(spec, spec.window + 1);
  GW_ASSIGN_OR_RETURN(const std::vector<RawScore> got, ScoreAll(tuned, frames, spec.window, 3));
  GW_ASSIGN_OR_RETURN(const std::vector<RawScore> wanted, ScoreAll(plain, frames, spec.window, 32));
  const ScoreDifference gap = CompareScores(got, wanted);
  ScoreDifference allowed = {0.05, 0.1, 0.05};
  if (precision == Precision::kFp32) allowed = {1e-3, 1e-3, 1e-3};
  if (precision == Precision::kInt8) allowed = {0.2, 0.25, 0.15};
  for (const auto& [what, part] : {std::pair("scores", &ScoreDifference::values),
                                   {"heat maps", &ScoreDifference::heat},
                                   {"embeddings", &ScoreDifference::embedding}}) {
    if (gap.*part > allowed.*part)
      return absl::InternalError(
          absl::StrFormat("its %s differ from LibTorch's by %g", what, gap.*part));
  }
  return absl::OkStatus();
}

namespace {

absl::StatusOr<ChosenScorer> ChooseMotionScorer(const Model& model, const Compute& compute) {
  const bool tunable = model.spec.architecture == Architecture::kV1;
  Compute exact = compute;
  if (tunable) exact.precision = Precision::kFp32;
  // This also checks that the weights fit the network.
  GW_ASSIGN_OR_RETURN(std::unique_ptr<Scorer> plain, MakePlainScorer(model, exact));
  if (!tunable) return ChosenScorer{std::move(plain)};

  absl::StatusOr<std::unique_ptr<Scorer>> tuned = compute.cuda_device.has_value()
                                                      ? MakeDeviceScorer(model, compute)
                                                      : MakeCpuScorer(model, compute.precision);
  const absl::Status usable =
      tuned.ok() ? CheckAgreement(**tuned, *plain, model.spec, compute.precision) : tuned.status();
  if (usable.ok()) return ChosenScorer{*std::move(tuned)};
  return ChosenScorer{
      std::move(plain),
      absl::StrFormat("warning: the tuned scorer failed its check (%s); using the slower plain one",
                      usable.message())};
}

}  // namespace

absl::StatusOr<ChosenScorer> ChooseScorer(const Model& model, const Compute& compute) {
  GW_ASSIGN_OR_RETURN(ChosenScorer chosen, ChooseMotionScorer(model, compute));
  const Detector& detector = *model.detector;
  if (detector.extend == nullptr) return chosen;
  GW_ASSIGN_OR_RETURN(chosen.scorer, detector.extend(std::move(chosen.scorer), model, compute));
  return chosen;
}

}  // namespace glitchwatch
