#ifndef GLITCHWATCH_RESULTS_REPORT_WORDING_H_
#define GLITCHWATCH_RESULTS_REPORT_WORDING_H_

#include <string>
#include <vector>

#include "frame/place_name.h"
#include "results/report/summary.h"

namespace glitchwatch {

// Such as "0:04.10 to 0:05.20 (frames 123-156): flicker, top left, severity 0.97".
std::string Describe(const Event& event);
// Such as "known: GAME-12". Empty for a plain new event.
std::string DescribeStatus(const KeptEvent& event);
// Such as "seen 2 times" or "not seen this time".
std::string Describe(const TicketSummary& ticket);
// Lines that list the errors of which it is not known whether they are new. None if it has none.
std::vector<std::string> DescribeUnjudgedErrors(const InputSummary& input, size_t most);
// For a bug tracker.
std::string TrackerLine(const InputSummary& input, const KeptEvent& event);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_WORDING_H_
