#ifndef GLITCHWATCH_DETECT_CLUSTERING_GROUPING_H_
#define GLITCHWATCH_DETECT_CLUSTERING_GROUPING_H_

#include <cstdint>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "detect/clustering/dbscan.h"

namespace glitchwatch {

// What is clustered.
enum class Method : uint8_t {
  kDefault,     // Each event's KindPoint.
  kEventCurve,  // Each event's curve: the paper's method, for single events.
  kVideoCurve,  // Each recording's VideoCurve: the paper's method, as published.
  kEmbedding,   // Each event's EventPoint, which holds for one model.
};

std::string_view MethodName(Method method);
std::optional<Method> ParseMethod(std::string_view name);

struct GroupingOptions {
  Method method = Method::kDefault;
  std::optional<float> eps;  // By default it is chosen from the points.
  int least_points = 2;
};

struct Grouping {
  float eps = 0;
  int count = 0;
  std::vector<int> clusters;  // Numbered from the largest, or kNoise.
};

Grouping Group(std::span<const Point> points, const GroupingOptions& options);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_CLUSTERING_GROUPING_H_
