#ifndef GLITCHWATCH_DETECT_DESCRIPTION_LIKENESS_H_
#define GLITCHWATCH_DETECT_DESCRIPTION_LIKENESS_H_

#include <optional>
#include <string_view>

#include "detect/clustering/dbscan.h"
#include "detect/description/description.h"

namespace glitchwatch {

// What descriptions are used for. None may be empty. The numbers that weigh their parts are in
// learned.inc, which tools/measure/categories.py writes.

// For grouping and naming: two that are further apart than kSameKindDistance are different kinds.
// Unless the event is `whole`, its values that rest on its length and curve are NaN.
Point KindPoint(const Description& description, bool whole = true);

// Of two with one source. It is about 1 where they cease to look like the same fault.
float FaultDistance(const Description& a, const Description& b);

// One of a few kinds that all games have, in static text, if it is plainly that.
std::optional<std::string_view> BuiltInKind(const Description& description);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_DESCRIPTION_LIKENESS_H_
