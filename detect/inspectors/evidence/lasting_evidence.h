#ifndef GLITCHWATCH_DETECT_INSPECTORS_EVIDENCE_LASTING_EVIDENCE_H_
#define GLITCHWATCH_DETECT_INSPECTORS_EVIDENCE_LASTING_EVIDENCE_H_

#include <array>
#include <optional>

#include "detect/events/event_tracker.h"
#include "detect/inspectors/evidence/drift.h"
#include "models/appearance/appearance.h"

namespace glitchwatch {

// A short while and a long one, as SteadyLevels has them.
inline constexpr std::array<double, 2> kSteadySeconds = {2, 6};
// A measure is steady once it has been over its level for this share of such a while.
inline constexpr double kSteadyShare = 0.6;

// The same for the fault chance, whose mean is taken.
inline constexpr std::array<double, 2> kMeanSeconds = {5, 20};

// A mean over about the last `seconds`. In two stages, so that a burst counts for no more than the
// same amount spread out. All zeros at first.
struct RunningMean {
  double first;
  double second;

  double Add(double value, double elapsed, double seconds);
};

// The share of recent time that something was so, once `elapsed` more seconds have passed.
double RecentShare(double share, bool is_so, double elapsed, double seconds);

// How long a landmark has been expected in vain. Each sighting counts against that.
double SecondsMissing(double missing, const AppearanceScore::Sighting& sighting, double elapsed);

// Evidence for a fault that no one frame proves, but that does not go away. All zeros at first.
struct LastingEvidence {
  std::array<double, 2> fault;
  std::array<double, 2> novelty;
  std::array<RunningMean, 2> chance;
  std::array<double, kMostLandmarks> missing;

  // The finding is undecided while the evidence mounts, and fine while there is little. A frame
  // that is `plainly_wrong` is no evidence of a faint fault.
  Finding Add(const AppearanceScore& score, const DriftReading& drift, double elapsed,
              bool plainly_wrong);
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_INSPECTORS_EVIDENCE_LASTING_EVIDENCE_H_
