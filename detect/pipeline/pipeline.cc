#include "detect/pipeline/pipeline.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "detect/description/likeness.h"
#include "models/scoring/row_jump.h"

namespace glitchwatch {
namespace {

void Categorise(const Engine& engine, const Description& description, bool closed, Event& event) {
  event.description = description.Text();
  if (description.empty()) return;
  if (const std::optional<Naming> naming =
          Name(engine.examples(), KindPoint(description, closed), engine.reach())) {
    event.category = naming->category;
    event.confidence = naming->confidence;
  }
}

}  // namespace

Pipeline::Pipeline(Engine& engine, const Thresholds& thresholds, Callbacks callbacks,
                   const Start& start)
    : engine_(engine),
      callbacks_(std::move(callbacks)),
      tags_(start.tags),
      last_scored_before_(start.last_scored),
      on_pushers_thread_(start.on_pushers_thread),
      picker_(engine.model().spec),
      ignored_cells_(engine.model().IgnoredCells()),
      looks_(engine.model()),
      event_may_be_open_(start.last_scored >= 0),
      judge_(engine.model()),
      inspectors_(engine.config(), engine.model().allowances, thresholds, start.state,
                  Accumulator(engine.model().calibration, thresholds)) {
  engine_.CountStreams(1);
}

Pipeline::~Pipeline() { engine_.CountStreams(-1); }

absl::Status Pipeline::Check(const Frame& frame) const {
  const absl::Status status = CheckFrame(frame);
  return status.ok() ? status : About(absl::StrCat("frame ", frame.index), status);
}

absl::Status Pipeline::CheckFrame(const Frame& frame) const {
  GW_RETURN_IF_ERROR(Validate(frame.image));
  if (frame.colours.has_value())
    GW_RETURN_IF_ERROR(About("its colours", ValidateSplit(frame.image, *frame.colours)));
  if (frame.unshadowed.has_value())
    GW_RETURN_IF_ERROR(About("its unshadowed image", Validate(*frame.unshadowed)));
  if (frame.index < 0) return absl::InvalidArgumentError("its index is negative");
  if (!std::isless(std::abs(frame.time) + std::abs(frame.wall_time.value_or(0)), 1e12))
    return absl::InvalidArgumentError("its time is not a number of seconds below 1e12");
  if (last_pushed_.has_value() && frame.index <= last_pushed_->index) {
    return absl::InvalidArgumentError(
        absl::StrFormat("comes after frame %d; indexes must rise", last_pushed_->index));
  }
  return absl::OkStatus();
}

absl::Status Pipeline::Push(const Frame& frame) {
  GW_RETURN_IF_ERROR(Check(frame));
  // A game's clock runs backwards when a level is loaded again.
  const bool follows = last_pushed_.has_value() ? frame.index - 1 == last_pushed_->index &&
                                                      frame.time >= last_pushed_->time
                                                : frame.index - 1 <= last_scored_before_;
  if (!follows) StartWindow(/*close_event=*/frame.index > last_scored_before_);
  event_may_be_open_ = true;
  Position position = {frame.index, frame.time, frame.wall_time};
  if (window_started_) {
    const bool by_wall = frame.wall_time.has_value() && last_pushed_->wall_time.has_value();
    position.frame_seconds = std::max(0.0, by_wall ? *frame.wall_time - *last_pushed_->wall_time
                                                   : frame.time - last_pushed_->time);
  }
  last_pushed_ = position;

  const ModelSpec& spec = engine_.model().spec;
  const ShrunkFrame shrunk = ShrunkFrame::Of(frame, engine_.model());
  const auto& [picture, colour, rgb] = shrunk;
  WindowPicker::Pick pick;
  if (engine_.has_model() && (!window_started_ || frame.index % spec.step == 0)) {
    pick = picker_.Add(picture, frame.time);
    PickedFrame& picked = *pick.window.back();
    picked.colour = colour;
    if (pick.window.size() > 1) {
      picked.row_jump =
          RowJump(*pick.window.end()[-2]->previous, *picked.previous, *picture, ignored_cells_);
    }
    if (colour == nullptr || !window_started_) looks_.Restart();
    picked.due = colour != nullptr &&
                 (engine_.compares_every_frame() ||
                  looks_.IsDue(frame.index / spec.step, *colour, *picked.image, *picked.previous));
  }
  window_started_ = true;
  Batcher::Window window(pick.window.begin(), pick.window.end());
  Submit(std::move(window),
         [this, position, shrunk, pick = std::move(pick),
          observation = Observation::Of(frame, picture)](absl::StatusOr<RawScore> raw) {
           Deliver(position, pick, observation, shrunk, std::move(raw));
         });
  return absl::OkStatus();
}

void Pipeline::Deliver(Position position, const WindowPicker::Pick& pick, const Observation& frame,
                       const ShrunkFrame& shrunk, absl::StatusOr<RawScore> raw) {
  if (failed_) return;
  if (!raw.ok()) {
    failed_ = true;
    callbacks_.failed(raw.status());
    return;
  }
  // A skipped frame repeats the score before it.
  if (!pick.window.empty()) last_score_ = judge_.Judge(pick, *std::move(raw));
  last_score_.frame = position.index;
  last_score_.time = position.time;
  last_score_.frame_seconds = position.frame_seconds;
  last_score_.place = engine_.PlaceOf(last_score_.evidence.get());
  describer_.Add(last_score_, shrunk);
  if (position.index > last_scored_before_) return inspectors_.Add(last_score_, frame, emit_);
  inspectors_.NotePrevious(frame);
  emit_(last_score_);
}

void Pipeline::Emit(Result result) {
  if (Event* event = EventOf(result)) {
    const bool closed = std::holds_alternative<EventClosed>(result);
    if (event->inspector == kRegularityInspector)
      Categorise(engine_, describer_.Describe(*event, closed), closed, *event);
    event->context.insert(tags_.begin(), tags_.end());
    const Appearance* appearance = engine_.model().appearance.get();
    const auto view = static_cast<size_t>(event->nearest_view.value_or(-1));
    if (closed && appearance != nullptr && view < appearance->pictures.size())
      event->expected_jpeg = appearance->pictures[view];
  }

  callbacks_.result(std::move(result));
}

void Pipeline::Submit(Batcher::Window window, Batcher::Done done) {
  on_pushers_thread_ ? engine_.batcher().RunHere(std::move(window), std::move(done))
                     : engine_.batcher().Submit(queue_, std::move(window), std::move(done));
}

void Pipeline::InTurn(std::function<void()> action) {
  Submit({}, [action = std::move(action)](const absl::StatusOr<RawScore>&) { action(); });
}

void Pipeline::StartWindow(bool close_event) {
  window_started_ = false;
  picker_.Reset();
  // So a flood of cuts queues nothing.
  if (!close_event || !std::exchange(event_may_be_open_, false)) return;
  InTurn([this] {
    if (!failed_) inspectors_.Cut(emit_);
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
