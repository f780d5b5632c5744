#ifndef GLITCHWATCH_RESULTS_CATEGORIES_CLUSTER_JSON_H_
#define GLITCHWATCH_RESULTS_CATEGORIES_CLUSTER_JSON_H_

#include <cstdint>
#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "results/categories/clustering.h"

namespace glitchwatch {

// The file that `cluster --json` writes. docs/formats.md describes it.

absl::Status SaveClusters(const Clustering& clustering, const std::filesystem::path& path);
absl::StatusOr<KnownClusters> LoadKnownClusters(const std::filesystem::path& path);

struct EventKey {
  std::filesystem::path folder;
  std::string input;
  std::string inspector;
  int64_t first_frame = 0;
};

// Never empty.
absl::StatusOr<std::vector<EventKey>> LoadClusterMembers(const std::filesystem::path& path,
                                                         int cluster);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_CATEGORIES_CLUSTER_JSON_H_
