#include "detect/clustering/grouping.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "detect/clustering/splitting.h"

namespace glitchwatch {
namespace {

constexpr std::array<std::string_view, 4> kMethodNames = {"default", "event-curve", "video-curve",
                                                          "embedding"};
constexpr double kCoreShare = 0.85;

struct Scale {
  float least_eps;
  float most_eps;
  float most_spread;
};

bool HasScale(Method method) { return method == Method::kDefault || method == Method::kEmbedding; }

Scale ScaleOf(Method method) {
  return method == Method::kDefault ? Scale{0.3F, 0.5F, 0.27F} : Scale{0.168F, 0.294F, 0.168F};
}

float AutomaticEps(std::span<const Point> points, const GroupingOptions& options) {
  const float eps = ChooseEps(points, options.least_points, kCoreShare);
  if (!HasScale(options.method)) return eps;
  // These points have a scale of their own. Without bounds, a few unlike events would always be
  // joined, and a crowd of like ones always split.
  const Scale scale = ScaleOf(options.method);
  return std::clamp(eps, scale.least_eps, scale.most_eps);
}

}  // namespace

std::string_view MethodName(Method method) { return kMethodNames[static_cast<size_t>(method)]; }

std::optional<Method> ParseMethod(std::string_view name) {
  const auto* found = std::ranges::find(kMethodNames, name);
  if (found == kMethodNames.end()) return std::nullopt;
  return static_cast<Method>(found - kMethodNames.begin());
}

Grouping Group(std::span<const Point> points, const GroupingOptions& options) {
  Grouping grouping = {.eps =
                           options.eps.has_value() ? *options.eps : AutomaticEps(points, options)};
  grouping.clusters = Dbscan(points, grouping.eps, options.least_points);
  if (HasScale(options.method) && !options.eps.has_value()) {
    grouping.clusters =
        SplitLooseClusters(points, grouping.clusters, grouping.eps, options.least_points,
                           ScaleOf(options.method).most_spread);
  }
  for (const int cluster : grouping.clusters)
    grouping.count = std::max(grouping.count, cluster + 1);

  std::vector<int> sizes(grouping.count);
  for (const int cluster : grouping.clusters) {
    if (cluster != kNoise) ++sizes[cluster];
  }
  std::vector<int> by_size(grouping.count);
  std::iota(by_size.begin(), by_size.end(), 0);
  std::ranges::stable_sort(by_size, {}, [&sizes](int cluster) { return -sizes[cluster]; });
  std::vector<int> numbers(grouping.count);
  for (int i = 0; i < grouping.count; ++i) numbers[by_size[i]] = i;
  for (int& cluster : grouping.clusters) {
    if (cluster != kNoise) cluster = numbers[cluster];
  }
  return grouping;
}

}  // namespace glitchwatch
