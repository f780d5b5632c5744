#ifndef GLITCHWATCH_RESULTS_REPORT_PAGES_EVENT_MEDIA_H_
#define GLITCHWATCH_RESULTS_REPORT_PAGES_EVENT_MEDIA_H_

#include <string>
#include <string_view>

#include "results/report/evidence/evidence.h"
#include "results/report/summary.h"

namespace glitchwatch {

// An event's pictures, heat map, slider and clip as HTML, for the report and the review page alike.
// It goes inside an element of the class "event".
std::string EventMedia(const KeptEvent& event, const Pictures& pictures);

// What makes those work. It goes before a page's own script.
std::string_view EventMediaScript();

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_PAGES_EVENT_MEDIA_H_
