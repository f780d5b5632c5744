#include "models/appearance/appearance_scorer.h"

#include <utility>

#include "base/status.h"
#include "c10/core/InferenceMode.h"
#include "models/appearance/heads.h"
#include "models/backends/torch/torch_errors.h"
#include "models/scoring/signals.h"

namespace glitchwatch {
namespace {

class ComparatorScorer final : public Scorer {
 public:
  ComparatorScorer(std::unique_ptr<Scorer> motion, const Model& model, const Compute& compute)
      : motion_(std::move(motion)),
        appearance_(model.appearance),
        gray_calibration_(model.gray_calibration),
        smoothing_(model.spec.Smoothing()),
        comparer_(model, compute),
        heads_(model, compute) {}

  int largest_batch() const override { return motion_->largest_batch(); }

  absl::Status Encode(std::span<CachedFrame* const> frames) const override {
    return motion_->Encode(frames);
  }

  absl::StatusOr<std::vector<RawScore>> Score(std::span<const Window> windows) const override {
    GW_ASSIGN_OR_RETURN(std::vector<RawScore> scores, motion_->Score(windows));
    GW_RETURN_IF_ERROR(CatchingTorch(absl::StatusCode::kInternal, [&] {
      const c10::InferenceMode inference;
      for (size_t i = 0; i < windows.size(); ++i) AddEvidence(windows[i], scores[i]);
      return absl::OkStatus();
    }));
    return scores;
  }

 private:
  void AddEvidence(const Window& window, RawScore& score) const {
    const CachedFrame& frame = *window.back();
    if (frame.colour == nullptr || !(frame.due || IsDoubted(score.fault))) return;
    std::vector<float> jumps;
    for (const CachedFrame* recent : std::span(window).last(smoothing_))
      jumps.push_back(recent->row_jump);
    const Signals signals = {.fault = score.fault,
                             .unfamiliarity = score.unfamiliarity,
                             .row_jump = frame.row_jump,
                             .judder = SustainedMean(std::move(jumps))};
    const Comparison comparison =
        comparer_.Compare(*frame.colour, CuesOf(gray_calibration_, signals, score.heat_map));
    score.evidence = std::make_shared<Evidence>(heads_.Judge(comparison, appearance_->head_shares));
  }

  const std::unique_ptr<Scorer> motion_;
  const std::shared_ptr<const Appearance> appearance_;
  const Calibration gray_calibration_;
  const int smoothing_;
  const Comparer comparer_;
  const Heads heads_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Scorer>> WithComparator(std::unique_ptr<Scorer> motion,
                                                       const Model& model, const Compute& compute) {
  return CatchingTorch(
      absl::StatusCode::kInvalidArgument, [&]() -> absl::StatusOr<std::unique_ptr<Scorer>> {
        return std::make_unique<ComparatorScorer>(std::move(motion), model, compute);
      });
}

}  // namespace glitchwatch
