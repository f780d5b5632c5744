#include "results/report/formats/junit.h"

#include <algorithm>
#include <map>

#include "absl/strings/str_format.h"
#include "base/text/text.h"
#include "results/report/judged/judged.h"
#include "results/report/judged/verdict.h"
#include "results/report/wording.h"

namespace glitchwatch {
namespace {

constexpr size_t kMostErrorsInJunit = 20;

struct Suite {
  std::string cases;
  int tests = 0;
  int failures = 0;
  int errors = 0;
  int skipped = 0;
  std::map<std::string, int> names;

  void Add(std::string_view group, std::string name, std::string_view body) {
    if (const int number = ++names[absl::StrCat(group, "/", name)]; number > 1)
      absl::StrAppend(&name, " (", number, ")");
    absl::StrAppendFormat(&cases, "    <testcase classname=\"%s\" name=\"%s\">%s</testcase>\n",
                          EscapeMarkup(group), EscapeMarkup(name), body);
    ++tests;
  }
};

void AddRecording(const Summary& summary, const InputSummary& input, bool judged_nothing,
                  Suite& suite) {
  std::string events;
  for (const KeptEvent& event : input.events) {
    const std::string status = DescribeStatus(event);
    absl::StrAppend(&events,
                    EscapeMarkup(absl::StrCat(summary.Label(event), " ", TrackerLine(input, event),
                                              status.empty() ? "" : " - ", status)),
                    "\n");
  }
  const std::vector<std::string> gaps = NotJudged(input);
  for (const std::string& gap : gaps)
    absl::StrAppend(&events, "Not judged: ", EscapeMarkup(gap), "\n");
  for (const std::string& line : DescribeUnjudgedErrors(input, kMostErrorsInJunit))
    absl::StrAppend(&events, "It ", EscapeMarkup(line), "\n");
  if (IsByRulesAlone(input)) events += "Only the rules looked, with no model or baseline.\n";
  const Judgement judgement = JudgementOf(input);
  std::string body;
  if (!input.status.ok()) {
    ++suite.errors;
    body = absl::StrFormat(R"(<error type="input" message="%s">%s</error>)",
                           EscapeMarkup(input.status.message()), events);
  } else if (judgement == Judgement::kFailed) {
    ++suite.failures;
    body = absl::StrFormat(R"(<failure type="bug" message="%s found">%s</failure>)",
                           Counted(std::ranges::count_if(input.events, &KeptEvent::fails), "bug"),
                           events);
  } else if (judgement == Judgement::kNotJudged || judged_nothing) {
    ++suite.errors;
    body =
        absl::StrFormat(R"(<error type="not judged" message="%s">%s</error>)",
                        gaps.empty() ? "no frame was judged" : EscapeMarkup(gaps.front()), events);
  } else if (judgement == Judgement::kSkipped) {
    ++suite.skipped;
    body = R"(<skipped message="every frame was skipped"/>)";
  } else if (!events.empty()) {
    body = absl::StrCat("<system-out>", events, "</system-out>");
  }
  const auto machine = input.tags.find("machine");
  suite.Add(machine == input.tags.end() ? "glitchwatch" : "glitchwatch." + machine->second,
            input.test_name +
                (input.telling_tags.empty() ? "" : " [" + Describe(input.telling_tags) + "]"),
            body);
}

}  // namespace

std::string JunitXml(const Summary& summary) {
  Suite suite;
  const bool judged_nothing = JudgedNothing(summary);
  for (const InputSummary& input : summary.inputs)
    AddRecording(summary, input, judged_nothing, suite);
  for (const TicketSummary& ticket : summary.tickets) {
    const bool skipped = ticket.events > 0 || !ticket.looked_for;
    if (skipped) ++suite.skipped;
    suite.Add("glitchwatch.known_bugs", ticket.ticket,
              skipped ? absl::StrCat(R"(<skipped message=")", Describe(ticket), R"("/>)")
                      : absl::StrCat("<system-out>", Describe(ticket), "</system-out>"));
  }
  const std::string counts =
      absl::StrFormat(R"(name="glitchwatch" tests="%d" failures="%d" errors="%d")", suite.tests,
                      suite.failures, suite.errors);
  return absl::StrCat("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites ", counts,
                      ">\n  <testsuite ", counts, " skipped=\"", suite.skipped, "\">\n",
                      suite.cases, "  </testsuite>\n</testsuites>\n");
}

}  // namespace glitchwatch
