#ifndef GLITCHWATCH_RESULTS_REPORT_PAGES_HTML_REPORT_H_
#define GLITCHWATCH_RESULTS_REPORT_PAGES_HTML_REPORT_H_

#include <filesystem>

#include "absl/status/status.h"
#include "base/files/atomic_file.h"
#include "results/report/summary.h"

namespace glitchwatch {

// Writes report.html: one page that needs no other file. The pictures come from the file `evidence`
// or, for a merged input, from its own folder. The worst events get them first.
absl::Status WriteHtmlReport(const Summary& summary, const std::filesystem::path& folder,
                             const std::filesystem::path& evidence, AtomicFile& page);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_PAGES_HTML_REPORT_H_
