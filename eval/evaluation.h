#ifndef GLITCHWATCH_EVAL_EVALUATION_H_
#define GLITCHWATCH_EVAL_EVALUATION_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "eval/metrics/bootstrap.h"
#include "eval/metrics/category_figures.h"
#include "eval/metrics/ranking.h"
#include "eval/metrics/rate_figures.h"
#include "eval/scored_clip.h"
#include "frame/frame_stream.h"

namespace glitchwatch {

// docs/evaluation.md defines each measure. One that the data cannot give is missing.

// The figures of one kind of bug, or of the bugs of one size.
struct Figures {
  std::string name;
  bool lasting = false;
  bool by_clip = false;  // Its frames have no labels, so whole clips are ranked against clean ones.
  std::optional<double> auc;
  std::optional<Interval> auc_interval;
  std::optional<double> average_precision;
  std::vector<Ranking::RocPoint> roc;
  int64_t stretches = 0;
  std::optional<double> caught;
  std::optional<double> delay_seconds;  // The median, over caught stretches.
  std::optional<double> located;
};

// A bug that no event caught, at the frame in which it is largest.
struct Miss {
  size_t clip = 0;
  int64_t frame = 0;
  std::optional<double> share;
};

struct Evaluation {
  std::optional<double> mean_auc;
  std::optional<Interval> mean_auc_interval;
  std::optional<double> passing_auc;  // The same mean, over one sort of kinds.
  std::optional<double> lasting_auc;
  std::optional<double> located;
  int64_t stretches = 0;
  double clean_minutes = 0;
  std::vector<Figures> kinds;
  std::vector<Figures> sizes;
  std::vector<RateFigures> rates;
  CategoryFigures categories;
  std::vector<Miss> misses;
};

// The rate that was asked for, and then some others to compare it with.
absl::StatusOr<std::vector<Thresholds>> ThresholdsToEvaluate(const Calibration& calibration,
                                                             double false_alarms_per_hour);

// There is one entry in `rates` for each of `thresholds`. The other figures use the first, which
// must exist. None may be stricter than the clips were scored at.
Evaluation Evaluate(std::span<const ScoredClip> clips, std::span<const Thresholds> thresholds);

// Scores the clips and evaluates them. What rests on seconds of evidence is not in the scores, so
// if a rate to compare with is stricter than the one in `options`, they are scored again at that.
absl::StatusOr<Evaluation> EvaluateModel(Engine& engine, std::span<const LabelledClip> clips,
                                         ScoringOptions options, const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_EVAL_EVALUATION_H_
