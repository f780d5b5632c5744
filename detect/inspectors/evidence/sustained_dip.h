#ifndef GLITCHWATCH_DETECT_INSPECTORS_EVIDENCE_SUSTAINED_DIP_H_
#define GLITCHWATCH_DETECT_INSPECTORS_EVIDENCE_SUSTAINED_DIP_H_

#include "detect/events/event_tracker.h"

namespace glitchwatch {

// A dip in regularity that is too shallow for an event, but goes on for half a second or so. The
// deep dips of clean play, such as explosions, are shorter. All zeros at first.
struct SustainedDip {
  double mean;  // Of the strangeness.

  // The finding is undecided until the dip has lasted.
  Finding Add(const Score& score, const Thresholds& thresholds, double elapsed);
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_INSPECTORS_EVIDENCE_SUSTAINED_DIP_H_
