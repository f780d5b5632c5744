#ifndef GLITCHWATCH_RESULTS_REPORT_EVIDENCE_DESCRIBE_PICTURES_H_
#define GLITCHWATCH_RESULTS_REPORT_EVIDENCE_DESCRIBE_PICTURES_H_

#include <string>

#include "results/report/evidence/evidence.h"

namespace glitchwatch {

// The text of a description from the one moment that an event's pictures show, for an event that
// came without one: a screenshot's, or one from an earlier release. Empty for a rule's event, and
// if the pictures are missing or damaged.
std::string DescribePictures(const Event& event, const Pictures& pictures);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_EVIDENCE_DESCRIBE_PICTURES_H_
