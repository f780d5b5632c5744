#ifndef GLITCHWATCH_RESULTS_REPORT_PLACES_H_
#define GLITCHWATCH_RESULTS_REPORT_PLACES_H_

#include <string>
#include <vector>

#include "results/report/summary.h"

namespace glitchwatch {

// A frame may be nearest to another place by chance, so one input must show a place for this long.
inline constexpr double kSecondsOfAVisit = 1;

// Whether the scan can tell where its play went. Gray frames and screenshots say nothing of that.
bool KnowsItsPlaces(const Summary& summary);

// Of the model's places, in order.
std::vector<int> PlacesNotVisited(const Summary& summary);

// Such as "Visited 31 of the 40 places that the model knows.", if KnowsItsPlaces.
std::string DescribePlaces(const Summary& summary);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_PLACES_H_
