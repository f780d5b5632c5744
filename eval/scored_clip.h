#ifndef GLITCHWATCH_EVAL_SCORED_CLIP_H_
#define GLITCHWATCH_EVAL_SCORED_CLIP_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/progress.h"
#include "detect/pipeline/engine.h"
#include "eval/data/data_set.h"
#include "media/recording.h"

namespace glitchwatch {

struct StoredScan;

struct ScoredFrame {
  double time = 0;
  double regularity = 1;
  bool bug = false;
  std::optional<double> share;  // Of the picture that the bug changed.
  std::optional<bool> located;  // Whether the heat map peaks inside the bug's box, if it has one.
  bool warming_up = false;
};

struct ScoredEvent {
  std::string inspector;
  int64_t first_frame = 0;
  int64_t last_frame = 0;
  bool in_place = false;  // It points at the bug, in the frame that shows it best.
  // What it is grouped and named by.
  std::string description;
  std::vector<float> curve;
  std::vector<float> embedding;
  bool new_place = false;  // The model knows the game, and not this place in it.

  // Or else it says only that the model does not fit.
  bool IsBug() const;
};

struct ScoredClip {
  std::string kind;  // Empty for a bug-free recording.
  // False when all that is known is that the bug shows somewhere in it.
  bool frames_labelled = true;
  double seconds = 0;
  std::vector<ScoredFrame> frames;
  std::vector<ScoredEvent> events;              // Of every inspector.
  std::optional<double> false_alarms_per_hour;  // That `events` were found at.

  // The bug is there whenever its thing is in view, as in a build with a broken asset.
  bool IsLasting() const;
};

struct ScoringOptions {
  double image_rate = kDefaultImageRate;
  // A frame with a mask is buggy when more than this many of its pixels are set.
  int mask_threshold = 0;
  double false_alarms_per_hour = kDefaultFalseAlarmsPerHour;
  std::filesystem::path cache;  // A folder for ScoreCache. May be empty.
};

// Sends each recording through the pipeline that scans use, and joins its scores to its labels.
absl::StatusOr<std::vector<ScoredClip>> ScoreClips(Engine& engine,
                                                   std::span<const LabelledClip> clips,
                                                   const ScoringOptions& options,
                                                   const Progress& progress);

// The same for what another tool found: regularity is 0 in its findings, and 1 elsewhere.
absl::StatusOr<ScoredClip> ScoreByFindings(const LabelledClip& clip, const LabelFile& findings,
                                           const ScoringOptions& options, const Progress& progress);

// The same for the events that a scan, by any release, reported for it.
absl::StatusOr<ScoredClip> ScoreByScan(const LabelledClip& clip, const StoredScan& scan,
                                       const ScoringOptions& options, const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_EVAL_SCORED_CLIP_H_
