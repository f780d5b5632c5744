#include "pipeline/pipeline.h"

#include <algorithm>
#include <cmath>
#include <span>
#include <utility>

#include "absl/strings/str_format.h"
#include "analysis/features.h"
#include "base/status.h"
#include "frame/shrink.h"
#include "models/look.h"

namespace glitchwatch {
namespace {

void Categorise(std::span<const NamedPoint> examples, Event& event) {
  if (const std::optional<Naming> naming =
          Name(examples, EventPoint(event.embedding, event.curve), kSameKindDistance)) {
    event.category = naming->category;
    event.confidence = naming->confidence;
  }
}

// The log-odds of the mean probability, newer frames counting more. In a mean of log-odds one
// glaring frame would outweigh the clean ones after it.
float LastingFault(std::span<const std::shared_ptr<PickedFrame>> frames) {
  constexpr double kFading = 0.85;
  double faulty = 0;
  double clean = 0;
  for (const std::shared_ptr<PickedFrame>& frame : frames) {
    const double odds = std::exp(std::clamp<double>(frame->fault, -100, 100));
    faulty = kFading * faulty + odds / (1 + odds);
    clean = kFading * clean + 1 / (1 + odds);
  }
  return static_cast<float>(std::log(faulty / clean));
}

}  // namespace

Pipeline::Pipeline(Engine& engine, const Thresholds& thresholds, Callbacks callbacks,
                   const Resumption& from)
    : engine_(engine),
      callbacks_(std::move(callbacks)),
      last_scored_before_(from.last_scored),
      picker_(engine.model().spec),
      event_may_be_open_(from.open_event.has_value()),
      tracker_(thresholds, from.open_event) {}

absl::Status Pipeline::Check(const Frame& frame) const {
  GW_RETURN_IF_ERROR(Validate(frame.image));
  if (frame.index < 0) return absl::InvalidArgumentError("its index is negative");
  if (!std::isless(std::abs(frame.time), 1e12))
    return absl::InvalidArgumentError("its time is not a number of seconds below 1e12");
  if (last_pushed_.has_value() && frame.index <= last_pushed_->index) {
    return absl::InvalidArgumentError(
        absl::StrFormat("comes after frame %d; indexes must rise", last_pushed_->index));
  }
  return absl::OkStatus();
}

absl::Status Pipeline::Push(const Frame& frame) {
  if (const absl::Status status = Check(frame); !status.ok()) {
    return About(absl::StrCat("frame ", frame.index), status);
  }
  // A game's clock runs backwards when a level is loaded again.
  const bool follows = last_pushed_.has_value() ? frame.index - 1 == last_pushed_->index &&
                                                      frame.time >= last_pushed_->time
                                                : frame.index - 1 <= last_scored_before_;
  if (!follows) StartWindow(/*close_event=*/frame.index > last_scored_before_);
  event_may_be_open_ = true;
  const Position position = {frame.index, frame.time};
  last_pushed_ = position;

  const ModelSpec& spec = engine_.model().spec;
  WindowPicker::Pick pick;
  if (!window_started_ || frame.index % spec.step == 0) {
    pick = picker_.Add(Shrink(frame.image, spec.size, spec.channels), frame.time);
    window_started_ = true;
  }
  Batcher::Window window(pick.window.begin(), pick.window.end());
  engine_.batcher().Submit(lane_, std::move(window),
                           [this, position, pick = std::move(pick)](absl::StatusOr<RawScore> raw) {
                             Deliver(position, pick, std::move(raw));
                           });
  return absl::OkStatus();
}

void Pipeline::Deliver(Position position, const WindowPicker::Pick& pick,
                       absl::StatusOr<RawScore> raw) {
  if (failed_) return;
  if (!raw.ok()) {
    failed_ = true;
    callbacks_.failed(raw.status());
    return;
  }
  if (!pick.window.empty()) {  // A skipped frame repeats the score before it.
    const Model& model = engine_.model();
    pick.window.back()->fault = raw->fault;
    const Signals signals = {
        .fault = raw->fault,
        .lasting_fault = LastingFault(std::span(pick.window).last(model.spec.Smoothing())),
        .unfamiliarity = raw->unfamiliarity};
    last_score_ = {.regularity = Regularity(Strangeness(model.calibration, signals)),
                   .reconstruction_error = raw->reconstruction_error,
                   .warming_up = pick.warming_up,
                   .signals = signals,
                   .look = Look(raw->family, model.calibration, signals),
                   .heat_map = std::move(raw->heat_map),
                   .embedding = std::move(raw->embedding)};
  }
  last_score_.frame = position.index;
  last_score_.time = position.time;
  if (position.index <= last_scored_before_) return emit_(last_score_);
  tracker_.Add(last_score_, emit_);
}

void Pipeline::Emit(Result result) const {
  if (auto* opened = std::get_if<EventOpened>(&result))
    Categorise(engine_.examples(), opened->event);
  if (auto* closed = std::get_if<EventClosed>(&result))
    Categorise(engine_.examples(), closed->event);
  callbacks_.result(std::move(result));
}

void Pipeline::InTurn(std::function<void()> action) {
  engine_.batcher().Submit(
      lane_, {}, [action = std::move(action)](const absl::StatusOr<RawScore>&) { action(); });
}

void Pipeline::StartWindow(bool close_event) {
  window_started_ = false;
  picker_.Reset();
  // So a flood of cuts queues nothing.
  if (!close_event || !std::exchange(event_may_be_open_, false)) return;
  InTurn([this] {
    if (!failed_) tracker_.Flush(emit_);
  });
}

void Pipeline::Cut() {
  StartWindow(/*close_event=*/!last_pushed_.has_value() ||
              last_pushed_->index >= last_scored_before_);
}

void Pipeline::Finish() {
  StartWindow(/*close_event=*/true);
  Suspend();
}

void Pipeline::Suspend() { InTurn(callbacks_.finished); }

}  // namespace glitchwatch
