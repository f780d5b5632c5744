#include "report/output_folder.h"

#include <utility>

#include "analysis/event_tracker.h"
#include "base/status.h"
#include "report/events_json.h"
#include "report/junit.h"

namespace glitchwatch {
namespace {

constexpr size_t kMostPicturesInReport = 200;

}  // namespace

absl::StatusOr<std::unique_ptr<OutputFolder>> OutputFolder::Create(
    const std::filesystem::path& folder) {
  std::error_code error;
  std::filesystem::create_directories(folder, error);
  if (error)
    return absl::ErrnoToStatus(error.value(),
                               absl::StrCat(folder.string(), ": cannot be made a folder"));
  GW_ASSIGN_OR_RETURN(ScoresCsv scores, ScoresCsv::Create(folder / "scores.csv"));
  GW_ASSIGN_OR_RETURN(AtomicFile evidence, AtomicFile::Create(folder / "evidence.jsonl"));
  return std::unique_ptr<OutputFolder>(
      new OutputFolder(folder, std::move(scores), std::move(evidence)));
}

OutputFolder::OutputFolder(std::filesystem::path folder, ScoresCsv scores, AtomicFile evidence)
    : folder_(std::move(folder)), scores_(std::move(scores)), evidence_(std::move(evidence)) {}

void OutputFolder::SetModel(const ModelInfo& model, const Thresholds& thresholds) {
  summary_.model = model;
  summary_.thresholds = thresholds;
  evidence_.Write(EvidenceHeader(model));
}

void OutputFolder::BeginInput(std::string input) {
  summary_.inputs.push_back({.input = std::move(input)});
  keeper_ = std::make_unique<PictureKeeper>();
}

void OutputFolder::Add(const Result& result) {
  InputSummary& input = summary_.inputs.back();
  std::optional<Pictures> pictures = keeper_->Follow(result);
  if (const Score* score = std::get_if<Score>(&result)) {
    scores_.Add(*score);
    input.curve.Add({score->time, score->regularity});
    input.seconds = score->time;
    ++input.frames;
    if (open_event_.has_value() && score->regularity < summary_.thresholds.release)
      Extend(*open_event_, *score);
  } else if (const auto* opened = std::get_if<EventOpened>(&result)) {
    open_event_ = opened->event;
  } else if (pictures.has_value()) {
    const Event& event = std::get<EventClosed>(result).event;
    evidence_offsets_.push_back(evidence_.size());
    evidence_.Write(EvidenceLine(input.input, event, *pictures));
    pictures->frames.clear();
    pictures_[{event.min_regularity, summary_.inputs.size() - 1, input.events.size()}] =
        *std::move(pictures);
    if (pictures_.size() > kMostPicturesInReport) pictures_.erase(std::prev(pictures_.end()));
    input.events.push_back(event);
    open_event_.reset();
  }
}

absl::Status OutputFolder::EndInput(absl::Status status) {
  // A server that is lost cannot close its event, but the bug was still seen.
  if (open_event_.has_value()) Add(EventClosed{*open_event_});
  summary_.inputs.back().status = std::move(status);
  return scores_.EndInput(summary_.inputs.back().input);
}

absl::Status OutputFolder::Commit() {
  GW_RETURN_IF_ERROR(scores_.Commit());
  GW_RETURN_IF_ERROR(evidence_.Commit());
  GW_RETURN_IF_ERROR(
      WriteFileAtomically(folder_ / "features.jsonl", FeaturesJsonl(summary_, evidence_offsets_)));
  GW_RETURN_IF_ERROR(WriteFileAtomically(folder_ / "report.html", HtmlReport(summary_, pictures_)));
  GW_RETURN_IF_ERROR(WriteFileAtomically(folder_ / "junit.xml", JunitXml(summary_)));
  return WriteFileAtomically(folder_ / "events.json", EventsJson(summary_));
}

}  // namespace glitchwatch
