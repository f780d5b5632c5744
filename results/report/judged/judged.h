#ifndef GLITCHWATCH_RESULTS_REPORT_JUDGED_JUDGED_H_
#define GLITCHWATCH_RESULTS_REPORT_JUDGED_JUDGED_H_

#include <array>
#include <string>
#include <vector>

#include "results/report/summary.h"

namespace glitchwatch {

// The one record of what was judged. The verdict, the exit status, JUnit, `merge`, `approve` and
// the history all ask here, and none of them decides by itself that a test has passed.

// Of the events that a game's run gives, and its recording does not.
inline constexpr std::array<std::string_view, 4> kRunInspectors = {"crash", "hang", "assertion",
                                                                   "replay_drift"};

// The gaps that were noted as the input was read, and those that follow from its results.
std::vector<Gap> GapsOf(const InputSummary& input);
// Whether GapsOf finds those of this cause by itself, so that they need not be read back.
bool FollowsFromResults(Gap::Cause cause);

enum class Judgement : uint8_t {
  kPassed,
  kFailed,
  kNotJudged,
  kSkipped,  // Of a test only: the configuration leaves all of it out.
};

std::string_view JudgementName(Judgement judgement);

// An error outweighs a bug, and a bug any other gap.
Judgement JudgementOf(const InputSummary& input);
Judgement JudgementOf(const Summary& summary);

// Whether the inspector looked at any of it.
bool WasJudgedBy(const InputSummary& input, std::string_view inspector);

// No frame of any input was judged.
bool JudgedNothing(const Summary& summary);

bool IsMissing(const InputSummary& input);

// Each shard of a night lacks the other shards' tests. This drops a missing test that some input of
// the same kind of machine stands for, and each repeat of one that none does.
void DropTestsOfOtherShards(std::vector<InputSummary>& inputs);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_JUDGED_JUDGED_H_
