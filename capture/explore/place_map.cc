#include "capture/explore/place_map.h"

#include <set>

namespace glitchwatch {

void PlaceMap::Visit(int place) {
  if (place >= std::ssize(places_)) places_.resize(place + 1);
  ++places_[place].visits;
}

// A place is wider than a step, so one that stays in it does not undo a known way out.
void PlaceMap::AddStep(int from, const Step& step, int to, bool got_on) {
  Exit& exit = places_[from].exits[step.main];
  ++(got_on ? exit.tries.got_on : exit.tries.in_vain);
  if (!got_on || to == from) return;
  exit.step = step;
  exit.to = to;
}

PlaceMap::Tries PlaceMap::TriesOf(int place, int control) const {
  const auto found = places_[place].exits.find(control);
  return found == places_[place].exits.end() ? Tries() : found->second.tries;
}

std::vector<PlaceMap::Reached> PlaceMap::Around(int place) const {
  constexpr size_t kMostReached = 1000;
  std::vector<Reached> reached = {{place}};
  std::set<int> seen = {place};
  for (size_t i = 0; i < reached.size() && reached.size() < kMostReached; ++i) {
    const Reached from = reached[i];
    for (const auto& [control, exit] : places_[from.place].exits) {
      if (exit.to.has_value() && seen.insert(*exit.to).second)
        reached.push_back({*exit.to, from.steps + 1, i == 0 ? exit.step : from.first});
    }
  }
  reached.erase(reached.begin());
  return reached;
}

}  // namespace glitchwatch
