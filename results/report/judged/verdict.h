#ifndef GLITCHWATCH_RESULTS_REPORT_JUDGED_VERDICT_H_
#define GLITCHWATCH_RESULTS_REPORT_JUDGED_VERDICT_H_

#include <string>
#include <vector>

#include "results/report/summary.h"

namespace glitchwatch {

// The record of what was judged, in words.

// Such as "3 bugs found in 2 of 5 recordings." Only a run that passes says "No bugs found".
std::string Verdict(const Summary& summary);

// Such as "900 frames scanned with the model arena, set for 2 false alarms an hour."
std::string DescribeMethod(const Summary& summary);

// Why it cannot pass, each reason once, but for an error and for footage that the model does not
// fit, which are told elsewhere.
std::vector<std::string> NotJudged(const InputSummary& input);
// The same with each input's title, and the files that are part of no input.
std::vector<std::string> NotJudged(const Summary& summary);

// Neither a model nor a baseline looked at it.
bool IsByRulesAlone(const InputSummary& input);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_JUDGED_VERDICT_H_
