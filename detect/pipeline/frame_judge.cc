#include "detect/pipeline/frame_judge.h"

#include <algorithm>
#include <array>
#include <span>
#include <utility>

#include "detect/pipeline/row_jump.h"
#include "frame/shrink.h"
#include "models/scoring/look.h"
#include "models/scoring/signals.h"

namespace glitchwatch {
namespace {

// A frame that is enlarged more than this would look blurred to the colour network.
constexpr double kMostEnlargement = 1.7;

// Sets the signals of the last of these frames.
const Signals& SetSignals(const RawScore& raw,
                          std::span<const std::shared_ptr<PickedFrame>> frames) {
  std::array<const Signals*, kLongestWindow> recent = {};
  std::ranges::transform(frames, recent.begin(), [](const auto& frame) { return &frame->signals; });
  ComputeSignals(raw, std::span(recent).first(frames.size()), frames.back()->signals);
  return frames.back()->signals;
}

}  // namespace

ShrunkFrame ShrunkFrame::Of(const ImageView& image, const Model& model) {
  ShrunkFrame shrunk;
  const Size size = model.InputSize();
  if (model.appearance != nullptr && image.format != PixelFormat::kGray &&
      image.size.width * kMostEnlargement >= size.width &&
      image.size.height * kMostEnlargement >= size.height) {
    shrunk.colour = std::make_shared<Image>(Shrink(image, size, 3));
  }
  // By way of the colour picture, so that a client may send just that.
  shrunk.picture =
      std::make_shared<Image>(Shrink(shrunk.colour != nullptr ? shrunk.colour->View() : image,
                                     model.spec.size, model.spec.channels));
  return shrunk;
}

FrameJudge::FrameJudge(const Model& model, const Thresholds& thresholds)
    : model_(model),
      alarm_level_(AlarmLevel(model.calibration, thresholds.false_alarms_per_hour)),
      gray_alarm_level_(AlarmLevel(model.gray_calibration, thresholds.false_alarms_per_hour)),
      ignored_cells_(model.IgnoredCells()) {}

Score FrameJudge::Judge(const WindowPicker::Pick& pick, RawScore raw) {
  PickedFrame& frame = *pick.window.back();
  const bool with_colour = model_.appearance != nullptr;
  const bool gray_only = with_colour && std::exchange(frame.colour, nullptr) == nullptr;
  if (frame.judge_appearance || gray_only) appearance_ = raw.appearance;
  raw.appearance = appearance_;
  if (pick.window.size() > 1) {
    raw.row_jump = RowJump(*pick.window.end()[-2]->previous, *frame.previous, *frame.image,
                           ignored_cells_.values);
  }

  const Calibration& calibration = gray_only ? model_.gray_calibration : model_.calibration;
  Score score = {.reconstruction_error = raw.reconstruction_error,
                 .warming_up = pick.warming_up,
                 .signals = SetSignals(raw, std::span(pick.window).last(model_.spec.Smoothing())),
                 .gray_only = gray_only,
                 .appearance = appearance_};
  double strangeness =
      Strangeness(calibration, score.signals) - (pick.warming_up ? calibration.warm_up : 0);
  // Stretched so that the stream's one threshold gives the rate of false alarms that it asked for.
  if (gray_only) {
    strangeness += (alarm_level_ - gray_alarm_level_) *
                   std::clamp(strangeness / std::max(gray_alarm_level_, 1e-3), 0.0, 1.0);
  }
  score.regularity = Regularity(strangeness);
  DescribeLook(std::move(raw), calibration, with_colour, score);
  return score;
}

}  // namespace glitchwatch
