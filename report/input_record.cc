#include "report/input_record.h"

#include <utility>

#include "analysis/event_tracker.h"
#include "base/status.h"
#include "report/events_json.h"

namespace glitchwatch {

absl::StatusOr<std::unique_ptr<InputRecord>> InputRecord::Create(
    const std::filesystem::path& folder, const std::string& name) {
  GW_ASSIGN_OR_RETURN(ScratchFile rows, ScratchFile::Create(folder));
  GW_ASSIGN_OR_RETURN(ScratchFile evidence, ScratchFile::Create(folder));
  // A spreadsheet would run a cell that starts like a formula. With "./" a path stays the same.
  const bool formula = name.find_first_of("=+-@\t\r") == 0;
  return std::unique_ptr<InputRecord>(
      new InputRecord(formula ? "./" + name : name, std::move(rows), std::move(evidence)));
}

InputRecord::InputRecord(std::string name, ScratchFile rows, ScratchFile evidence)
    : summary_{.input = std::move(name)}, rows_(std::move(rows)), evidence_(std::move(evidence)) {}

void InputRecord::Add(const Result& result) {
  std::optional<Pictures> pictures = keeper_.Follow(result);
  if (const Score* score = std::get_if<Score>(&result)) {
    rows_.Add(*score);
    summary_.curve.Add({score->time, score->regularity});
    summary_.start_time =
        std::min(summary_.frames == 0 ? HUGE_VAL : summary_.start_time, score->time);
    summary_.end_time = std::max(summary_.frames == 0 ? -HUGE_VAL : summary_.end_time, score->time);
    ++summary_.frames;
    if (open_event_.has_value() && score->regularity < release_) Extend(*open_event_, *score);
  } else if (const auto* opened = std::get_if<EventOpened>(&result)) {
    open_event_ = opened->event;
  } else if (pictures.has_value()) {
    const Event& event = std::get<EventClosed>(result).event;
    evidence_offsets_.push_back(evidence_.size());
    evidence_.Append(EvidenceLine(summary_.input, event, *pictures));
    pictures->frames.clear();
    KeepIfAmongWorst({event.min_regularity, 0, summary_.events.size()}, *std::move(pictures),
                     pictures_);
    summary_.events.push_back(event);
    open_event_.reset();
  }
}

void InputRecord::Discard() {
  summary_ = {.input = summary_.input};
  rows_.Drain("", [](std::string_view) {}).IgnoreError();
  evidence_.Drain(1 << 16, [](std::string_view) {}).IgnoreError();
  evidence_offsets_.clear();
  pictures_.clear();
}

void InputRecord::End(absl::Status status) {
  // A stream that broke off cannot close its event, but the bug was still seen.
  if (open_event_.has_value()) Add(EventClosed{*open_event_});
  summary_.status = std::move(status);
  keeper_.Forget();
}

}  // namespace glitchwatch
