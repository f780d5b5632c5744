#ifndef GLITCHWATCH_REPORT_OUTPUT_FOLDER_H_
#define GLITCHWATCH_REPORT_OUTPUT_FOLDER_H_

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "base/atomic_file.h"
#include "frame/frame_stream.h"
#include "report/evidence.h"
#include "report/html_report.h"
#include "report/scores_csv.h"
#include "report/summary.h"

namespace glitchwatch {

// Writes everything that a scan leaves in its folder. Nothing there changes before Commit. Memory
// grows with the number of inputs and events, and not with the number of frames.
class OutputFolder {
 public:
  static absl::StatusOr<std::unique_ptr<OutputFolder>> Create(const std::filesystem::path& folder);

  // Call once, before the first result.
  void SetModel(const ModelInfo& model, const Thresholds& thresholds);

  void BeginInput(std::string input);
  // Call with each frame before it is pushed. May run beside Add.
  void OfferPicture(const Image& frame) { keeper_->Offer(frame); }
  void Add(const Result& result);
  // `status` is why the input was not scanned to its end. The return value is about writing.
  absl::Status EndInput(absl::Status status);

  absl::Status Commit();
  const Summary& summary() const { return summary_; }

 private:
  OutputFolder(std::filesystem::path folder, ScoresCsv scores, AtomicFile evidence);

  const std::filesystem::path folder_;
  ScoresCsv scores_;
  AtomicFile evidence_;
  std::vector<uint64_t> evidence_offsets_;
  Summary summary_;
  std::map<EventRank, Pictures> pictures_;  // Of the worst events only.
  std::unique_ptr<PictureKeeper> keeper_;
  std::optional<Event> open_event_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_REPORT_OUTPUT_FOLDER_H_
