#ifndef GLITCHWATCH_EVAL_METRICS_CATEGORY_FIGURES_H_
#define GLITCHWATCH_EVAL_METRICS_CATEGORY_FIGURES_H_

#include <map>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "detect/clustering/grouping.h"
#include "eval/scored_clip.h"

namespace glitchwatch {

// As scikit-learn defines them, with noise counted as one cluster.
struct Agreement {
  double homogeneity = 1;
  double completeness = 1;
  double v_measure = 1;
};

Agreement CompareLabels(std::span<const std::string> kinds, std::span<const int> clusters);

struct ClusterFigures {
  Method method = Method::kDefault;
  bool without_clipping = false;  // Camera and geometry clipping are left out, as in the paper.
  int points = 0;
  int kinds = 0;
  int clusters = 0;  // Not counting noise.
  double noise_share = 0;
  Agreement agreement;
};

// Of the events that have a description and overlap a labelled bug.
struct CategoryFigures {
  std::vector<ClusterFigures> clusterings;
  // Each event is named from five events of each kind in other clips. No name counts as wrong.
  std::optional<double> named_rightly;
  // The share that rightly get no name when their own kind has no example.
  std::optional<double> unknown_left_unnamed;
  // By true kind, then by the name given, which is empty for none.
  std::map<std::string, std::map<std::string, int>> confusion;
};

CategoryFigures MeasureCategories(std::span<const ScoredClip> clips);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_EVAL_METRICS_CATEGORY_FIGURES_H_
