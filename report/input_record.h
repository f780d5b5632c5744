#ifndef GLITCHWATCH_REPORT_INPUT_RECORD_H_
#define GLITCHWATCH_REPORT_INPUT_RECORD_H_

#include <filesystem>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/scratch_file.h"
#include "frame/frame_stream.h"
#include "report/evidence.h"
#include "report/html_report.h"
#include "report/scores_csv.h"
#include "report/summary.h"

namespace glitchwatch {

// Gathers the results of one recording or stream, until an OutputFolder takes them. Memory grows
// with the number of events, and not with the number of frames.
class InputRecord {
 public:
  // Its scratch files go on the disk of `folder`.
  static absl::StatusOr<std::unique_ptr<InputRecord>> Create(const std::filesystem::path& folder,
                                                             const std::string& name);

  // Call once, before the first result.
  void SetThresholds(const Thresholds& thresholds) { release_ = thresholds.release; }
  // Call with each frame before it is pushed. May run beside Add.
  void OfferPicture(const Image& frame) { keeper_.Offer(frame); }
  void Add(const Result& result);
  // `status` is why the input was not scanned to its end.
  void End(absl::Status status);
  // Forgets what it has gathered, and goes on.
  void Discard();

  const InputSummary& summary() const { return summary_; }
  uint64_t evidence_bytes() const { return evidence_.size(); }

 private:
  friend class OutputFolder;

  InputRecord(std::string name, ScratchFile rows, ScratchFile evidence);

  InputSummary summary_;
  ScoreRows rows_;
  ScratchFile evidence_;
  std::vector<uint64_t> evidence_offsets_;
  std::map<EventRank, Pictures> pictures_;  // Of the worst events only.
  PictureKeeper keeper_;
  double release_ = 0;
  std::optional<Event> open_event_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_REPORT_INPUT_RECORD_H_
