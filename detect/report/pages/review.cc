#include "detect/report/pages/review.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/text/text.h"
#include "detect/report/judged/judged.h"

namespace glitchwatch {
namespace {

constexpr std::string_view kReviewScript =
#include "review_js.inc"
    ;

std::string Boxes(const std::vector<Region>& regions) {
  std::string html;
  for (const Region& box : regions) {
    absl::StrAppendFormat(
        &html,
        R"(<div class="box" style="left:%.2f%%;top:%.2f%%;width:%.2f%%;height:%.2f%%"></div>)",
        100 * box.left, 100 * box.top, 100 * (box.right - box.left), 100 * (box.bottom - box.top));
  }
  return html;
}

std::string ComparedFigure(std::string_view kind, std::string_view jpeg, std::string_view caption,
                           std::string_view boxes) {
  if (jpeg.empty()) return "";
  return absl::StrFormat(
      R"(<figure><div class="picture"><img class="%1$s" loading="lazy" alt="%3$s" src="data:image/jpeg;base64,%2$s">%4$s</div>)"
      "<figcaption>%3$s</figcaption></figure>",
      kind, EscapeMarkup(jpeg), caption, boxes);
}

bool CanBeApproved(const InputSummary& input) {
  return input.baseline.has_value() && input.status.ok() &&
         (input.baseline->runs.empty() || HasChanged(input) || IsMissing(input));
}

}  // namespace

std::string ComparedMedia(const KeptEvent& event, const Pictures& pictures) {
  const ComparedPictures& compared = *pictures.compared;
  const std::string boxes = Boxes(compared.regions);
  const auto caption = [&](std::string_view run, int64_t frame) {
    return pictures.clip.empty() ? std::string(run) : absl::StrCat(run, ", frame ", frame);
  };
  std::string html = absl::StrCat(
      R"(<div class="pictures">)",
      ComparedFigure("approved", compared.approved, caption("Approved", compared.approved_frame),
                     boxes),
      ComparedFigure("tonight", compared.tonight, caption("Tonight", event.worst_frame), boxes),
      ComparedFigure("difference", compared.difference, "Difference; what counts is orange", ""),
      R"(</div><div class="review">)");
  if (!compared.approved.empty() && !compared.tonight.empty()) {
    absl::StrAppend(
        &html, R"(<figure><div class="picture wipe">)", boxes,
        R"(</div><figcaption><button class="flip">Flip</button> Approved )"
        R"(<input class="slider" type="range" min="0" max="100" value="50" aria-label="How much of the approved picture shows"> )"
        "tonight</figcaption></figure>");
  }
  if (!pictures.clip.empty()) {
    absl::StrAppend(
        &html,
        R"(<figure class="both"><div class="picture clip"><button class="play">Play both</button><template>)",
        EscapeMarkup(pictures.clip),
        "</template></div><figcaption>Approved and tonight, in step</figcaption></figure>");
  }
  return html + "</div>";
}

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

std::string ReviewScript(const Summary& summary) {
  const bool any = std::ranges::any_of(
      summary.inputs, [](const InputSummary& input) { return input.baseline.has_value(); });
  return any ? absl::StrCat("<script>", kReviewScript, "</script>") : "";
}

}  // namespace glitchwatch
