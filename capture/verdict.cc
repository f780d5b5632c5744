#include "capture/verdict.h"

#include "absl/strings/str_format.h"
#include "base/status.h"

namespace glitchwatch {
namespace {

constexpr std::string_view kNotThroughSdl =
    "did not read its input through a shared SDL 2 or SDL 3";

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
  const bool can_be_grabbed = test.replay.empty() && test.record_input.empty();
  return absl::StrCat(
      "drew no frame through GLX or EGL, or Vulkan, or was started without our LD_PRELOAD",
      can_be_grabbed ? " (--capture window needs none of them)" : "");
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

std::vector<std::string> Unseen(const PlayTest& test, const RunFacts& facts) {
  std::vector<std::string> unseen;
  if (facts.grabbed) {
    unseen.push_back(absl::StrCat(
        "was grabbed from its X window, so frames may have been missed or torn",
        test.capture == CaptureWay::kAuto ? "; --capture window would take its first seconds too"
                                          : ""));
  }
  if (!test.record_input.empty() && !facts.input_read)
    unseen.push_back(absl::StrCat(kNotThroughSdl, ", so the replay holds none"));
  if (facts.has_input_to_give && !facts.input_read)
    unseen.push_back(absl::StrCat(kNotThroughSdl, ", so the replay was not played"));
  if (facts.gaps > 0) {
    unseen.push_back(absl::StrCat("was drawn faster than it could be checked ", facts.gaps,
                                  " times, and some frames were not seen; lower --fps"));
  }
  if (facts.other_windows)
    unseen.emplace_back("drew in more than one window, and only the largest was watched");
  if (!facts.fault.has_value())
    unseen.emplace_back(
        "did not exit in the usual way, and how it ended is unknown, since its launcher gave "
        "status 0");
  if (facts.end == RunFacts::End::kStopped)
    unseen.emplace_back("was stopped, so its own end was not seen");
  return unseen;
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
  RunVerdict verdict = {Incidents(test, facts), Unseen(test, facts)};
  // Otherwise it is play with no set end, and stopping it is how it ends.
  const bool planned = test.in_suite || test.seconds > 0 || !test.replay.empty() ||
                       (test.must_pass && !facts.passed);
  if (stopped && planned) {
    verdict.status = absl::CancelledError(
        absl::StrCat(test.name, ": was stopped at frame ", facts.frames, ", before its end"));
  }
  return verdict;
}

}  // namespace glitchwatch
