#ifndef GLITCHWATCH_RESULTS_REPORT_SUMMARY_H_
#define GLITCHWATCH_RESULTS_REPORT_SUMMARY_H_

#include <filesystem>
#include <set>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "detect/events/signature.h"
#include "detect/log/error_status.h"
#include "frame/frame_stream.h"
#include "results/report/baseline_use.h"
#include "results/report/evidence/curve.h"
#include "results/report/evidence/frame_times.h"
#include "results/report/judged/gap.h"

namespace glitchwatch {

// An event as results hold it.
struct KeptEvent : Event {
  enum class Status : uint8_t {
    kNew,
    kKnown,
    kMinor,   // New, and below the floor of severity.
    kFlaky,   // New, and its test passed when it was played again.
    kOnBase,  // The branch that this one is judged against shows it too.
    kNotABug,
    kIntended,
  };

  int id = 0;  // From 1, through one output folder.
  Signature signature;
  uint64_t evidence_offset = 0;
  Status status = Status::kNew;
  std::string ticket;  // Of the known bug that it matches, even if that has expired.
  bool fails = true;   // It makes the run fail.
  std::vector<std::string> also_seen_by;  // Inspectors whose events became part of it.
  std::string also_on;                    // The base branch, if that shows it too.
  std::string name;                       // That a tester gave its bug. May be empty.

  int bug = 0;                // From 1. Events with one cause have one number.
  std::string title;          // Of that bug, and of no other.
  std::string built_in_kind;  // Empty unless it is plainly of one.

  const std::string& Title() const { return title.empty() ? Kind() : title; }
  // Its category or, without one, its built-in kind or its look.
  const std::string& Kind() const {
    return category.has_value() ? *category : (built_in_kind.empty() ? look : built_in_kind);
  }
};

std::string_view StatusName(KeptEvent::Status status);

// One error of a game's log. Only a new one is an event too.
struct ListedError {
  std::string source;
  std::string line;
  ErrorStatus status = ErrorStatus::kUnknown;
};

// Such as "build=812, level=docks".
std::string Describe(const Context& context);

// What came of playing a failed test once more.
enum class SecondPlay : uint8_t { kNone, kFailed, kPassed };

struct InputSummary {
  std::string input;
  std::string test_name;  // The same from one night to the next.
  Context tags;
  std::filesystem::path folder;  // Of a merged input: the scan that holds its evidence.
  int64_t frames = 0;
  double start_time = 0;  // The earliest and the latest of its frames' times.
  double end_time = 0;
  double threshold = 0;  // The regularity at which its events opened.
  std::optional<FramePercentiles> frame_times;
  std::vector<KeptEvent> events;
  Curve curve;
  std::vector<std::string> notes;  // What its user should know about how it was read.
  absl::Status status;             // Why it was not scanned to its end.
  int64_t ignored_frames = 0;      // Of `frames`: those that were skipped, or were not play.
  int64_t passed_over_frames = 0;  // That a game drew between those that were taken.
  std::vector<Gap> gaps;           // As it was read. GapsOf gives all of them.
  // Of a part of a stream that moved from one call to another: the last frame of the part before,
  // and its own last frame if it should have a part after.
  std::optional<int64_t> resumed_after;
  std::optional<int64_t> broke_off_after;
  Context telling_tags;  // After a merge: those in which it differs from other runs of its test.
  std::filesystem::path recording;  // Where `approve` finds it. Empty if it is nowhere on disk.
  uint64_t recording_bytes = 0;
  std::string recording_checksum;        // Of what was scanned. Release 0.2.0 noted none.
  bool still = false;                    // It is one screenshot.
  std::optional<BaselineUse> baseline;   // If it was to be compared with one.
  std::string command;                   // The shell's line that judges it again. May be empty.
  std::vector<std::string> log_sources;  // Where errors were looked for.
  std::vector<ListedError> logged_errors;
  std::set<int> places;  // Of the model's: those that it visited.
  SecondPlay second_play = SecondPlay::kNone;
  bool may_be_flaky = false;  // It passes if its second play did.

  bool AllIgnored() const { return frames > 0 && ignored_frames == frames; }
  // With its machine, if it has that tag, and its telling tags.
  std::string Title() const;
};

// Whether it differs from its baseline, or played another way.
bool HasChanged(const InputSummary& input);

// Whether it has an event that nothing excuses, and that its second play did not show.
bool IsFlaky(const InputSummary& input);

// One ticket of the known bugs.
struct TicketSummary {
  std::string ticket;
  std::string note;
  int64_t events = 0;
  bool expired = false;
  bool looked_for = true;  // The footage that could show it was judged.
};

// What a scan found.
struct Summary {
  struct Listed {
    const InputSummary* input;
    const KeptEvent* event;
  };

  ModelInfo model;
  Thresholds thresholds;
  std::vector<InputSummary> inputs;
  std::vector<TicketSummary> tickets;
  std::vector<std::string> left_out;      // Files that are part of no input.
  std::vector<std::string> notes;         // About the whole scan.
  std::vector<std::string> other_shards;  // The tests of its suite that it left to others.
  // Its bugs have their numbers in a project's history, and go by those and not by their events'.
  bool numbered_by_history = false;

  // The number that people know it by. Empty for a project's event that is of no bug.
  std::string NumberOf(const KeptEvent& event) const;
  // Such as "#3" for an event, or "Bug 12".
  std::string Label(const KeptEvent& event) const;
  bool HasModel() const { return !model.hash.empty(); }
  int64_t CountEvents() const;
  int64_t CountErrors() const;
  int64_t CountFrames() const;

  // Those that fail first, and then by severity.
  std::vector<Listed> WorstFirst() const;

  // The same, with the events of each bug together, in the place of its worst.
  std::vector<std::vector<Listed>> Bugs() const;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_SUMMARY_H_
