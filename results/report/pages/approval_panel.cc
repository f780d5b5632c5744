#include "results/report/pages/approval_panel.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/text/text.h"
#include "results/report/judged/judged.h"

namespace glitchwatch {
namespace {

constexpr std::string_view kApprovalScript =
#include "approval_panel_js.inc"
    ;

bool CanBeApproved(const InputSummary& input) {
  return input.baseline.has_value() && input.status.ok() &&
         (input.baseline->runs.empty() || HasChanged(input) || IsMissing(input));
}

}  // namespace

std::string ApproveButton(const InputSummary& input) {
  if (!CanBeApproved(input)) return "";
  return absl::StrFormat(
      R"(<button class="approve" aria-pressed="false" data-test="%s">%s</button>)",
      EscapeMarkup(input.test_name), IsMissing(input) ? "Approve its removal" : "Approve");
}

std::string ApprovalPanel(const Summary& summary, const std::filesystem::path& results) {
  std::string rows;
  std::string folder;
  for (const InputSummary& input : summary.inputs) {
    if (!CanBeApproved(input)) continue;
    const BaselineUse& use = *input.baseline;
    if (folder.empty()) folder = use.folder;
    absl::StrAppend(
        &rows, "<tr><td>", EscapeMarkup(input.test_name), "<td>",
        IsMissing(input) ? "missing" : (use.runs.empty() ? "has no baseline" : "changed"), "<td>",
        ApproveButton(input));
  }
  if (rows.empty()) return "";
  return absl::StrFormat(
      R"(<h2 id="approval">Approve</h2><p class="soft">Pick the tests whose run is right. On an event, )"
      R"(<kbd>a</kbd> picks its test and <kbd>f</kbd> flips its pictures.</p><table>%s</table>)"
      R"(<div id="approving" data-results="%s" data-folder="%s" hidden><code id="approve-command"></code>)"
      R"(<button id="copy-command">Copy command</button></div>)"
      "\n",
      rows, EscapeMarkup(results.string()), EscapeMarkup(folder.empty() ? "baselines" : folder));
}

std::string ApprovalScript(const Summary& summary) {
  const bool any = std::ranges::any_of(
      summary.inputs, [](const InputSummary& input) { return input.baseline.has_value(); });
  return any && !summary.numbered_by_history
             ? absl::StrCat("<script>", kApprovalScript, "</script>")
             : "";
}

}  // namespace glitchwatch
