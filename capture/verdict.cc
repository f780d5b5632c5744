#include "capture/verdict.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "base/text/text.h"

namespace glitchwatch {
namespace {

constexpr double kNoticeableHold = 0.1;  // A share of the run.

constexpr std::string_view kTookNoInput =
    "read no input through a shared SDL 2 or SDL 3, or an X window";

std::string_view Describe(GwObstacle obstacle) {
  switch (obstacle) {
    case kGwTooLarge:
      return "its window has over 16 million pixels, or over 8192 on a side; make it smaller";
    case kGwOddFormat:
      return "they are in HDR, or do not have 8 or 10 bits a channel; turn HDR off, or try "
             "--capture window";
    case kGwProtected:
      return "Vulkan does not let them be copied; try --capture window";
    default:
      return "there is not enough memory to copy them";
  }
}

std::string NoFrame(const PlayTest& test) {
  if (test.capture == CaptureWay::kWindow) return "drew no frame in an X window";
  return "drew no frame through GLX or EGL, or Vulkan, or was started without our LD_PRELOAD "
         "(--capture window needs none of them)";
}

std::vector<Incident> Incidents(const PlayTest& test, const RunFacts& facts) {
  std::vector<Incident> incidents;
  if (facts.failed_assertion.has_value())
    incidents.push_back({"assertion", "failed: " + *facts.failed_assertion});
  if (!facts.fault.value_or("").empty()) incidents.push_back({"crash", "the game " + *facts.fault});
  if (!incidents.empty()) return incidents;
  if (facts.end == RunFacts::End::kHung)
    return {{"hang", absl::StrFormat("no frame for %g seconds", test.timeout_seconds)}};
  if (facts.drift.has_value()) incidents.push_back({"replay_drift", *facts.drift});
  if (test.must_pass && !facts.passed)
    incidents.push_back({"assertion", "success was never asserted"});
  return incidents;
}

std::vector<std::string> Unseen(const RunFacts& facts) {
  std::vector<std::string> unseen;
  if (facts.has_input_to_give && !facts.input_read)
    unseen.push_back(absl::StrCat(kTookNoInput, ", so the replay was not played"));
  if (facts.inputs_missed > 0) {
    unseen.push_back(absl::StrCat("missed ", Counted(facts.inputs_missed, "input"),
                                  " that only SDL can be given, such as a controller's, or a "
                                  "letter that no key types"));
  }
  if (facts.lost > 0) {
    unseen.push_back(absl::StrCat(
        "lost ", Counted(facts.lost, "frame"), " that could not be read",
        facts.grabbed ? " from its window in time; lower --fps" : "; try --capture window"));
  }
  if (facts.seconds_without_play.has_value()) {
    unseen.push_back(absl::StrFormat(
        "was ended after %.0f seconds without play, before it had played for its --seconds",
        *facts.seconds_without_play));
  }
  return unseen;
}

std::vector<std::string> Notes(const PlayTest& test, const RunFacts& facts) {
  std::vector<std::string> notes;
  if (!test.record_input.empty() && !facts.input_read)
    notes.push_back(absl::StrCat(kTookNoInput, ", so the replay holds none"));
  if (facts.loose)
    notes.emplace_back("ran by the real clock, so its replay is loose, and may play another way");
  if (facts.grabbed) {
    notes.push_back(
        absl::StrCat("was grabbed from its X window, so frames may have been missed or torn",
                     test.capture == CaptureWay::kAuto && !facts.loose
                         ? "; --capture window would take its first seconds too"
                         : ""));
  }
  if (facts.held_seconds > std::max(1.0, kNoticeableHold * facts.seconds)) {
    notes.push_back(absl::StrFormat(
        "was held back for %.0f of its %.0f seconds, since its frames came faster than they could "
        "be checked; lower --fps",
        facts.held_seconds, facts.seconds));
  }
  if (facts.other_windows)
    notes.emplace_back("drew in more than one window, and only the largest was watched");
  if (!facts.fault.has_value())
    notes.emplace_back("ended behind a launcher, so only the launcher's status of 0 is known");
  if (facts.end == RunFacts::End::kStopped)
    notes.emplace_back("was stopped, so its own end was not seen");
  return notes;
}

}  // namespace

RunVerdict JudgeRun(const PlayTest& test, const RunFacts& facts) {
  const bool stopped = facts.end == RunFacts::End::kStopped;
  if (facts.obstacle.has_value()) {
    return {.status = absl::FailedPreconditionError(absl::StrCat(
                test.name, ": its frames cannot be read, since ", Describe(*facts.obstacle)))};
  }
  if (facts.frames == 0) {
    const std::string fault = facts.fault.value_or("");
    const std::string cause =
        stopped ? "was stopped before its first frame"
                : absl::StrCat(fault, fault.empty() ? "" : " and ", NoFrame(test));
    return {.status = absl::FailedPreconditionError(
                absl::StrCat(test.name, ": ", cause, "; its output is in ", facts.stem, ".log"))};
  }
  RunVerdict verdict = {Incidents(test, facts), Unseen(facts), Notes(test, facts)};
  // Otherwise it is play with no set end, and stopping it is how it ends.
  const bool planned = test.in_suite || test.seconds > 0 || !test.replay.empty() ||
                       facts.has_input_to_give || test.must_pass;
  if (stopped && planned && !facts.passed) {
    verdict.status = absl::CancelledError(
        absl::StrCat(test.name, ": was stopped at frame ", facts.frames, ", before its end"));
  }
  return verdict;
}

}  // namespace glitchwatch
