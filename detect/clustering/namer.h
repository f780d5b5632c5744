#ifndef GLITCHWATCH_DETECT_CLUSTERING_NAMER_H_
#define GLITCHWATCH_DETECT_CLUSTERING_NAMER_H_

#include <optional>
#include <span>
#include <string>
#include <vector>

#include "detect/clustering/dbscan.h"

namespace glitchwatch {

struct NamedPoint {
  std::string category;
  Point point;
};

struct Naming {
  std::string category;
  // 1 on top of an example, and 0 when another category, or the edge of `reach`, is as near.
  double confidence = 0;
};

// The category of the nearest example, or nothing if none is within `reach`: an unknown bug is
// never forced into a known name. A value that is NaN does not count.
std::optional<Naming> Name(std::span<const NamedPoint> examples, const Point& point, float reach);

// The reach within which few examples would get another category's name, were their own missing.
// Kinds lie closer together in some games than in others. It stays near `usual`, the nearer the
// fewer the examples are.
float ChooseReach(std::span<const NamedPoint> examples, float usual);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_CLUSTERING_NAMER_H_
