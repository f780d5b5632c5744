#ifndef GLITCHWATCH_RESULTS_REPORT_OUTPUT_FOLDER_H_
#define GLITCHWATCH_RESULTS_REPORT_OUTPUT_FOLDER_H_

#include <filesystem>

#include "base/files/atomic_file.h"
#include "results/report/input_record.h"
#include "results/report/triage/triage.h"

namespace glitchwatch {

// Writes everything that a scan leaves in its folder. Nothing there changes before Commit, but for
// captioned videos. That writes every file before it replaces any, while other scans wait.
class OutputFolder {
 public:
  static absl::StatusOr<OutputFolder> Create(const std::filesystem::path& folder);

  // Call once, before the first Append.
  void SetModel(const ModelInfo& model, const Thresholds& thresholds);

  // Takes all that the record has gathered. The record can go on, and keeps its open events.
  absl::Status Append(InputRecord& record);

  void AddNote(std::string note) { summary_.notes.push_back(std::move(note)); }
  void AddLeftOut(std::string files) { summary_.left_out.push_back(std::move(files)); }
  void LeaveToOtherShards(std::vector<std::string> tests) {
    summary_.other_shards = std::move(tests);
  }

  absl::Status Commit(const Policy& policy = {});

  const Summary& summary() const { return summary_; }

 private:
  OutputFolder(std::filesystem::path folder, AtomicFile scores, AtomicFile evidence);
  absl::StatusOr<AtomicFile> WriteFeatures() const;
  void RemoveOldDiagrams() const;
  // Of the inputs from `first` up to `end`.
  absl::Status WriteDiagrams(size_t first, size_t end, std::vector<AtomicFile>& files) const;

  std::filesystem::path folder_;
  AtomicFile scores_;
  AtomicFile evidence_;
  Summary summary_;
};

// The files that state the verdict: report.html, junit.xml, summary.md and, last, events.json.
absl::Status WriteVerdict(const Summary& summary, const std::filesystem::path& folder);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_OUTPUT_FOLDER_H_
