#ifndef GLITCHWATCH_CAPTURE_MUTATE_LABELLER_H_
#define GLITCHWATCH_CAPTURE_MUTATE_LABELLER_H_

#include "detect/baseline/measure/sketch.h"

namespace glitchwatch {

// What a mutation did to one picture.
struct Damage {
  cv::Mat changed;   // 255 in each such pixel, at the size at which pictures are compared.
  double share = 0;  // Of the picture.
  Region box;
  bool shows = false;  // It is more than a speck, and than the game's own noise.
};

// How well a moment that is drawn again with no mutation matches the clean one.
enum class Repeat : uint8_t {
  kStill,  // It does, but nothing has moved since the last moment, so that proves little.
  kExact,
  kLoose,  // It does once it is warped.
  kLost,   // Or labels since the last control were made pixel by pixel, and should not have been.
};

// Compares pictures of one run with the clean one of their moment: pixel by pixel while the
// controls show that to be right, and otherwise after warping by optical flow.
class Labeller {
 public:
  Labeller();

  // Call at each moment, before the others. All of its pictures have one size.
  void MoveTo(const Image& clean);
  Repeat Check(const Image& control);
  Damage Label(const Image& faulty) const;

  // The last control was not lost.
  bool trusted() const { return trusted_; }

 private:
  cv::Mat ChangedExactly(const Sketch& other) const;
  cv::Mat ChangedLoosely(const Sketch& other) const;
  bool IsExact() const;

  Sketch clean_;
  Sketch before_;
  int controls_wanted_;  // Exact ones, of moments that moved, before pictures are compared so.
  bool trusted_ = false;
  cv::Mat noise_;  // About what differed in the last control.
  double noise_share_ = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_MUTATE_LABELLER_H_
