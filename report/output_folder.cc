#include "report/output_folder.h"

#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "report/events_json.h"
#include "report/junit.h"

namespace glitchwatch {

absl::StatusOr<OutputFolder> OutputFolder::Create(const std::filesystem::path& folder) {
  GW_RETURN_IF_ERROR(MakeFolder(folder));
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
  for (const uint64_t offset : std::exchange(record.evidence_offsets_, {}))
    evidence_offsets_.push_back(evidence_.size() + offset);
  for (auto& [rank, pictures] : std::exchange(record.pictures_, {})) {
    KeepIfAmongWorst({std::get<0>(rank), summary_.inputs.size(), std::get<2>(rank)},
                     std::move(pictures), pictures_);
  }
  summary_.inputs.push_back(std::exchange(record.summary_, {.input = record.summary_.input}));
  absl::Status status = record.rows_.Drain(record.summary_.input,
                                           [this](std::string_view row) { scores_.Write(row); });
  status.Update(
      record.evidence_.Drain(1 << 16, [this](std::string_view bytes) { evidence_.Write(bytes); }));
  return status;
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
