#include "capture/explore/shorten.h"

#include <algorithm>
#include <map>
#include <utility>

namespace glitchwatch {
namespace {

// To start a game may take longer than to play it.
constexpr int kMostTrials = 40;

struct Cuts {
  bool loops = false;
  bool idle_steps = false;
};

// Without loops, it goes on from each place as it did when it last came there.
std::vector<Step> CutTrail(const Trail& trail, size_t count, Cuts cuts) {
  std::map<int, size_t> last_entered;
  for (size_t i = 0; i < count && cuts.loops; ++i) {
    if (i == 0 || trail.places[i] != trail.places[i - 1]) last_entered[trail.places[i]] = i;
  }
  std::vector<Step> kept;
  for (size_t i = 0; i < count; ++i) {
    i = std::max(i, last_entered[trail.places[i]]);
    if (!cuts.idle_steps || i + 1 == count || !trail.idle[i]) kept.push_back(trail.steps[i]);
  }
  return kept;
}

}  // namespace

std::optional<std::vector<Step>> Shorten(const Trail& trail, size_t count, size_t budget,
                                         const StepTrial& trial) {
  count = std::min(count, trail.steps.size());
  std::vector<Step> steps = CutTrail(trail, count, {});
  bool shown = false;
  int trials = 0;
  const auto attempt = [&](std::vector<Step> fewer) {
    if (fewer.size() > budget || fewer.size() >= steps.size() || ++trials > kMostTrials)
      return false;
    const std::optional<size_t> needed = trial(fewer);
    fewer.resize(std::min(fewer.size(), needed.value_or(fewer.size())));
    budget -= fewer.size();
    if (!needed.has_value()) return false;
    steps = std::move(fewer);
    return shown = true;
  };
  size_t last_tried = count;
  for (const Cuts cuts : {Cuts{true, true}, {true, false}, {false, true}}) {
    std::vector<Step> fewer = CutTrail(trail, count, cuts);
    if (std::exchange(last_tried, fewer.size()) != fewer.size()) attempt(std::move(fewer));
  }
  for (size_t piece = steps.size(); piece > 0 && trials < kMostTrials; piece /= 2) {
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
