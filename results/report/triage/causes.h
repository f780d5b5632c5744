#ifndef GLITCHWATCH_RESULTS_REPORT_TRIAGE_CAUSES_H_
#define GLITCHWATCH_RESULTS_REPORT_TRIAGE_CAUSES_H_

#include <span>
#include <string>
#include <vector>

#include "detect/description/description.h"
#include "results/report/summary.h"

namespace glitchwatch {

// What tells whether two events have one cause.
struct Trace {
  std::string test;
  std::string inspector;
  std::string look;
  double start_time = 0;  // From its recording's first frame.
  double end_time = 0;
  Description description;
  Region region;
  std::vector<std::string> causes;  // A history does not compare them with earlier ones.

  // Whether they are at about the same time in runs of one test.
  bool Overlaps(const Trace& other) const;
};

Trace TraceOf(const InputSummary& input, const KeptEvent& event);

// Below 1 for one cause. They must be more alike unless they `began_together`: as far as is known,
// no build has shown one and lacked the other.
float CauseDistance(const Trace& a, const Trace& b, bool began_together);

// Whether an event is the one that `silenced` stands for, and no more than that: a fault that is
// much larger, smaller or longer is another, however alike the two look.
bool IsSameAgain(const Trace& silenced, const Trace& seen);

// By more than two runs of one fault differ.
bool LastsLonger(double seconds, double than);

// Whether two events of an inspector say the same, but for numbers that change from run to run.
bool SameWords(std::string_view inspector, std::string a, std::string b);

// For the events of one build: each one's cause, numbered from 0 in order of appearance. In each
// test, an error or a faulty text goes with one of the pictures that have it as their first cause.
std::vector<int> GroupByCause(std::span<const Trace> traces);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_TRIAGE_CAUSES_H_
