#ifndef GLITCHWATCH_REPORT_OUTPUT_FOLDER_H_
#define GLITCHWATCH_REPORT_OUTPUT_FOLDER_H_

#include <filesystem>
#include <map>
#include <vector>

#include "base/atomic_file.h"
#include "report/input_record.h"

namespace glitchwatch {

// Writes everything that a scan leaves in its folder. Nothing there changes before Commit.
class OutputFolder {
 public:
  static absl::StatusOr<OutputFolder> Create(const std::filesystem::path& folder);

  // Call once, before the first Append.
  void SetModel(const ModelInfo& model, const Thresholds& thresholds);
  // Takes all that the record has gathered. The record can go on, and keeps an open event.
  absl::Status Append(InputRecord& record);
  absl::Status Commit();

  const Summary& summary() const { return summary_; }

 private:
  OutputFolder(std::filesystem::path folder, AtomicFile scores, AtomicFile evidence);

  std::filesystem::path folder_;
  AtomicFile scores_;
  AtomicFile evidence_;
  std::vector<uint64_t> evidence_offsets_;
  Summary summary_;
  std::map<EventRank, Pictures> pictures_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_REPORT_OUTPUT_FOLDER_H_
