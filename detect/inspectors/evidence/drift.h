#ifndef GLITCHWATCH_DETECT_INSPECTORS_EVIDENCE_DRIFT_H_
#define GLITCHWATCH_DETECT_INSPECTORS_EVIDENCE_DRIFT_H_

#include <array>

#include "frame/frame_stream.h"
#include "models/appearance/norms.h"

namespace glitchwatch {

// What a Drift comes to at one frame. Sizes are shares of what makes an event.
struct DriftReading {
  double size = 0;
  double echo = 0;  // How much of that this frame shows.
  // Whether the frames have had their views' layout, or have been unlike any view in it.
  bool known_layout = false;
  bool strange_layout = false;
  HeatMap heat;

  double loss = 0;  // Of the fixture that is most missed, if this frame lacks it too.
  std::vector<int> lost_patches;
};

// Clean play differs from its nearest views in another way at each place, so the mean difference
// is small. A broken asset is wrong in the same way wherever it shows. Time counts only while new
// views come up, for the same view again is no more evidence. All zeros at first.
struct Drift {
  std::array<double, kTraitCount> mean;  // Whitened.
  std::array<double, kZoneCount> heat;
  std::array<double, kMostFixtures> losses;
  double layout;
  double weight;  // What `layout` would be if every frame's were 1.

  std::array<double, 32> recent_views;  // Each one's number and 1, oldest first.
  double credit;                        // Seconds that new views have earned.

  DriftReading Add(const Departure& departure, double elapsed);

  double Size() const;
  double Layout() const { return layout / (weight + 1e-9); }
};

// A frame that shows a drift is less regular, though never enough to hold an event open.
double RegularityUnderDrift(double regularity, const DriftReading& reading,
                            const Thresholds& thresholds);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_INSPECTORS_EVIDENCE_DRIFT_H_
