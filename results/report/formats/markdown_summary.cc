#include "results/report/formats/markdown_summary.h"

#include "absl/strings/str_format.h"
#include "base/text/text.h"
#include "results/report/formats/quoting.h"
#include "results/report/judged/verdict.h"
#include "results/report/places.h"
#include "results/report/wording.h"

namespace glitchwatch {
namespace {

constexpr size_t kMostMarkdownRows = 30;

std::string TableRow(const Summary& summary, std::span<const Summary::Listed> bug) {
  const auto [input, event] = bug.front();
  const std::string status = DescribeStatus(*event);
  std::string what = EscapeMarkdown(event->Title());
  if (!event->causes.empty() && event->inspector != kLogInspector)
    absl::StrAppend(&what, ". Likely cause: ", EscapeMarkdown(event->causes.front()));
  return absl::StrFormat("| %s | %s | %s | %s | %.2f | %s | %d |\n", summary.NumberOf(*event),
                         EscapeMarkdown(input->Title()), ClockTime(event->start_time), what,
                         event->severity, status.empty() ? "new" : EscapeMarkdown(status),
                         bug.size());
}

}  // namespace

std::string MarkdownSummary(const Summary& summary) {
  std::string text = absl::StrCat("## glitchwatch: ", Verdict(summary), "\n\n",
                                  EscapeMarkdown(DescribeMethod(summary)), "\n");
  const std::vector<std::vector<Summary::Listed>> bugs = summary.Bugs();
  if (!bugs.empty()) {
    absl::StrAppend(&text, "\n| ", summary.numbered_by_history ? "Bug" : "Event",
                    " | Recording | Time | What | Severity | Status | Sightings |\n"
                    "|--:|---|--:|---|--:|---|--:|\n");
  }
  for (const auto& bug : std::span(bugs).first(std::min(bugs.size(), kMostMarkdownRows)))
    text += TableRow(summary, bug);
  if (bugs.size() > kMostMarkdownRows)
    absl::StrAppend(&text, "\nAnd ", bugs.size() - kMostMarkdownRows, " more in report.html.\n");
  std::string list;
  for (const InputSummary& input : summary.inputs) {
    if (!input.status.ok())
      absl::StrAppend(&list, "- Error: ", EscapeMarkdown(input.status.message()), "\n");
  }
  for (const std::string& line : NotJudged(summary))
    absl::StrAppend(&list, "- Not judged: ", EscapeMarkdown(line), "\n");
  for (const std::string& note : summary.notes)
    absl::StrAppend(&list, "- Note: ", EscapeMarkdown(note), "\n");
  if (KnowsItsPlaces(summary)) absl::StrAppend(&list, "- ", DescribePlaces(summary), "\n");
  for (const TicketSummary& ticket : summary.tickets)
    absl::StrAppend(&list, "- Known bug ", EscapeMarkdown(ticket.ticket), ": ", Describe(ticket),
                    "\n");
  return list.empty() ? text : absl::StrCat(text, "\n", list);
}

}  // namespace glitchwatch
