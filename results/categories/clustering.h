#ifndef GLITCHWATCH_RESULTS_CATEGORIES_CLUSTERING_H_
#define GLITCHWATCH_RESULTS_CATEGORIES_CLUSTERING_H_

#include <cstddef>
#include <filesystem>
#include <optional>
#include <set>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "detect/clustering/grouping.h"
#include "results/categories/catalog.h"
#include "results/report/stored_scan.h"

namespace glitchwatch {

// What one run of `cluster` saw, kept in its JSON so that a later run can tell what is new.
struct KnownClusters {
  Method method = Method::kDefault;
  std::string model_hash;
  float eps = 0;
  std::vector<Point> points;    // A sample of each cluster, and of the noise.
  std::set<std::string> looks;  // Of its clusters. Those that rules found have no points.
};

struct Clustering {
  struct Member {
    size_t scan = 0;
    size_t event = 0;
    int cluster = kNoise;
  };
  struct Cluster {
    std::optional<std::string> category;
    std::string look;             // That of most of its events.
    std::vector<size_t> members;  // Worst first.
    std::optional<bool> is_new;   // Known only beside an earlier run.
    std::string built_in_kind;    // Empty unless most of its events have one.

    const std::string& Title() const {
      return category.has_value() ? *category : (built_in_kind.empty() ? look : built_in_kind);
    }
  };

  std::vector<StoredScan> scans;
  std::vector<Member> members;    // Every event, in the order of the scans.
  std::vector<Cluster> clusters;  // Largest first.
  Cluster noise;
  KnownClusters known;

  const StoredEvent& EventOf(const Member& member) const {
    return scans[member.scan].events[member.event];
  }
  // Such as "41 events in 6 groups, and 3 like no other."
  std::string Verdict() const;
};

struct ClusterOptions {
  std::vector<std::filesystem::path> folders;  // Of scans.
  GroupingOptions grouping;
  // For the paper's methods: each cluster is named after the examples' curves it most resembles.
  // By default a cluster takes the category that the scans gave to most of its events.
  std::optional<Catalog> catalog;
  std::optional<KnownClusters> earlier;
};

absl::StatusOr<Clustering> ClusterScans(const ClusterOptions& options);

// At most `most` places among `count`, evenly spread, starting with the first.
std::vector<size_t> EvenSample(size_t count, size_t most);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_CATEGORIES_CLUSTERING_H_
