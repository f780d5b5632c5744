#include "detect/description/likeness.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

namespace glitchwatch {
namespace {

// One for each measure, and then one for each of the four parts after the measures.
using Weights = std::array<float, Description::kMeasures + 4>;

// A kind's log-odds against the others are its bias plus its weighted measures.
struct KindRule {
  std::string_view name;  // Empty for all other kinds.
  float bias = 0;
  std::array<float, Description::kMeasures> weights;
};

#include "detect/description/learned.inc"

using AllWeights = std::array<float, Description::kLength>;

constexpr AllWeights Spread(const Weights& weights) {
  constexpr size_t kMeasures = Description::kMeasures;
  AllWeights all = {};
  for (size_t i = 0; i < all.size(); ++i)
    all[i] = weights[i < kMeasures ? i : kMeasures + (i - kMeasures) / Description::kColours];
  return all;
}

std::optional<std::string_view> Likeliest(std::span<const KindRule> rules,
                                          std::span<const float> values) {
  std::vector<float> odds;
  for (const KindRule& rule : rules) {
    odds.push_back(
        std::inner_product(rule.weights.begin(), rule.weights.end(), values.begin(), rule.bias));
  }
  const auto best = std::ranges::max_element(odds);
  float total = 0;
  for (const float other : odds) total += std::exp(other - *best);
  const std::string_view name = rules[best - odds.begin()].name;
  return name.empty() || 1 / total < kLeastSureness ? std::nullopt : std::optional(name);
}

}  // namespace

Point KindPoint(const Description& description, bool whole) {
  static constexpr AllWeights kWeights = Spread(kKindWeights);
  Point point(kWeights.size());
  std::ranges::transform(description.values, kWeights, point.begin(), std::multiplies());
  if (!whole) std::fill_n(point.begin(), Description::kTimeMeasures, NAN);
  return point;
}

float FaultDistance(const Description& a, const Description& b) {
  static constexpr AllWeights kOfModel = Spread(kModelFaultWeights);
  static constexpr AllWeights kOfBaseline = Spread(kBaselineFaultWeights);
  const AllWeights& weights = a.source == Description::Source::kApproved ? kOfBaseline : kOfModel;
  // In lanes, which the compiler can run side by side.
  std::array<float, 8> sums = {};
  static_assert(Description::kLength % sums.size() == 0);
  for (size_t first = 0; first < weights.size(); first += sums.size()) {
    for (size_t lane = 0; lane < sums.size(); ++lane) {
      const float step = weights[first + lane] * (a.values[first + lane] - b.values[first + lane]);
      sums[lane] += step * step;
    }
  }
  return std::sqrt(std::reduce(sums.begin(), sums.end()));
}

std::optional<std::string_view> BuiltInKind(const Description& description) {
  if (description.source == Description::Source::kApproved)
    return Likeliest(kBaselineKinds, description.values);
  // The rules were learned in colour.
  if (description.source == Description::Source::kGray) return std::nullopt;
  return Likeliest(kModelKinds, description.values);
}

}  // namespace glitchwatch
