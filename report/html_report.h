#ifndef GLITCHWATCH_REPORT_HTML_REPORT_H_
#define GLITCHWATCH_REPORT_HTML_REPORT_H_

#include <filesystem>

#include "absl/status/status.h"
#include "report/summary.h"

namespace glitchwatch {

// Writes report.html in `folder`: one page that needs no other file. The pictures come from the
// evidence there or, for a merged input, in its own folder. The worst events get them first.
absl::Status WriteHtmlReport(const Summary& summary, const std::filesystem::path& folder);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_REPORT_HTML_REPORT_H_
