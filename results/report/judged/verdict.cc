#include "results/report/judged/verdict.h"

#include <algorithm>
#include <array>
#include <map>
#include <set>

#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "base/text/text.h"
#include "detect/events/event_tracker.h"
#include "results/report/judged/judged.h"

namespace glitchwatch {
namespace {

// Each is followed by how many inputs it is true of.
constexpr std::array<std::pair<Gap::Cause, std::string_view>, 5> kGapSentences = {{
    {Gap::Cause::kMissing, "Missing:"},
    {Gap::Cause::kNoBaseline, "No baseline for"},
    {Gap::Cause::kNoPlay, "No play in"},
    {Gap::Cause::kTooSmall, "Frames too small or too gray for the model in"},
    {Gap::Cause::kLost, "Not judged in full:"},
}};

// Each follows how many sightings it is true of.
constexpr std::array<std::pair<KeptEvent::Status, std::string_view>, 4> kPassedOver = {{
    {KeptEvent::Status::kKnown, "of known bugs"},
    {KeptEvent::Status::kOnBase, "of bugs that the base branch has too"},
    {KeptEvent::Status::kNotABug, "marked as not a bug"},
    {KeptEvent::Status::kIntended, "of intended changes"},
}};

// "bug", unless there may be others than those that are counted.
std::string BugWord(const Summary& summary) {
  const bool others = std::ranges::any_of(summary.WorstFirst(), [](const Summary::Listed& one) {
    return one.event->status == KeptEvent::Status::kOnBase;
  });
  return others || !summary.tickets.empty() ? "new bug" : "bug";
}

// Such as "2 of 5 recordings".
std::string OfAll(int64_t count, std::string_view all) { return absl::StrCat(count, " of ", all); }

void AddFindings(const Summary& summary, std::string_view all,
                 std::vector<std::string>& sentences) {
  const auto is_new_bug = [](const KeptEvent& event) {
    return event.inspector != kModelFitInspector && event.status == KeptEvent::Status::kNew;
  };
  int64_t sightings = 0;
  int64_t buggy = 0;
  int64_t unfit = 0;
  std::set<std::string_view> causes;
  for (const InputSummary& input : summary.inputs) {
    sightings += std::ranges::count_if(input.events, is_new_bug);
    if (std::ranges::any_of(input.events, is_new_bug)) ++buggy;
    if (std::ranges::count(input.events, kModelFitInspector, &Event::inspector) > 0) ++unfit;
    for (const std::string_view look : {kNewPlaceLook, kOtherGameLook}) {
      if (std::ranges::count(input.events, look, &Event::look) > 0) causes.insert(look);
    }
  }
  if (unfit > 0) {
    sentences.push_back(absl::StrCat("The model does not fit ", OfAll(unfit, all),
                                     causes.empty() ? "" : ": ", absl::StrJoin(causes, "; "), "."));
  }
  if (buggy == 0) return;
  const int64_t bugs = std::ranges::count_if(summary.Bugs(), [&](const auto& events) {
    return std::ranges::any_of(events, [&](const auto& one) { return is_new_bug(*one.event); });
  });
  sentences.push_back(
      absl::StrCat(Counted(bugs, BugWord(summary)), " found in ", OfAll(buggy, all),
                   sightings > bugs ? ", with " + Counted(sightings, "sighting") : "", "."));
}

void AddGaps(const Summary& summary, std::string_view all, std::vector<std::string>& sentences) {
  std::map<Gap::Cause, int64_t> counts;
  for (const InputSummary& input : summary.inputs) {
    // A screenshot that is new or missing has an event that says so.
    if (input.still && JudgementOf(input) == Judgement::kFailed) continue;
    const std::vector<Gap> gaps = GapsOf(input);
    for (const auto& [cause, words] : kGapSentences)
      counts[cause] += FindGap(gaps, cause) != nullptr ? 1 : 0;
  }
  for (const auto& [cause, words] : kGapSentences) {
    if (counts[cause] > 0)
      sentences.push_back(absl::StrCat(words, " ", OfAll(counts[cause], all), "."));
  }
}

// What does not stop a pass.
void AddOmissions(const Summary& summary, std::string_view all,
                  std::vector<std::string>& sentences) {
  const int64_t by_rules = std::ranges::count_if(summary.inputs, IsByRulesAlone);
  if (by_rules > 0) {
    sentences.push_back(
        absl::StrCat("Only the rules looked",
                     by_rules < std::ssize(summary.inputs) ? " at " + OfAll(by_rules, all) : "",
                     ", with no model or baseline."));
  }
  int64_t ignored = 0;
  int64_t passed_over = 0;
  for (const InputSummary& input : summary.inputs) {
    ignored += input.ignored_frames;
    passed_over += input.passed_over_frames;
  }
  const int64_t frames = summary.CountFrames();
  std::vector<std::string> parts;
  if (ignored > 0)
    parts.push_back(OfAll(ignored, Counted(frames, "frame")) + ", skipped or not play");
  if (passed_over > 0) {
    parts.push_back(absl::StrCat(std::max<int64_t>(1, 100 * passed_over / (frames + passed_over)),
                                 "% of the frames that the game drew, which --fps passed over"));
  }
  if (std::ranges::any_of(summary.inputs, [](const InputSummary& input) {
        return FindGap(input.gaps, Gap::Cause::kUnread) != nullptr;
      }))
    parts.emplace_back("text that could not be read");
  if (!summary.left_out.empty()) parts.emplace_back("files that are part of no recording");
  if (!parts.empty())
    sentences.push_back(absl::StrCat("Not judged: ", absl::StrJoin(parts, "; "), "."));
}

}  // namespace

std::string Verdict(const Summary& summary) {
  const int64_t count = std::ssize(summary.inputs);
  const int64_t stills = std::ranges::count_if(summary.inputs, &InputSummary::still);
  const std::string all =
      Counted(count, stills == 0 ? "recording" : (stills == count ? "screenshot" : "test"));
  std::vector<std::string> sentences;
  AddFindings(summary, all, sentences);
  if (const int64_t flaky = std::ranges::count_if(summary.inputs, IsFlaky); flaky > 0)
    sentences.push_back(OfAll(flaky, all) + " failed once and passed once: flaky.");
  if (const int64_t errors = summary.CountErrors(); errors > 0)
    sentences.push_back(OfAll(errors, all) + " could not be scanned in full.");
  if (sentences.empty() && JudgementOf(summary) == Judgement::kNotJudged) {
    sentences.emplace_back(JudgedNothing(summary) ? "Nothing was checked."
                                                  : "Not everything was judged.");
  } else if (sentences.empty()) {
    sentences.push_back(absl::StrCat("No ", BugWord(summary), "s found in ", all, "."));
  }
  std::map<KeptEvent::Status, int64_t> counts;
  for (const auto& [input, event] : summary.WorstFirst()) ++counts[event->status];
  for (const auto& [status, words] : kPassedOver) {
    if (counts[status] > 0)
      sentences.push_back(absl::StrCat(Counted(counts[status], "sighting"), " ", words, "."));
  }
  if (const int64_t minor = counts[KeptEvent::Status::kMinor]; minor > 0)
    sentences.push_back(Counted(minor, "minor event") + ".");
  AddGaps(summary, all, sentences);
  AddOmissions(summary, all, sentences);
  return absl::StrJoin(sentences, " ");
}

std::string DescribeMethod(const Summary& summary) {
  const std::string frames = Counted(summary.CountFrames(), "frame");
  int64_t compared = 0;
  for (const InputSummary& input : summary.inputs)
    compared += input.baseline.has_value() ? input.baseline->frames : 0;
  const std::string baseline =
      compared == 0 ? ""
                    : absl::StrCat(" ", Counted(compared, "frame"), " compared with a baseline.");
  if (!summary.HasModel()) return absl::StrCat(frames, " scanned with no model.", baseline);
  return absl::StrFormat(
      "%s scanned with the model %s (%.12s), set for %g false alarms an hour%s.%s", frames,
      summary.model.name, summary.model.hash, summary.thresholds.false_alarms_per_hour,
      summary.thresholds.extrapolated ? " (extrapolated)" : "", baseline);
}

std::vector<std::string> NotJudged(const InputSummary& input) {
  std::vector<std::string> lines;
  for (const Gap& gap : GapsOf(input)) {
    if (gap.BarsAPass() && gap.cause != Gap::Cause::kError && gap.cause != Gap::Cause::kUnfit &&
        std::ranges::count(lines, gap.what) == 0)
      lines.push_back(gap.what);
  }
  return lines;
}

std::vector<std::string> NotJudged(const Summary& summary) {
  std::vector<std::string> lines = summary.left_out;
  for (const InputSummary& input : summary.inputs) {
    const Judgement judgement = JudgementOf(input);
    if (judgement == Judgement::kSkipped)
      lines.push_back(input.Title() + ": every frame was skipped");
    if (input.still && judgement == Judgement::kFailed) continue;
    for (const std::string& line : NotJudged(input))
      lines.push_back(absl::StrCat(input.Title(), ": ", line));
  }
  return lines;
}

bool IsByRulesAlone(const InputSummary& input) {
  return !input.baseline.has_value() && input.frames > input.ignored_frames &&
         !WasJudgedBy(input, kRegularityInspector);
}

}  // namespace glitchwatch
