#include "detect/baseline/baseline_check.h"

#include <algorithm>

#include "base/status.h"
#include "detect/baseline/alignment/shape.h"
#include "detect/baseline/events/one_event.h"

namespace glitchwatch {

absl::Status BaselineCheck::Start(const std::filesystem::path& path, ReadOptions& reading) {
  const InputSummary& input = record_.summary();
  use_.folder = baselines_.folder();
  std::error_code ignored;
  const bool is_file = baselines_.stills() || std::filesystem::is_regular_file(path, ignored);
  GW_ASSIGN_OR_RETURN(const std::vector<std::filesystem::path> runs,
                      baselines_.RunsOf(input.test_name, is_file, input.tags));
  use_.runs.assign(runs.begin(), runs.end());
  if (runs.empty() && !baselines_.stills()) return absl::OkStatus();
  // A fault that blackens the sky must not be cut off as a bar, unless a model needs the bars gone.
  ReadOptions whole = reading;
  whole.remove_bars = false;
  if (!baselines_.stills() && !path.empty() && reading.model_size.Area() == 0 &&
      HaveOneShape(FirstSize(path, whole), FirstSize(runs.front(), whole)))
    reading = whole;
  Comparison::Options options = {runs, reading, &config_,
                                 [this](Event event, const Pictures& pictures) {
                                   record_.AddPictured(std::move(event), pictures);
                                 }};
  comparison_ = baselines_.stills() ? Comparison::OfStill(std::move(options))
                                    : Comparison::OfRecording(std::move(options));
  return absl::OkStatus();
}

absl::Status BaselineCheck::Add(const DecodedFrame& decoded, const Frame& frame) {
  return comparison_ == nullptr ? absl::OkStatus() : comparison_->Add(decoded, frame);
}

absl::Status BaselineCheck::Finish(const absl::Status& read, std::vector<Incident>& incidents,
                                   std::vector<std::string>& notes,
                                   std::vector<std::string>& unseen) {
  InputSummary& input = record_.mutable_summary();
  input.baseline = use_;
  if (comparison_ == nullptr) return absl::OkStatus();
  const bool crashed = std::ranges::any_of(
      incidents, [](const Incident& incident) { return incident.inspector != kDriftInspector; });
  Coverage coverage;
  const absl::Status status = comparison_->Finish(read.ok() && !crashed, coverage);
  const bool drifted = std::ranges::count(input.events, kDriftInspector, &Event::inspector) > 0;
  // A replay's own check has one small view of each second, and takes a changed one for drift.
  std::erase_if(incidents, [&](const Incident& incident) {
    return incident.inspector == kDriftInspector &&
           (drifted || (coverage.compared > 0 && coverage.reached_end));
  });
  input.baseline->frames = coverage.compared;
  JoinWithBaseline(coverage, input);
  std::ranges::move(coverage.notes, std::back_inserter(notes));
  std::ranges::move(coverage.unseen, std::back_inserter(unseen));
  return status;
}

}  // namespace glitchwatch
