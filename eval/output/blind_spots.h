#ifndef GLITCHWATCH_EVAL_OUTPUT_BLIND_SPOTS_H_
#define GLITCHWATCH_EVAL_OUTPUT_BLIND_SPOTS_H_

#include <span>
#include <string>
#include <vector>

#include "eval/evaluation.h"

namespace glitchwatch {

// Such as "Caught 12 of 20 broken builds and 9 of 18 passing faults".
std::string CaughtInWords(const Evaluation& evaluation);

// The kinds of which less than half was caught, lasting and passing together.
std::vector<std::string> BlindKinds(const Evaluation& evaluation);

// A part of a page: what was caught by kind and by size, and pictures of what was missed. `clips`
// are those that were evaluated. A miss is shown beside its clean twin, if the data set has one in
// its folder baseline. `advice` is the HTML that goes before the blind kinds.
absl::StatusOr<std::string> BlindSpotsHtml(const Evaluation& evaluation,
                                           std::span<const LabelledClip> clips,
                                           std::string_view advice);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_EVAL_OUTPUT_BLIND_SPOTS_H_
