#ifndef GLITCHWATCH_CATEGORIES_CLUSTER_PAGE_H_
#define GLITCHWATCH_CATEGORIES_CLUSTER_PAGE_H_

#include <string>

#include "absl/status/statusor.h"
#include "categories/clustering.h"

namespace glitchwatch {

// Each group's size, curves and thumbnails, on one page that needs no other file.
absl::StatusOr<std::string> ClusterPage(const Clustering& clustering);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CATEGORIES_CLUSTER_PAGE_H_
