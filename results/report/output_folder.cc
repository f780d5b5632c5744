#include "results/report/output_folder.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/files/edit_lock.h"
#include "base/status.h"
#include "detect/events/event_tracker.h"
#include "media/folders/folder_listing.h"
#include "results/report/formats/events_json.h"
#include "results/report/formats/evidence_json.h"
#include "results/report/formats/junit.h"
#include "results/report/formats/markdown_summary.h"
#include "results/report/pages/diagram.h"
#include "results/report/pages/html_report.h"

namespace glitchwatch {
namespace {

// Each is an open file until it is in place.
constexpr size_t kDiagramsAtOnce = 200;

absl::Status Stage(const std::filesystem::path& path, std::string_view bytes,
                   std::vector<AtomicFile>& files) {
  GW_ASSIGN_OR_RETURN(AtomicFile file, AtomicFile::Create(path));
  files.emplace_back(std::move(file)).Write(bytes);
  return absl::OkStatus();
}

absl::Status StageVerdict(const Summary& summary, const std::filesystem::path& folder,
                          const std::filesystem::path& evidence, std::vector<AtomicFile>& files) {
  GW_RETURN_IF_ERROR(Stage(folder / "report.html", "", files));
  GW_RETURN_IF_ERROR(WriteHtmlReport(summary, folder, evidence, files.back()));
  GW_RETURN_IF_ERROR(Stage(folder / "junit.xml", JunitXml(summary), files));
  GW_RETURN_IF_ERROR(Stage(folder / "summary.md", MarkdownSummary(summary), files));
  return Stage(folder / "events.json", EventsJson(summary, folder), files);
}

}  // namespace

absl::StatusOr<OutputFolder> OutputFolder::Create(const std::filesystem::path& folder) {
  GW_RETURN_IF_ERROR(MakeFolder(folder));
  RemoveAbandoned(folder);
  GW_ASSIGN_OR_RETURN(AtomicFile scores, AtomicFile::Create(folder / "scores.csv"));
  GW_ASSIGN_OR_RETURN(AtomicFile evidence, AtomicFile::Create(folder / "evidence.jsonl"));
  scores.Write(kScoresHeader);
  return OutputFolder(folder, std::move(scores), std::move(evidence));
}

OutputFolder::OutputFolder(std::filesystem::path folder, AtomicFile scores, AtomicFile evidence)
    : folder_(std::move(folder)), scores_(std::move(scores)), evidence_(std::move(evidence)) {}

void OutputFolder::SetModel(const ModelInfo& model, const Thresholds& thresholds) {
  summary_.model = model;
  summary_.thresholds = thresholds;
  evidence_.Write(EvidenceHeader(model));
}

absl::Status OutputFolder::Append(InputRecord& record) {
  InputSummary& input = summary_.inputs.emplace_back(record.TakeSummary());
  for (KeptEvent& event : input.events) event.evidence_offset += evidence_.size();
  if (!summary_.HasModel()) input.gaps.push_back(NotRun({std::string(kRegularityInspector)}));

  absl::Status status = record.rows_.Drain(record.summary_.input,
                                           [this](std::string_view row) { scores_.Write(row); });
  status.Update(
      record.evidence_.Drain(1 << 16, [this](std::string_view bytes) { evidence_.Write(bytes); }));
  return status;
}

absl::StatusOr<AtomicFile> OutputFolder::WriteFeatures() const {
  GW_ASSIGN_OR_RETURN(AtomicFile features, AtomicFile::Create(folder_ / "features.jsonl"));
  features.Write(FeaturesHeader(summary_.model));
  for (const InputSummary& input : summary_.inputs) features.Write(FeatureLines(input));
  return features;
}

// An earlier scan's would pass for this one's.
void OutputFolder::RemoveOldDiagrams() const {
  for (const std::filesystem::path& old :
       ListFolder(folder_ / "diagrams").value_or(FolderListing()).images) {
    const std::string name = old.filename().string();
    std::error_code ignored;
    if (name.find_first_not_of("0123456789") == 4 && name[4] == '-')
      std::filesystem::remove(old, ignored);
  }
}

absl::Status OutputFolder::WriteDiagrams(size_t first, size_t end,
                                         std::vector<AtomicFile>& files) const {
  const std::filesystem::path diagrams = folder_ / "diagrams";
  for (size_t i = first; i < std::min(end, summary_.inputs.size()) && summary_.HasModel(); ++i) {
    const InputSummary& input = summary_.inputs[i];
    if (input.frames == 0) continue;
    GW_RETURN_IF_ERROR(MakeFolder(diagrams));
    GW_RETURN_IF_ERROR(
        Stage(diagrams / (FileStem(i + 1, input.input) + ".png"), Diagram(input), files));
  }
  return absl::OkStatus();
}

absl::Status OutputFolder::Commit(const Policy& policy) {
  Triage(policy, summary_);
  GW_RETURN_IF_ERROR(evidence_.Flush());
  const std::filesystem::path evidence = evidence_.working_path();
  std::vector<AtomicFile> files;
  files.push_back(std::move(scores_));
  files.push_back(std::move(evidence_));
  GW_ASSIGN_OR_RETURN(AtomicFile features, WriteFeatures());
  files.push_back(std::move(features));
  GW_RETURN_IF_ERROR(WriteDiagrams(0, kDiagramsAtOnce, files));
  GW_RETURN_IF_ERROR(StageVerdict(summary_, folder_, evidence, files));

  GW_ASSIGN_OR_RETURN(const EditLock lock, EditLock::Take({folder_ / "events.json"}));
  GW_RETURN_IF_ERROR(CommitTogether(files, [this] { RemoveOldDiagrams(); }));
  for (size_t first = kDiagramsAtOnce; first < summary_.inputs.size(); first += kDiagramsAtOnce) {
    files.clear();
    GW_RETURN_IF_ERROR(WriteDiagrams(first, first + kDiagramsAtOnce, files));
    GW_RETURN_IF_ERROR(CommitTogether(files));
  }
  return absl::OkStatus();
}

absl::Status WriteVerdict(const Summary& summary, const std::filesystem::path& folder) {
  std::vector<AtomicFile> files;
  GW_RETURN_IF_ERROR(StageVerdict(summary, folder, folder, files));
  GW_ASSIGN_OR_RETURN(const EditLock lock, EditLock::Take({folder / "events.json"}));
  return CommitTogether(files);
}

}  // namespace glitchwatch
