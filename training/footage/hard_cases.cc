#include "training/footage/hard_cases.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <numeric>

namespace glitchwatch {
namespace {

// With each showing. So one moment that cannot be learned, or is a real bug, does not take over.
constexpr float kFading = 0.8F;

}  // namespace

HardCases::HardCases(int64_t count) : weights_(count), showings_(count), running_sums_(count) {}

int64_t HardCases::Draw(Random& random) const {
  if (running_sums_.back() <= 0) return static_cast<int64_t>(random.Bits() % weights_.size());
  return std::ranges::upper_bound(running_sums_, running_sums_.back() * random.Uniform(0, 1)) -
         running_sums_.begin();
}

void HardCases::Note(std::span<const FalseAlarm> alarms) {
  for (const auto& [moment, chance] : alarms)
    weights_[moment] = chance * chance * std::pow(kFading, showings_[moment]++);
  std::inclusive_scan(weights_.begin(), weights_.end(), running_sums_.begin(), std::plus(), 0.0);
}

Array HardCases::Export() const {
  Array array = {{2, std::ssize(weights_)}, weights_};
  array.values.insert(array.values.end(), showings_.begin(), showings_.end());
  return array;
}

void HardCases::Import(const Array& array) {
  if (array.values.size() != 2 * weights_.size()) return;
  const auto middle = array.values.begin() + std::ssize(weights_);
  weights_.assign(array.values.begin(), middle);
  showings_.assign(middle, array.values.end());
  Note({});
}

}  // namespace glitchwatch
