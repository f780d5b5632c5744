#include "detect/report/summary.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/text/text.h"
#include "detect/events/event_tracker.h"

namespace glitchwatch {
namespace {

std::string_view Place(const Region& region) {
  if ((region.right - region.left) * (region.bottom - region.top) > 0.6)
    return "most of the picture";
  constexpr std::array<std::string_view, 9> kPlaces = {"upper left", "top",    "upper right",
                                                       "left",       "middle", "right",
                                                       "lower left", "bottom", "lower right"};
  const auto third = [](double from, double to) {
    return std::clamp(static_cast<int>(1.5 * (from + to)), 0, 2);
  };
  return kPlaces[3 * third(region.top, region.bottom) + third(region.left, region.right)];
}

int64_t CountIgnored(const Summary& summary) {
  int64_t frames = 0;
  for (const InputSummary& input : summary.inputs) frames += input.ignored_frames;
  return frames;
}

// Nothing unless every input was to be compared with a baseline.
std::optional<int64_t> CountCompared(const Summary& summary) {
  int64_t frames = 0;
  for (const InputSummary& input : summary.inputs) {
    if (!input.baseline.has_value()) return std::nullopt;
    frames += input.baseline->frames;
  }
  return frames;
}

// Empty if everything was judged.
std::string DescribeNotJudged(const Summary& summary) {
  std::vector<std::string> parts;
  if (const int64_t ignored = CountIgnored(summary); ignored > 0)
    parts.push_back(absl::StrCat(ignored, " of ", Counted(summary.CountFrames(), "frame"),
                                 ", skipped or not play"));
  const int64_t partly = std::ranges::count_if(
      summary.inputs, [](const InputSummary& input) { return !input.unseen.empty(); });
  if (partly > 0) parts.push_back("part of " + Counted(partly, "recording"));
  if (!summary.left_out.empty()) parts.emplace_back("files that are part of no recording");
  return parts.empty() ? "" : absl::StrCat("Not judged: ", absl::StrJoin(parts, "; "), ".");
}

}  // namespace

bool LacksBaseline(const InputSummary& input) {
  return input.baseline.has_value() && input.baseline->runs.empty() && !input.still &&
         input.status.ok();
}

bool HasChanged(const InputSummary& input) {
  return std::ranges::any_of(input.events, [](const Event& event) {
    return event.inspector == kBaselineInspector || event.inspector == kDriftInspector;
  });
}

int64_t Summary::CountEvents() const {
  int64_t events = 0;
  for (const InputSummary& input : inputs) events += std::ssize(input.events);
  return events;
}

int64_t Summary::CountErrors() const {
  return std::ranges::count_if(inputs,
                               [](const InputSummary& input) { return !input.status.ok(); });
}

int64_t Summary::CountFrames() const {
  int64_t frames = 0;
  for (const InputSummary& input : inputs) frames += input.frames;
  return frames;
}

bool Summary::HasFailingEvents() const {
  return std::ranges::any_of(inputs, [](const InputSummary& input) {
    return std::ranges::any_of(input.events, &KeptEvent::fails);
  });
}

bool Summary::JudgedNothing() const {
  return CountFrames() > 0 && CountEvents() == 0 &&
         (CountIgnored(*this) == CountFrames() || CountCompared(*this) == 0);
}

std::vector<std::string> Summary::NotJudged() const {
  std::vector<std::string> lines = left_out;
  for (const InputSummary& input : inputs) {
    if (input.AllIgnored())
      lines.push_back(input.Title() + ": every frame was skipped, or was not play");
    if (LacksBaseline(input))
      lines.push_back(input.Title() + ": has no baseline, and was not compared");
    for (const std::string& part : input.unseen)
      lines.push_back(absl::StrCat(input.Title(), ": ", part));
  }
  return lines;
}

std::vector<Summary::Listed> Summary::WorstFirst() const {
  std::vector<Listed> all;
  for (const InputSummary& input : inputs) {
    for (const KeptEvent& event : input.events) all.push_back({&input, &event});
  }
  std::ranges::stable_sort(all, std::greater(), [](const Listed& one) {
    return std::pair(one.event->fails, one.event->severity);
  });
  return all;
}

std::vector<std::vector<Summary::Listed>> Summary::Bugs() const {
  std::vector<std::vector<Listed>> bugs;
  std::map<int, size_t> places;
  for (const Listed& listed : WorstFirst()) {
    // One that has no number is no bug's, and stands alone.
    const size_t place = listed.event->bug == 0
                             ? bugs.size()
                             : places.try_emplace(listed.event->bug, bugs.size()).first->second;
    (place < bugs.size() ? bugs[place] : bugs.emplace_back()).push_back(listed);
  }
  return bugs;
}

std::string Summary::Verdict() const {
  std::map<KeptEvent::Status, int64_t> counts;
  int64_t buggy = 0;
  int64_t unfit = 0;
  std::set<std::string_view> causes;
  for (const InputSummary& input : inputs) {
    const int64_t before = counts[KeptEvent::Status::kNew];
    for (const KeptEvent& event : input.events)
      counts[event.status] += event.inspector == kModelFitInspector ? 0 : 1;
    if (counts[KeptEvent::Status::kNew] > before) ++buggy;
    if (std::ranges::count(input.events, kModelFitInspector, &Event::inspector) > 0) ++unfit;
    for (const std::string_view look : {kNewPlaceLook, kOtherGameLook}) {
      if (std::ranges::count(input.events, look, &Event::look) > 0) causes.insert(look);
    }
  }
  const std::string all =
      Counted(std::ssize(inputs),
              !inputs.empty() && std::ranges::all_of(inputs, &InputSummary::still) ? "screenshot"
                                                                                   : "recording");
  const std::string_view noun = tickets.empty() ? "bug" : "new bug";
  std::vector<std::string> sentences;
  if (unfit > 0) {
    sentences.push_back(absl::StrCat("The model does not fit ", unfit, " of ", all,
                                     causes.empty() ? "" : ": ", absl::StrJoin(causes, "; "), "."));
  }
  if (buggy > 0) {
    const int64_t bugs = std::ranges::count_if(Bugs(), [](const std::vector<Listed>& events) {
      return events.front().event->inspector != kModelFitInspector &&
             std::ranges::count(events, KeptEvent::Status::kNew,
                                [](const Listed& one) { return one.event->status; }) > 0;
    });
    const int64_t sightings = counts[KeptEvent::Status::kNew];
    sentences.push_back(
        absl::StrCat(Counted(bugs, noun), " found in ", buggy, " of ", all,
                     sightings > bugs ? ", with " + Counted(sightings, "sighting") : "", "."));
  }
  if (CountErrors() > 0)
    sentences.push_back(absl::StrCat(CountErrors(), " of ", all, " could not be scanned in full."));
  if (JudgedNothing()) sentences.emplace_back("Nothing was checked.");
  if (sentences.empty()) sentences.push_back(absl::StrCat("No ", noun, "s found in ", all, "."));
  if (const int64_t known = counts[KeptEvent::Status::kKnown]; known > 0)
    sentences.push_back(Counted(known, "sighting") + " of known bugs.");
  if (const int64_t minor = counts[KeptEvent::Status::kMinor]; minor > 0)
    sentences.push_back(Counted(minor, "minor event") + ".");
  if (const int64_t lacking = std::ranges::count_if(inputs, LacksBaseline); lacking > 0)
    sentences.push_back(absl::StrCat("No baseline for ", lacking, " of ", all, "."));
  if (std::string rest = DescribeNotJudged(*this); !rest.empty())
    sentences.push_back(std::move(rest));
  return absl::StrJoin(sentences, " ");
}

std::string Summary::Method() const {
  const std::string frames = Counted(CountFrames(), "frame");
  const int64_t compared = CountCompared(*this).value_or(0);
  const std::string baseline =
      compared == 0 ? ""
                    : absl::StrCat(" ", Counted(compared, "frame"), " compared with a baseline.");
  if (!HasModel()) {
    return absl::StrCat(frames, " scanned with no model",
                        compared == 0 ? ": only the rule-based inspectors ran." : ".", baseline);
  }
  return absl::StrFormat(
      "%s scanned with the model %s (%.12s), set for %g false alarms an hour%s.%s", frames,
      model.name, model.hash, thresholds.false_alarms_per_hour,
      thresholds.extrapolated ? " (extrapolated)" : "", baseline);
}

std::string InputSummary::Title() const {
  const auto machine = tags.find("machine");
  return absl::StrCat(input, machine == tags.end() ? "" : " on " + machine->second,
                      telling_tags.empty() ? "" : absl::StrCat(" [", Describe(telling_tags), "]"));
}

std::string_view StatusName(KeptEvent::Status status) {
  constexpr std::array<std::string_view, 3> kNames = {"new", "known", "minor"};
  return kNames[static_cast<size_t>(status)];
}

std::string Describe(const Event& event) {
  std::string text =
      event.first_frame == event.last_frame
          ? absl::StrFormat("%s (frame %d): ", ClockTime(event.start_time), event.first_frame)
          : absl::StrFormat("%s to %s (frames %d-%d): ", ClockTime(event.start_time),
                            ClockTime(event.end_time), event.first_frame, event.last_frame);
  text += event.category.has_value() ? absl::StrFormat("%s (confidence %.2f)", *event.category,
                                                       event.confidence.value_or(0))
                                     : event.look;
  const bool placed = event.inspector == kRegularityInspector || event.region != Region();
  return absl::StrFormat("%s%s%s, severity %.2f", text, placed ? ", " : "",
                         placed ? Place(event.region) : "", event.severity);
}

std::string DescribeStatus(const KeptEvent& event) {
  if (event.status == KeptEvent::Status::kKnown) return "known: " + event.ticket;
  if (event.status == KeptEvent::Status::kMinor) return "minor";
  return event.ticket.empty() ? "" : event.ticket + " has expired";
}

std::string Describe(const Context& context) {
  return absl::StrJoin(context, ", ", absl::PairFormatter("="));
}

std::string Describe(const TicketSummary& ticket) {
  const char* unseen = ticket.looked_for
                           ? "not seen this time"
                           : "not looked for, since its footage was not judged in full";
  return (ticket.events == 0 ? unseen : "seen " + Counted(ticket.events, "time")) +
         (ticket.expired ? "; has expired" : "");
}

std::string TrackerLine(const InputSummary& input, const KeptEvent& event) {
  return absl::StrCat(
      input.input, ", ", Describe(event),
      event.context.empty() ? "" : absl::StrCat(" [", Describe(event.context), "]"));
}

}  // namespace glitchwatch
