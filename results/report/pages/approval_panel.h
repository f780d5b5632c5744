#ifndef GLITCHWATCH_RESULTS_REPORT_PAGES_APPROVAL_PANEL_H_
#define GLITCHWATCH_RESULTS_REPORT_PAGES_APPROVAL_PANEL_H_

#include <filesystem>
#include <string>

#include "results/report/summary.h"

namespace glitchwatch {

// The parts of the report in which a tester picks runs to approve.

// Picks the input's test for approval. Nothing unless approving it would change something.
std::string ApproveButton(const InputSummary& input);

// The tests that can be approved, and the command for those picked. `results` is the report's
// folder. Nothing if there are none.
std::string ApprovalPanel(const Summary& summary, const std::filesystem::path& results);

// Goes after the report's own script.
std::string ApprovalScript(const Summary& summary);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_PAGES_APPROVAL_PANEL_H_
