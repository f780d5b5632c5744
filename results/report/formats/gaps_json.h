#ifndef GLITCHWATCH_RESULTS_REPORT_FORMATS_GAPS_JSON_H_
#define GLITCHWATCH_RESULTS_REPORT_FORMATS_GAPS_JSON_H_

#include <span>
#include <vector>

#include "results/report/formats/json.h"
#include "results/report/judged/gap.h"

namespace glitchwatch {

// As events.json and a history keep them. Those that read throw what the library throws.

OrderedJson RegionJson(const Region& region);
Region RegionFrom(const OrderedJson& json);

OrderedJson GapsJson(std::span<const Gap> gaps);
// A cause that only a later release knows bars a pass.
std::vector<Gap> GapsFrom(const OrderedJson& json);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_FORMATS_GAPS_JSON_H_
