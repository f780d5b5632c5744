#include "analysis/dbscan.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "base/cpu_clones.h"

namespace glitchwatch {
namespace {

constexpr size_t kLanes = 32;
constexpr size_t kMostSampled = 1000;

// The points in blocks of kLanes, coordinate by coordinate, so that distances vectorise.
class Blocks {
 public:
  explicit Blocks(std::span<const Point> points)
      : count_(points.size()), length_(points.front().size()), values_(Padded() * length_) {
    for (size_t i = 0; i < count_; ++i) {
      for (size_t axis = 0; axis < length_; ++axis)
        values_[(i / kLanes * length_ + axis) * kLanes + i % kLanes] = points[i][axis];
    }
  }

  // Valid until the next call.
  std::span<float> SquaredDistances(const Point& from) {
    distances_.resize(Padded());
    Measure(from, values_.data(), distances_);
    return std::span(distances_).first(count_);
  }

 private:
  size_t Padded() const { return (count_ + kLanes - 1) / kLanes * kLanes; }

  GW_CLONE_FOR_AVX2
  static void Measure(std::span<const float> from, const float* values,
                      std::span<float> distances) {
    for (size_t first = 0; first < distances.size(); first += kLanes) {
      std::array<float, kLanes> sums = {};
      for (const float coordinate : from) {
        for (size_t lane = 0; lane < kLanes; ++lane)
          sums[lane] += (values[lane] - coordinate) * (values[lane] - coordinate);
        values += kLanes;
      }
      std::ranges::copy(sums, &distances[first]);
    }
  }

  size_t count_;
  size_t length_;
  std::vector<float> values_;
  std::vector<float> distances_;
};

}  // namespace

float Distance(std::span<const float> a, std::span<const float> b) {
  float sum = 0;
  for (size_t i = 0; i < a.size(); ++i) sum += (a[i] - b[i]) * (a[i] - b[i]);
  return std::sqrt(sum);
}

std::vector<int> Dbscan(std::span<const Point> points, float eps, int least_points) {
  std::vector<int> clusters(points.size(), kNoise);
  if (points.empty()) return clusters;
  Blocks blocks(points);
  std::vector<bool> visited(points.size());
  const auto near = [limit = eps * eps](float squared) { return squared <= limit; };
  int cluster = 0;
  for (size_t seed = 0; seed < points.size(); ++seed) {
    std::vector<size_t> frontier = {seed};
    bool grew = false;
    while (!frontier.empty()) {
      const size_t point = frontier.back();
      frontier.pop_back();
      if (visited[point]) continue;
      visited[point] = true;
      const std::span<const float> distances = blocks.SquaredDistances(points[point]);
      if (std::ranges::count_if(distances, near) < least_points) continue;
      grew = true;
      for (size_t other = 0; other < points.size(); ++other) {
        if (clusters[other] != kNoise || !near(distances[other])) continue;
        clusters[other] = cluster;
        frontier.push_back(other);
      }
    }
    if (grew) ++cluster;
  }
  return clusters;
}

float ChooseEps(std::span<const Point> points, int least_points, double share) {
  if (points.empty()) return 0;
  Blocks blocks(points);
  const auto rank = std::clamp<ptrdiff_t>(least_points, 1, std::ssize(points)) - 1;
  const size_t samples = std::min(points.size(), kMostSampled);
  std::vector<float> reaches(samples);
  for (size_t i = 0; i < samples; ++i) {
    const std::span<float> distances = blocks.SquaredDistances(points[i * points.size() / samples]);
    std::ranges::nth_element(distances, distances.begin() + rank);
    reaches[i] = distances[rank];
  }
  std::ranges::sort(reaches);
  // A hair more, so that rounding the root cannot shut out the point that set it.
  return 1.0001F *
         std::sqrt(reaches[static_cast<size_t>(share * static_cast<double>(samples - 1))]);
}

}  // namespace glitchwatch
