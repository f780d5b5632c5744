#ifndef GLITCHWATCH_RESULTS_REPORT_FORMATS_MARKDOWN_SUMMARY_H_
#define GLITCHWATCH_RESULTS_REPORT_FORMATS_MARKDOWN_SUMMARY_H_

#include <string>

#include "results/report/summary.h"

namespace glitchwatch {

// For a CI job's summary page, or a comment on a change.
std::string MarkdownSummary(const Summary& summary);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_FORMATS_MARKDOWN_SUMMARY_H_
