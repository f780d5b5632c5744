#include "eval/metrics/category_figures.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <utility>

#include "absl/strings/match.h"
#include "base/random.h"
#include "detect/clustering/features.h"
#include "detect/clustering/namer.h"
#include "detect/description/likeness.h"

namespace glitchwatch {
namespace {

constexpr int kExamplesOfAKind = 5;

struct Known {
  size_t clip;
  std::string kind;
  Point point;
};

template <typename Counts>
double Entropy(const Counts& counts, double total) {
  double entropy = 0;
  for (const auto& [key, count] : counts) entropy -= count / total * std::log(count / total);
  return entropy;
}

bool IsClipping(std::string_view kind) {
  return absl::StrContainsIgnoreCase(kind, "clipping") &&
         (absl::StartsWithIgnoreCase(kind, "camera") ||
          absl::StartsWithIgnoreCase(kind, "geometry"));
}

std::vector<Known> Gather(std::span<const ScoredClip> clips, Method method) {
  std::vector<Known> known;
  for (size_t i = 0; i < clips.size(); ++i) {
    const ScoredClip& clip = clips[i];
    if (clip.kind.empty()) continue;
    if (method == Method::kVideoCurve) {
      if (!(clip.false_alarms_per_hour > 0)) continue;  // Findings come with no curve.
      std::vector<float> curve(clip.frames.size());
      std::ranges::transform(clip.frames, curve.begin(), [](const ScoredFrame& frame) {
        return static_cast<float>(frame.regularity);
      });
      known.push_back({i, clip.kind, VideoCurve(curve)});
      continue;
    }
    for (const ScoredEvent& event : clip.events) {
      const auto frames = std::span(clip.frames)
                              .subspan(event.first_frame, event.last_frame - event.first_frame + 1);
      if (clip.frames_labelled && std::ranges::none_of(frames, &ScoredFrame::bug)) continue;
      const Description description = Description::Parse(event.description);
      if (description.empty() || (method == Method::kEmbedding && event.embedding.empty()))
        continue;
      known.push_back({i, clip.kind, event.curve});
      if (method == Method::kDefault) known.back().point = KindPoint(description);
      if (method == Method::kEmbedding)
        known.back().point = EventPoint(event.embedding, event.curve);
    }
  }
  return known;
}

void AddClustering(std::span<const Known> known, Method method, bool without_clipping,
                   CategoryFigures& figures) {
  std::vector<std::string> kinds;
  std::vector<Point> points;
  for (const Known& item : known) {
    if (without_clipping && IsClipping(item.kind)) continue;
    kinds.push_back(item.kind);
    points.push_back(item.point);
  }
  if (points.size() < 2 || (without_clipping && points.size() == known.size())) return;
  const Grouping grouping = Group(points, {.method = method});
  figures.clusterings.push_back(
      {.method = method,
       .without_clipping = without_clipping,
       .points = static_cast<int>(points.size()),
       .kinds = static_cast<int>(std::set(kinds.begin(), kinds.end()).size()),
       .clusters = grouping.count,
       .noise_share = static_cast<double>(std::ranges::count(grouping.clusters, kNoise)) /
                      static_cast<double>(points.size()),
       .agreement = CompareLabels(kinds, grouping.clusters)});
}

void AddNaming(std::span<const Known> known, CategoryFigures& figures) {
  if (known.empty()) return;
  std::vector<const Known*> shuffled;
  for (const Known& item : known) shuffled.push_back(&item);
  Random random(0);
  int right = 0;
  int unnamed = 0;
  for (const Known& item : known) {
    random.Shuffle(shuffled);
    std::map<std::string_view, int> taken;
    std::vector<NamedPoint> examples;
    for (const Known* other : shuffled) {
      if (other->clip != item.clip && taken[other->kind]++ < kExamplesOfAKind)
        examples.push_back({other->kind, other->point});
    }
    const std::string name = Name(examples, item.point, ChooseReach(examples, kSameKindDistance))
                                 .value_or(Naming())
                                 .category;
    ++figures.confusion[item.kind][name];
    if (name == item.kind) ++right;
    std::erase_if(examples,
                  [&item](const NamedPoint& example) { return example.category == item.kind; });
    if (!Name(examples, item.point, ChooseReach(examples, kSameKindDistance)).has_value())
      ++unnamed;
  }
  figures.unknown_left_unnamed = unnamed / static_cast<double>(known.size());
  figures.named_rightly = right / static_cast<double>(known.size());
}

}  // namespace

Agreement CompareLabels(std::span<const std::string> kinds, std::span<const int> clusters) {
  std::map<std::string_view, int> by_kind;
  std::map<int, int> by_cluster;
  std::map<std::pair<std::string_view, int>, int> by_both;
  for (size_t i = 0; i < kinds.size(); ++i) {
    ++by_kind[kinds[i]];
    ++by_cluster[clusters[i]];
    ++by_both[{kinds[i], clusters[i]}];
  }
  const auto total = static_cast<double>(kinds.size());
  const double shared =
      std::max(0.0, Entropy(by_kind, total) + Entropy(by_cluster, total) - Entropy(by_both, total));
  const double homogeneity = by_kind.size() > 1 ? shared / Entropy(by_kind, total) : 1;
  const double completeness = by_cluster.size() > 1 ? shared / Entropy(by_cluster, total) : 1;
  const double sum = homogeneity + completeness;
  return {homogeneity, completeness, sum > 0 ? 2 * homogeneity * completeness / sum : 0};
}

CategoryFigures MeasureCategories(std::span<const ScoredClip> clips) {
  CategoryFigures figures;
  for (const Method method :
       {Method::kDefault, Method::kEventCurve, Method::kVideoCurve, Method::kEmbedding}) {
    const std::vector<Known> known = Gather(clips, method);
    for (const bool without_clipping : {false, true})
      AddClustering(known, method, without_clipping, figures);
    if (method == Method::kDefault) AddNaming(known, figures);
  }
  return figures;
}

}  // namespace glitchwatch
