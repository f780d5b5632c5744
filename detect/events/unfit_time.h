#ifndef GLITCHWATCH_DETECT_EVENTS_UNFIT_TIME_H_
#define GLITCHWATCH_DETECT_EVENTS_UNFIT_TIME_H_

namespace glitchwatch {

// What a recording's events of model_fit come to. When the model does not fit most of it, that is
// said once, in place of its findings.
struct UnfitTime {
  double seconds = 0;      // Of those events together.
  bool new_place = false;  // The first of them is of a place that training never showed.

  bool IsMostOf(double recording_seconds) const {
    return seconds > 0 && 2 * seconds >= recording_seconds;
  }

  // A model that knows places reports nothing in an unknown one, so its other findings stand.
  bool VoidsFindingsOf(double recording_seconds) const {
    return IsMostOf(recording_seconds) && !new_place;
  }
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_EVENTS_UNFIT_TIME_H_
