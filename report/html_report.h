#ifndef GLITCHWATCH_REPORT_HTML_REPORT_H_
#define GLITCHWATCH_REPORT_HTML_REPORT_H_

#include <cstddef>
#include <map>
#include <string>
#include <tuple>

#include "report/evidence.h"
#include "report/summary.h"

namespace glitchwatch {

// Orders events from the worst: regularity, then the input's number, then the event's in it.
using EventRank = std::tuple<double, size_t, size_t>;

// The report has room for the pictures of a few hundred events.
void KeepIfAmongWorst(const EventRank& rank, Pictures pictures,
                      std::map<EventRank, Pictures>& kept);

// One page that needs no other file and runs no script. Events not in `pictures` are only listed.
std::string HtmlReport(const Summary& summary, const std::map<EventRank, Pictures>& pictures);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_REPORT_HTML_REPORT_H_
