#ifndef GLITCHWATCH_RESULTS_REPORT_TRIAGE_TITLES_H_
#define GLITCHWATCH_RESULTS_REPORT_TRIAGE_TITLES_H_

#include <span>
#include <string>
#include <vector>

#include "results/report/triage/causes.h"

namespace glitchwatch {

// What a bug is called: its kind, if it has one beyond its look, and for a change from a baseline
// what has changed and where.
std::string TitleOf(const std::string& kind, const Trace& trace);

// For one sighting of each bug, and its title. Titles that are the same get the first of the place,
// the test, the time and a number that tells them apart.
void TellApart(std::span<const Trace> traces, std::vector<std::string>& titles);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_TRIAGE_TITLES_H_
