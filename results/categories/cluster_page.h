#ifndef GLITCHWATCH_RESULTS_CATEGORIES_CLUSTER_PAGE_H_
#define GLITCHWATCH_RESULTS_CATEGORIES_CLUSTER_PAGE_H_

#include <string>

#include "absl/status/statusor.h"
#include "results/categories/clustering.h"

namespace glitchwatch {

// Each group's size, curves and thumbnails, on one page that needs no other file.
absl::StatusOr<std::string> ClusterPage(const Clustering& clustering);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_CATEGORIES_CLUSTER_PAGE_H_
