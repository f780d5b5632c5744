#ifndef GLITCHWATCH_DETECT_CLUSTERING_FEATURES_H_
#define GLITCHWATCH_DETECT_CLUSTERING_FEATURES_H_

#include <cstddef>
#include <span>

#include "detect/clustering/dbscan.h"

namespace glitchwatch {

// How events and recordings become points, for clustering and naming.

inline constexpr size_t kEventCurveLength = 16;
inline constexpr size_t kVideoCurveLength = 64;

// Stretches or squeezes a curve to `length` values. Squeezing keeps the lowest of each span, so
// that a short dip survives. `curve` must not be empty.
Point Resample(std::span<const float> curve, size_t length);

// A whole recording's regularity as the paper compares it: scaled by its own extremes, resampled.
Point VideoCurve(std::span<const float> regularity);

// Adds a frame's embedding to an event's, the more the lower its regularity. A mean over the event
// tells kinds apart far better than its worst frame does.
void Accumulate(Point& sum, std::span<const float> embedding, double regularity);

// Scales to length 1.
Point Direction(std::span<const float> embedding);

// What the network saw, as a direction, followed by the shape of the event's curve.
Point EventPoint(std::span<const float> embedding, std::span<const float> curve);

// Two EventPoints, or two KindPoints, further apart than this are different kinds of bug.
inline constexpr float kSameKindDistance = 0.42F;

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_CLUSTERING_FEATURES_H_
