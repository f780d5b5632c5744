#ifndef GLITCHWATCH_RESULTS_REPORT_INPUT_RECORD_H_
#define GLITCHWATCH_RESULTS_REPORT_INPUT_RECORD_H_

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>

#include "base/files/scratch_file.h"
#include "results/report/evidence/captioned_video.h"
#include "results/report/evidence/evidence.h"
#include "results/report/formats/scores_csv.h"
#include "results/report/judged/gap_log.h"
#include "results/report/summary.h"

namespace glitchwatch {

// Gathers the results of one recording or stream, until an OutputFolder takes them. Memory grows
// with the number of events, and not with the number of frames.
class InputRecord {
 public:
  struct Options {
    std::string name;
    std::string test_name;  // By default, the name.
    Context tags;
    size_t history = kLongHistory;
    std::filesystem::path video;  // Where a captioned copy goes. Empty for none.
    std::optional<int64_t> resumed_after;
    std::vector<Gap> gaps;  // Those that are known from the start.
    // Whether the configuration leaves out the frame of this time.
    std::function<bool(double time)> skipped = [](double) { return false; };
  };

  // Its scratch files go on the disk of `folder`.
  static absl::StatusOr<std::unique_ptr<InputRecord>> Create(const std::filesystem::path& folder,
                                                             const Options& options);

  // Call once, before the first result.
  void SetThresholds(const Thresholds& thresholds);

  // Call with each frame before it is pushed. May run beside Add.
  void OfferPicture(Image frame) { keeper_.Offer(std::move(frame)); }
  void Add(const Result& result);

  // An event that is known only at the end, such as a crash. It is pictured by the last frames.
  void AddAtEnd(std::string inspector, std::string look);

  // An event of which there is nothing to see, such as one in a second sound track.
  void AddUnpictured(const Event& event);
  // A whole event that was found outside the stream. May run beside Add.
  void AddPictured(Event event, const Pictures& pictures);
  // Takes back the gap that said, from the start, that only this inspector would not run.
  void NoteRunning(std::string_view inspector);
  // For this part of the stream and all later ones.
  void AddStandingGap(Gap gap) { standing_gaps_.push_back(std::move(gap)); }
  // The stream has broken off, and should go on in another record. Call before End.
  void NoteBreak() { summary_.broke_off_after = last_score_.frame; }

  // `status` is why the input was not scanned to its end. Each of `unseen` bars a pass.
  void End(absl::Status status, std::vector<std::string> notes = {},
           std::vector<std::string> unseen = {});

  const InputSummary& summary() const { return summary_; }
  // For when no more results will come.
  InputSummary& mutable_summary() { return summary_; }
  // The stretches that were skipped or were not play, for when no more results will come.
  std::span<const Gap> stretches() const { return gap_log_.gaps(); }
  uint64_t evidence_bytes() const { return evidence_.size(); }

 private:
  friend class OutputFolder;

  InputRecord(const Options& options, ScratchFile rows, ScratchFile evidence);
  void AddScore(const Score& score);
  void FoldUnfitEvents();
  // Leaves it empty, and ready to go on.
  InputSummary TakeSummary();

  std::mutex events_mutex_;  // Guards the events of summary_, and evidence_, as results come.
  InputSummary summary_;
  ScoreRows rows_;
  ScratchFile evidence_;
  PictureKeeper keeper_;
  FrameTimes frame_times_;
  std::optional<CaptionedVideo> video_;
  std::vector<Gap> standing_gaps_;
  const std::function<bool(double time)> skipped_;
  const bool resumed_;
  GapLog gap_log_;
  double release_ = 0;
  Score last_score_;
  std::map<int, double> seconds_in_places_;
  std::map<std::string, Event> open_events_;  // By inspector.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_INPUT_RECORD_H_
