#include "models/appearance/appearance_scorer.h"

#include <cmath>
#include <utility>

#include "base/status.h"
#include "c10/core/InferenceMode.h"
#include "models/appearance/device_comparator.h"
#include "models/backends/torch/torch_errors.h"
#include "models/scoring/made_up_frames.h"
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

  void MoveToDevice(const Model& model, const Compute& compute) {
    on_device_.emplace([this, model, device = DeviceOf(compute)] {
      return std::make_unique<DeviceComparator>(model, comparer_, heads_, device);
    });
    on_device_->Stock(compute.cuda_device.has_value() ? kGpuWorkers : 1);
  }

  int largest_batch() const override { return motion_->largest_batch(); }
  bool compares_every_frame() const override { return on_device_.has_value(); }

  absl::Status Encode(std::span<CachedFrame* const> frames) const override {
    return motion_->Encode(frames);
  }

  absl::StatusOr<std::vector<RawScore>> Score(std::span<const Window> windows) const override {
    GW_ASSIGN_OR_RETURN(std::vector<RawScore> scores, motion_->Score(windows));
    std::vector<FrameToCompare> frames;
    std::vector<RawScore*> of_frames;
    for (size_t i = 0; i < windows.size(); ++i) {
      const CachedFrame& frame = *windows[i].back();
      if (frame.colour == nullptr ||
          !(on_device_.has_value() || frame.due || IsDoubted(scores[i].fault)))
        continue;
      frames.push_back({frame.colour.get(), CuesAt(windows[i], scores[i])});
      of_frames.push_back(&scores[i]);
    }
    GW_RETURN_IF_ERROR(CatchingTorch(absl::StatusCode::kInternal, [&] {
      const c10::InferenceMode inference;
      std::vector<Evidence> found = Judge(frames);
      for (size_t i = 0; i < found.size(); ++i)
        of_frames[i]->evidence = std::make_shared<Evidence>(std::move(found[i]));
      return absl::OkStatus();
    }));
    return scores;
  }

  std::vector<Evidence> Judge(std::span<const FrameToCompare> frames) const {
    if (on_device_.has_value()) return on_device_->Borrow()->Judge(frames);
    std::vector<Evidence> found;
    for (const auto& [picture, cues] : frames)
      found.push_back(heads_.Judge(comparer_.Compare(*picture, cues), appearance_->head_shares));
    return found;
  }

 private:
  MotionCues CuesAt(const Window& window, const RawScore& score) const {
    std::vector<float> jumps;
    for (const CachedFrame* recent : std::span(window).last(smoothing_))
      jumps.push_back(recent->row_jump);
    const Signals signals = {.fault = score.fault,
                             .unfamiliarity = score.unfamiliarity,
                             .row_jump = window.back()->row_jump,
                             .judder = SustainedMean(std::move(jumps))};
    return CuesOf(gray_calibration_, signals, score.heat_map);
  }

  const std::unique_ptr<Scorer> motion_;
  const std::shared_ptr<const Appearance> appearance_;
  const Calibration gray_calibration_;
  const int smoothing_;
  const Comparer comparer_;
  const Heads heads_;
  std::optional<WorkspacePool<DeviceComparator>> on_device_;
};

absl::Status CheckAgainstTheCpu(const ComparatorScorer& scorer, const Model& model) {
  // In the mean of the patches' log-odds. Rounding may bring another view among the nearest.
  constexpr double kAllowed = 1;
  const SplitPicture picture = SplitPicture::Of(MadeUpFrame(model.appearance->size, 3, 0).View());
  const Size cells = model.spec.Cells();
  const FrameToCompare frame = {&picture, {{cells, std::vector<uint8_t>(cells.Area())}}};
  const std::vector<float> wanted =
      ComparatorScorer(nullptr, model, {}).Judge({&frame, 1}).front().log_odds;
  const std::vector<float> got = scorer.Judge(std::vector(3, frame)).back().log_odds;
  double gap = 0;
  for (size_t i = 0; i < got.size(); ++i)
    gap += std::abs(got[i] - wanted[i]) / static_cast<double>(got.size());
  if (gap <= kAllowed) return absl::OkStatus();
  return absl::InternalError(
      absl::StrCat("the GPU's evidence differs from the CPU's by ", gap, "; use --device cpu"));
}

}  // namespace

absl::StatusOr<std::unique_ptr<Scorer>> WithComparator(std::unique_ptr<Scorer> motion,
                                                       const Model& model, const Compute& compute) {
  if (compute.cuda_device.has_value())
    return WithDeviceComparator(std::move(motion), model, compute);
  return CatchingTorch(
      absl::StatusCode::kInvalidArgument, [&]() -> absl::StatusOr<std::unique_ptr<Scorer>> {
        return std::make_unique<ComparatorScorer>(std::move(motion), model, compute);
      });
}

absl::StatusOr<std::unique_ptr<Scorer>> WithDeviceComparator(std::unique_ptr<Scorer> motion,
                                                             const Model& model,
                                                             const Compute& compute) {
  return CatchingTorch(
      absl::StatusCode::kInvalidArgument, [&]() -> absl::StatusOr<std::unique_ptr<Scorer>> {
        const c10::InferenceMode inference;
        auto scorer = std::make_unique<ComparatorScorer>(std::move(motion), model, compute);
        scorer->MoveToDevice(model, compute);
        GW_RETURN_IF_ERROR(CheckAgainstTheCpu(*scorer, model));
        return scorer;
      });
}

}  // namespace glitchwatch
