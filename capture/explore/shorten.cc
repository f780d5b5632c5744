#include "capture/explore/shorten.h"

#include <algorithm>
#include <map>

namespace glitchwatch {
namespace {

// To start the game takes time too, so a trial counts as at least this many steps.
constexpr size_t kLeastStepsOfATrial = 5;

// From each place, it goes on as it did when it was last there. The steps that it takes to cross a
// place are kept.
std::vector<Step> WithoutLoops(std::span<const Step> steps, std::span<const int> places) {
  std::map<int, size_t> last_entered;
  for (size_t i = 0; i < steps.size(); ++i) {
    if (i == 0 || places[i] != places[i - 1]) last_entered[places[i]] = i;
  }
  std::vector<Step> kept;
  for (size_t i = 0; i < steps.size(); ++i) {
    i = std::max(i, last_entered[places[i]]);
    kept.push_back(steps[i]);
  }
  return kept;
}

}  // namespace

std::optional<std::vector<Step>> Shorten(std::vector<Step> steps, std::span<const int> places,
                                         size_t budget, const StepTrial& trial) {
  bool shown = false;
  const auto attempt = [&](std::vector<Step> fewer) {
    const size_t cost = std::max(kLeastStepsOfATrial, fewer.size());
    if (cost > budget || fewer.size() >= steps.size()) return false;
    const std::optional<size_t> needed = trial(fewer);
    budget -= std::max(kLeastStepsOfATrial, std::min(cost, needed.value_or(cost)));
    if (!needed.has_value()) return false;
    fewer.resize(std::min(fewer.size(), *needed));
    steps = std::move(fewer);
    return shown = true;
  };
  attempt(WithoutLoops(steps, places));
  for (size_t piece = steps.size(); piece > 0; piece /= 2) {
    for (size_t first = 0; first < steps.size();) {
      std::vector<Step> fewer = steps;
      fewer.erase(fewer.begin() + static_cast<ptrdiff_t>(first),
                  fewer.begin() + static_cast<ptrdiff_t>(std::min(first + piece, steps.size())));
      if (!attempt(std::move(fewer))) first += piece;
    }
  }
  if (!shown && !trial(steps).has_value()) return std::nullopt;
  return steps;
}

}  // namespace glitchwatch
