#ifndef GLITCHWATCH_RESULTS_REPORT_TRIAGE_TRIAGE_H_
#define GLITCHWATCH_RESULTS_REPORT_TRIAGE_TRIAGE_H_

#include <vector>

#include "results/report/triage/decision.h"
#include "results/report/triage/known_bugs.h"

namespace glitchwatch {

// Which events make a run fail.
struct Policy {
  enum class FailOn : uint8_t { kNew, kAny, kNever };

  std::vector<KnownBug> known;
  FailOn fail_on = FailOn::kNew;
  double least_severity = 0;
  std::optional<absl::CivilDay> today;  // By default, by this machine's clock.
  // Oldest first. Those that say "known" count only by their entries in `known`.
  std::vector<Decision> decisions;
  bool flaky_passes = false;
};

// Whether a ticket is past its last day, which the last of its entries to give one decides.
bool HasExpired(const Policy& policy, std::string_view ticket);

// Numbers the events, gives each its status, kind and bug, and lists the tickets. Footage that the
// model does not fit fails under every policy: a build with every texture missing looks the same.
// It may be called again under another policy. Bugs that a history has numbered keep their numbers.
void Triage(const Policy& policy, Summary& summary);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_TRIAGE_TRIAGE_H_
