#ifndef GLITCHWATCH_DETECT_BASELINE_LOOSENESS_H_
#define GLITCHWATCH_DETECT_BASELINE_LOOSENESS_H_

#include "detect/baseline/alignment/match.h"
#include "detect/baseline/measure/warp.h"

namespace glitchwatch {

// Finds out whether a test plays the same pixels each time, or may be a tick out. A fault can look
// like that for a moment, so it takes play that is out again and again, or for long.
class Looseness {
 public:
  // `known` if earlier runs have shown that it is loose.
  explicit Looseness(bool known) : sure_(known) {}

  // Call with each frame that is judged.
  void Add(const Match& match, Timing timing);

  // Once it is true, it stays so.
  bool IsSurelyLoose() const { return sure_; }
  // By all that has been seen.
  bool IsLoose() const;

 private:
  // Frames that are out or torn, with hardly a pause between them.
  struct Lapse {
    int frames = 0;
    int out = 0;  // The others are torn.
    double first = 0;
    double last = 0;

    bool IsATickOut() const { return frames > 0 && 10 * out >= 9 * frames; }
    double SecondsOut() const { return IsATickOut() ? last - first : 0; }
  };

  Lapse lapse_;
  int lapses_ = 0;
  double lapsed_seconds_ = 0;  // Of those that have ended.
  bool sure_;
  double seconds_ = 0;
  double seconds_out_ = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_LOOSENESS_H_
