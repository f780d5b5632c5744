#include "results/approvals/baseline_check.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "base/text/text.h"
#include "detect/baseline/alignment/shape.h"
#include "frame/place_name.h"
#include "results/approvals/one_event.h"

namespace glitchwatch {

absl::Status BaselineCheck::Start(const std::filesystem::path& path, ReadOptions& reading,
                                  const Progress& progress) {
  const InputSummary& input = record_.summary();
  use_.folder = baselines_.folder();
  std::error_code ignored;
  const bool is_file = baselines_.stills() || std::filesystem::is_regular_file(path, ignored);
  GW_ASSIGN_OR_RETURN(baseline_, baselines_.Of(input.test_name, is_file, input.tags));
  const std::vector<std::filesystem::path>& runs = baseline_.runs.files;
  use_.runs.assign(runs.begin(), runs.end());
  if (runs.empty() && !baselines_.stills()) return absl::OkStatus();
  // A fault that blackens the sky must not be cut off as a bar, unless a model needs the bars gone.
  ReadOptions whole = reading;
  whole.remove_bars = false;
  if (!baselines_.stills() && !path.empty() && reading.model_size.Area() == 0 &&
      HaveOneShape(FirstSize(path, whole), FirstSize(runs.front(), whole)))
    reading = whole;
  BaselineComparison::Options options = {runs, reading, &config_,
                                         [this](Event event, const Pictures& pictures) {
                                           record_.AddPictured(std::move(event), pictures);
                                         }};
  options.still = path;
  if (!baselines_.stills()) {
    absl::StatusOr<TestNoise> known = NoiseOf(baseline_.runs, config_, progress);
    GW_RETURN_IF_ERROR(About("its baseline", known.status()));
    noise_notes_ = std::move(known->notes);
    if (!known->noise.empty())
      noise_notes_.push_back("is known to differ from itself, " + known->noise.WhereAndWhen());
    options.noise = std::move(known->noise);
  }
  comparison_ = baselines_.stills() ? BaselineComparison::OfStill(std::move(options))
                                    : BaselineComparison::OfRecording(std::move(options));
  return absl::OkStatus();
}

absl::Status BaselineCheck::Add(const DecodedFrame& decoded, const Frame& frame) {
  return comparison_ == nullptr ? absl::OkStatus() : comparison_->Add(decoded, frame);
}

void BaselineCheck::NoteNoise(const Coverage& coverage, bool whole,
                              std::vector<std::string>& notes) const {
  const InputSummary& input = record_.summary();
  std::ranges::copy(noise_notes_, std::back_inserter(notes));
  if (whole && input.events.empty() && coverage.unseen.empty() && !baselines_.stills()) {
    const absl::Status kept = LearnFromPassingRun(baseline_.runs, coverage.noise);
    if (!kept.ok())
      notes.push_back(absl::StrCat("showed noise that could not be kept: ", kept.message()));
  }
  const auto build = input.tags.find("build");
  if (!HasChanged(input) || build == input.tags.end() ||
      std::ranges::count(baseline_.builds, build->second) == 0)
    return;
  const Event& first = *std::ranges::min_element(input.events, {}, &Event::first_frame);
  notes.push_back(absl::StrCat(
      "differs from the approved run of the very same build (first at ",
      ClockTime(first.start_time), ", ", PlaceName(first.region),
      "), so the test does not repeat. If this run is right too, 'approve --add' it, and that "
      "difference is learned as noise; or else fix the game's seed and clock, or mask the place"));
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
  input.baseline->loose = coverage.loose;
  JoinWithBaseline(coverage, input);
  NoteNoise(coverage, read.ok() && status.ok() && incidents.empty(), notes);
  std::ranges::move(coverage.notes, std::back_inserter(notes));
  std::ranges::move(coverage.unseen, std::back_inserter(unseen));
  return status;
}

}  // namespace glitchwatch
