#ifndef GLITCHWATCH_RESULTS_REPORT_PAGES_DIAGRAM_H_
#define GLITCHWATCH_RESULTS_REPORT_PAGES_DIAGRAM_H_

#include <string>

#include "results/report/summary.h"

namespace glitchwatch {

// A PNG of the recording's regularity, with its threshold and its events.
std::string Diagram(const InputSummary& input);

// Such as "0003-level_2", for the files of a scan's `number`th recording, counted from 1.
std::string FileStem(size_t number, std::string_view input);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_PAGES_DIAGRAM_H_
