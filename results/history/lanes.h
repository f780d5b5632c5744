#ifndef GLITCHWATCH_RESULTS_HISTORY_LANES_H_
#define GLITCHWATCH_RESULTS_HISTORY_LANES_H_

#include <set>
#include <string>

#include "results/history/history.h"

namespace glitchwatch {

// A lane is a branch on a kind of machine. What one lane shows says nothing of another.

// Finds the lanes of runs from their tags.
class Lanes {
 public:
  explicit Lanes(const History& history);

  Context Of(const Context& tags) const;

 private:
  // Tags that have never had one value in two builds. They name a job, whatever they are called.
  std::set<std::string> serial_;
};

// Empty for the main branch, whether or not a tag names it.
std::string BranchOf(const Context& tags);

// Whether `run` is in the lane of `other`. It may have tags that the other lacks.
bool IsInLaneOf(const TestRun& run, const TestRun& other);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_HISTORY_LANES_H_
