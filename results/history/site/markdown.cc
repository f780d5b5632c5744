#include <algorithm>

#include "absl/strings/str_cat.h"
#include "base/text/text.h"
#include "results/history/site/texts.h"
#include "results/report/formats/quoting.h"

namespace glitchwatch {
namespace {

constexpr size_t kMostSummaryLines = 30;

std::string ListUnder(std::string_view heading, const std::vector<std::string>& lines) {
  if (lines.empty()) return "";
  std::string text = absl::StrCat("\n### ", heading, "\n\n");
  for (size_t i = 0; i < std::min(lines.size(), kMostSummaryLines); ++i)
    absl::StrAppend(&text, "- ", lines[i], "\n");
  if (lines.size() > kMostSummaryLines)
    absl::StrAppend(&text, "- And ", lines.size() - kMostSummaryLines, " more in index.html.\n");
  return text;
}

}  // namespace

std::string SummaryMarkdown(const History& history) {
  std::map<BugStatus, std::vector<std::string>> news;
  for (const Bug& bug : history.bugs) {
    if (!history.IsNews(bug)) continue;
    news[bug.course.status].push_back(
        absl::StrCat("**Bug ", bug.id, "**", bug.course.flaky ? " (flaky)" : "", ": ",
                     EscapeMarkdown(Headline(bug)),
                     bug.ticket.empty() ? "" : " (" + EscapeMarkdown(bug.ticket) + ")", ". ",
                     EscapeMarkdown(DescribeCourse(bug, history)), "."));
  }
  std::vector<std::string> not_judged = history.NotJudged();
  for (std::string& line : not_judged) line = "Test " + EscapeMarkdown(line);
  const int last = history.LastBuild();
  return absl::StrCat(
      "## glitchwatch, build ", EscapeMarkdown(history.builds[last].name), ": ", history.Verdict(),
      "\n\n",
      last > 0 ? "Since build " + EscapeMarkdown(history.builds[last - 1].name)
               : "It is the first build",
      ". Each bug's ticket is in the folder tickets, under its number.\n",
      ListUnder("New", news[BugStatus::kNew]), ListUnder("Back", news[BugStatus::kBack]),
      ListUnder("Fixed", news[BugStatus::kFixed]), ListUnder("Not judged", not_judged));
}

std::string TicketMarkdown(const Bug& bug, const Site& site) {
  std::string text = absl::StrCat("# ", EscapeMarkdown(Headline(bug)), "\n\n");
  for (const auto& [name, fact] : FactsOf(bug, site.history))
    absl::StrAppend(&text, "- **", name, ":** ", EscapeMarkdown(fact), "\n");
  const Sighting& best = bug.Best();
  if (const auto found = site.pictures.find(best.id); found != site.pictures.end()) {
    const PicturePaths& paths = found->second;
    text += "\n## Pictures\n\n";
    if (!paths.reference.empty()) {
      absl::StrAppend(&text, EscapeMarkdown(paths.reference_kind), ":\n\n![Without the bug](../",
                      paths.reference, ")\n\n");
    }
    absl::StrAppend(&text, "Seen:\n\n![With the bug](../", paths.seen, ")\n");
    if (!paths.clip.empty()) absl::StrAppend(&text, "\n[A clip of it](../", paths.clip, ")\n");
  }
  if (!best.run->command.empty()) {
    absl::StrAppend(&text, "\n## To see it again\n\n", MarkdownCode(best.run->command),
                    "\nThis then says whether that run shows this very bug:\n\n",
                    MarkdownCode(absl::StrCat("glitchwatch history check ", site.store, " ", bug.id,
                                              " again")));
  }
  return text;
}

}  // namespace glitchwatch
