#include "results/report/places.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "base/text/text.h"

namespace glitchwatch {

bool KnowsItsPlaces(const Summary& summary) {
  return !summary.model.places.empty() &&
         std::ranges::any_of(summary.inputs,
                             [](const InputSummary& input) { return !input.places.empty(); });
}

std::vector<int> PlacesNotVisited(const Summary& summary) {
  std::vector<int> places;
  for (int place = 0; place < std::ssize(summary.model.places); ++place) {
    const auto visits = [place](const InputSummary& input) { return input.places.contains(place); };
    if (std::ranges::none_of(summary.inputs, visits)) places.push_back(place);
  }
  return places;
}

std::string DescribePlaces(const Summary& summary) {
  const int64_t known = std::ssize(summary.model.places);
  return absl::StrCat("Visited ", known - std::ssize(PlacesNotVisited(summary)), " of the ",
                      Counted(known, "place"), " that the model knows.");
}

}  // namespace glitchwatch
