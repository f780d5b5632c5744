#include "results/report/wording.h"

#include <algorithm>

#include "absl/strings/match.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/text/text.h"
#include "detect/events/event_tracker.h"

namespace glitchwatch {

std::string Describe(const Event& event) {
  std::string text =
      event.first_frame == event.last_frame
          ? absl::StrFormat("%s (frame %d): ", ClockTime(event.start_time), event.first_frame)
          : absl::StrFormat("%s to %s (frames %d-%d): ", ClockTime(event.start_time),
                            ClockTime(event.end_time), event.first_frame, event.last_frame);
  text += event.category.has_value() ? absl::StrFormat("%s (confidence %.2f)", *event.category,
                                                       event.confidence.value_or(0))
                                     : event.look;
  const bool placed = (event.inspector == kRegularityInspector || event.region != Region()) &&
                      !absl::StrContains(text, PlaceName(event.region));
  return absl::StrFormat("%s%s%s, severity %.2f", text, placed ? ", " : "",
                         placed ? PlaceName(event.region) : "", event.severity);
}

std::string DescribeStatus(const KeptEvent& event) {
  if (event.status == KeptEvent::Status::kKnown) return "known: " + event.ticket;
  if (event.status == KeptEvent::Status::kOnBase) return "also on " + event.also_on;
  if (event.status == KeptEvent::Status::kNotABug) return "not a bug";
  if (event.status != KeptEvent::Status::kNew) return std::string(StatusName(event.status));
  return event.ticket.empty() ? "" : event.ticket + " has expired";
}

std::string Describe(const TicketSummary& ticket) {
  const char* unseen = ticket.looked_for
                           ? "not seen this time"
                           : "not looked for, since its footage was not judged in full";
  return (ticket.events == 0 ? unseen : "seen " + Counted(ticket.events, "time")) +
         (ticket.expired ? "; has expired" : "");
}

std::vector<std::string> DescribeUnjudgedErrors(const InputSummary& input, size_t most) {
  std::vector<std::string> lines;
  for (const ListedError& error : input.logged_errors) {
    if (error.status == ErrorStatus::kUnknown) lines.push_back("logged: " + error.line);
  }
  if (lines.empty()) return lines;
  const std::string all = Counted(std::ssize(lines), "error");
  lines.resize(std::min(lines.size(), most));
  lines.insert(lines.begin(),
               absl::StrCat("has ", all,
                            " in its log, and no approved run or clean play to say what is new"));
  return lines;
}

std::string TrackerLine(const InputSummary& input, const KeptEvent& event) {
  return absl::StrCat(
      input.input, ", ", Describe(event),
      event.context.empty() ? "" : absl::StrCat(" [", Describe(event.context), "]"),
      event.causes.empty()
          ? ""
          : (event.inspector == kLogInspector ? ". With it: " : ". Likely causes: "),
      absl::StrJoin(event.causes, "; "));
}

}  // namespace glitchwatch
