#include "detect/pipeline/frame_judge.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "models/scoring/look.h"
#include "models/scoring/signals.h"

namespace glitchwatch {
namespace {

// Sets the signals of the last of these frames.
const Signals& SetSignals(const RawScore& raw,
                          std::span<const std::shared_ptr<PickedFrame>> frames) {
  std::array<const Signals*, kLongestWindow> recent = {};
  std::ranges::transform(frames, recent.begin(), [](const auto& frame) { return &frame->signals; });
  ComputeSignals(raw, std::span(recent).first(frames.size()), frames.back()->signals);
  return frames.back()->signals;
}

}  // namespace

FrameJudge::FrameJudge(const Model& model)
    : model_(model),
      alarm_level_(AlarmLevel(model.calibration, kDefaultFalseAlarmsPerHour)),
      gray_alarm_level_(AlarmLevel(model.GrayCalibration(), kDefaultFalseAlarmsPerHour)) {}

Score FrameJudge::Judge(const WindowPicker::Pick& pick, RawScore raw) {
  PickedFrame& frame = *pick.window.back();
  const bool gray_only =
      model_.appearance != nullptr && std::exchange(frame.colour, nullptr) == nullptr;
  if (frame.due || gray_only) evidence_ = raw.evidence;
  raw.row_jump = frame.row_jump;
  Score score = {.reconstruction_error = raw.reconstruction_error,
                 .warming_up = pick.warming_up,
                 .signals = SetSignals(raw, std::span(pick.window).last(model_.spec.Smoothing())),
                 .gray_only = gray_only,
                 .evidence = raw.evidence != nullptr ? raw.evidence : evidence_};
  score.regularity =
      Regularity(score.evidence != nullptr ? StrangenessOfEvidence(model_.calibration, score)
                                           : StrangenessOfSignals(score));
  DescribeLook(std::move(raw), model_, score);
  return score;
}

double FrameJudge::StrangenessOfSignals(const Score& score) const {
  const Calibration& calibration = model_.GrayCalibration();
  const double strangeness =
      Strangeness(calibration, score.signals) - (score.warming_up ? calibration.warm_up : 0);
  // Stretched so that the stream's one threshold gives as many false alarms in gray as in colour.
  return strangeness + (alarm_level_ - gray_alarm_level_) *
                           std::clamp(strangeness / std::max(gray_alarm_level_, 1e-3), 0.0, 1.0);
}

}  // namespace glitchwatch
