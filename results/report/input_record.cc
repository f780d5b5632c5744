#include "results/report/input_record.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status.h"
#include "detect/clustering/features.h"
#include "detect/events/event_tracker.h"
#include "detect/events/unfit_time.h"
#include "results/report/evidence/describe_pictures.h"
#include "results/report/formats/evidence_json.h"
#include "results/report/places.h"
#include "results/report/test_name.h"

namespace glitchwatch {

absl::StatusOr<std::unique_ptr<InputRecord>> InputRecord::Create(
    const std::filesystem::path& folder, const Options& options) {
  GW_ASSIGN_OR_RETURN(ScratchFile rows, ScratchFile::Create(folder));
  GW_ASSIGN_OR_RETURN(ScratchFile evidence, ScratchFile::Create(folder));
  return std::unique_ptr<InputRecord>(
      new InputRecord(options, std::move(rows), std::move(evidence)));
}

InputRecord::InputRecord(const Options& options, ScratchFile rows, ScratchFile evidence)
    // A spreadsheet would run a cell that starts like a formula. With "./" a path stays the same.
    : summary_{
          .input = (options.name.find_first_of("=+-@\t\r") == 0 ? "./" : "") + options.name,
          .test_name = AsTestName(options.test_name.empty() ? options.name : options.test_name),
          .tags = options.tags,
          .resumed_after = options.resumed_after},
      rows_(std::move(rows)),
      evidence_(std::move(evidence)),
      keeper_(options.history, options.video.empty() ? kLongestPictureSide : kLongestVideoSide),
      standing_gaps_(options.gaps),
      skipped_(options.skipped),
      resumed_(options.resumed_after.has_value()) {
  if (!options.video.empty()) video_.emplace(options.video);
}

void InputRecord::SetThresholds(const Thresholds& thresholds) {
  summary_.threshold = thresholds.open;
  release_ = thresholds.release;
}

void InputRecord::AddScore(const Score& score) {
  rows_.Add(score);
  frame_times_.Add(score.frame_seconds);
  summary_.curve.Add(
      {score.time, static_cast<float>(score.regularity), static_cast<float>(score.frame_seconds)});
  summary_.start_time = std::min(summary_.frames == 0 ? HUGE_VAL : summary_.start_time, score.time);
  summary_.end_time = std::max(summary_.frames == 0 ? -HUGE_VAL : summary_.end_time, score.time);
  ++summary_.frames;
  if (score.ignored) ++summary_.ignored_frames;
  if (score.place.has_value() && !score.ignored && summary_.frames > 1) {
    double& seconds = seconds_in_places_[*score.place];
    seconds += std::clamp(score.time - last_score_.time, 0.0, kSecondsOfAVisit / 2);
    if (seconds >= kSecondsOfAVisit) summary_.places.insert(*score.place);
  }
  gap_log_.Add(score, skipped_(score.time));
  last_score_ = {score.frame, score.time, score.regularity};

  // In case the stream breaks off, and cannot close them.
  for (auto& [inspector, event] : open_events_) {
    if (inspector == kRegularityInspector && score.regularity >= release_) continue;
    event.last_frame = score.frame;
    event.end_time = score.time;
    event.min_regularity = std::fmin(event.min_regularity, score.regularity);
  }
  if (video_.has_value() && keeper_.latest() != nullptr) {
    const auto showing = std::ranges::find(open_events_, score.frame,
                                           [](const auto& open) { return open.second.last_frame; });
    video_->Add(*keeper_.latest(), score,
                showing == open_events_.end() ? "" : showing->second.look);
  }
}

void InputRecord::Add(const Result& result) {
  const std::optional<Pictures> pictures = keeper_.Follow(result);
  if (const Score* score = std::get_if<Score>(&result)) return AddScore(*score);
  Event event = *EventOf(result);
  if (!pictures.has_value()) {
    open_events_[event.inspector] = event;
    return;
  }
  if (event.description.empty()) event.description = DescribePictures(event, *pictures);
  const std::scoped_lock lock(events_mutex_);
  summary_.events.push_back({event, 0, pictures->signature, evidence_.size()});
  evidence_.Append(EvidenceLine(summary_.input, event, *pictures));
  open_events_.erase(event.inspector);
}

void InputRecord::AddAtEnd(std::string inspector, std::string look) {
  const Event event = {
      .inspector = std::move(inspector),
      .first_frame = last_score_.frame,
      .last_frame = last_score_.frame,
      .start_time = last_score_.time,
      .end_time = last_score_.time,
      .min_regularity = summary_.frames > 0 ? last_score_.regularity : kNoRegularity,
      .severity = 1,
      .context = summary_.tags,
      .look = std::move(look),
      .curve = std::vector<float>(kEventCurveLength),
      .worst_frame = last_score_.frame};
  Add(EventOpened{event});
  Add(EventClosed{event});
}

void InputRecord::AddUnpictured(const Event& event) {
  summary_.events.push_back({event, 0, {}, evidence_.size()});
  evidence_.Append(EvidenceLine(summary_.input, event, {}));
}

void InputRecord::AddPictured(Event event, const Pictures& pictures) {
  event.context.insert(summary_.tags.begin(), summary_.tags.end());
  if (event.description.empty()) event.description = DescribePictures(event, pictures);
  const std::scoped_lock lock(events_mutex_);
  summary_.events.push_back({event, 0, pictures.signature, evidence_.size()});
  evidence_.Append(EvidenceLine(summary_.input, event, pictures));
}

void InputRecord::NoteRunning(std::string_view inspector) {
  std::erase(standing_gaps_, NotRun({std::string(inspector)}));
}

void InputRecord::FoldUnfitEvents() {
  std::vector<KeptEvent>& events = summary_.events;
  std::optional<KeptEvent> whole;
  UnfitTime unfit_time;
  for (const KeptEvent& event : events) {
    if (event.inspector != kModelFitInspector) continue;
    unfit_time.seconds += event.end_time - event.start_time;
    if (!whole.has_value()) whole = event;
    whole->last_frame = event.last_frame;
    whole->end_time = event.end_time;
    whole->min_regularity = std::min(whole->min_regularity, event.min_regularity);
  }
  const double seconds = summary_.end_time - summary_.start_time;
  if (!whole.has_value() || !unfit_time.IsMostOf(seconds)) return;
  unfit_time.new_place = whole->look == kNewPlaceLook;
  std::erase_if(events, [&](const Event& event) {
    return event.inspector == kModelFitInspector ||
           (event.inspector == kRegularityInspector && unfit_time.VoidsFindingsOf(seconds));
  });
  events.push_back(*std::move(whole));
}

InputSummary InputRecord::TakeSummary() {
  FoldUnfitEvents();
  std::ranges::move(gap_log_.Take(), std::back_inserter(summary_.gaps));
  std::ranges::copy(standing_gaps_, std::back_inserter(summary_.gaps));
  std::ranges::stable_sort(summary_.events, {}, &Event::first_frame);
  summary_.frame_times = std::exchange(frame_times_, {}).Percentiles();
  return std::exchange(summary_, {.input = summary_.input,
                                  .test_name = summary_.test_name,
                                  .tags = summary_.tags,
                                  .threshold = summary_.threshold});
}

void InputRecord::End(absl::Status status, std::vector<std::string> notes,
                      std::vector<std::string> unseen) {
  // A stream that broke off cannot close its events, but the bugs were still seen.
  while (!open_events_.empty()) Add(EventClosed{open_events_.begin()->second});
  if (video_.has_value()) status.Update(video_->Finish());
  summary_.status = std::move(status);
  summary_.notes = std::move(notes);
  for (std::string& part : unseen) summary_.gaps.push_back({Gap::Cause::kLost, std::move(part)});
  // The play of a stream that moved between servers may be in another part.
  if (std::optional<Gap> gap = gap_log_.LackOfPlay();
      gap.has_value() && !resumed_ && !summary_.broke_off_after.has_value())
    summary_.gaps.push_back(*std::move(gap));
  keeper_.Forget();
}

}  // namespace glitchwatch
