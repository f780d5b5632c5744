#include "report/junit.h"

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/text.h"

namespace glitchwatch {

std::string JunitXml(const Summary& summary) {
  std::string cases;
  int failures = 0;
  for (const InputSummary& input : summary.inputs) {
    std::string events;
    for (const Event& event : input.events)
      absl::StrAppend(&events, EscapeMarkup(Describe(event)), "\n");
    absl::StrAppendFormat(&cases, R"(    <testcase classname="glitchwatch" name="%s">)",
                          EscapeMarkup(input.input));
    if (!input.status.ok()) {
      absl::StrAppendFormat(&cases, R"(<error type="input" message="%s">%s</error>)",
                            EscapeMarkup(input.status.message()), events);
    } else if (!input.events.empty()) {
      ++failures;
      absl::StrAppendFormat(&cases, R"(<failure type="bug" message="%s found">%s</failure>)",
                            Counted(std::ssize(input.events), "bug"), events);
    }
    cases += "</testcase>\n";
  }
  const std::string counts =
      absl::StrFormat(R"(name="glitchwatch" tests="%d" failures="%d" errors="%d")",
                      summary.inputs.size(), failures, summary.CountFailures());
  return absl::StrCat("<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites ", counts,
                      ">\n  <testsuite ", counts, ">\n", cases, "  </testsuite>\n</testsuites>\n");
}

}  // namespace glitchwatch
