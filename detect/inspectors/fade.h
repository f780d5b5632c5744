#ifndef GLITCHWATCH_DETECT_INSPECTORS_FADE_H_
#define GLITCHWATCH_DETECT_INSPECTORS_FADE_H_

#include "frame/image.h"

namespace glitchwatch {

// Follows one stream's fades, for all of its inspectors. All zeros at first, and only doubles, so
// that it can move with the stream.
struct Fade {
  double frames;  // So far, counted up to 2.
  double time;    // Of the last.

  // A fade to black and back, which the networks would take for a fault.
  double level;    // Of the last frame's bright parts,
  double before;   // and of those before the picture began to darken.
  double falling;  // For how many frames it has.
  double rising;   // 1 from when it is black until it is bright again.
  double seconds;  // Since the fade was known to be one.
  double left;     // Seconds until it is over, unless it goes on.
  double opening;  // 1 while every frame so far has been black, which may yet be a fade.
  double opened;   // 1 at the first frame after those.

  // The end of a fade to any tone.
  double flattening;    // For how many frames the picture has lost much of its contrast,
  double flattened_at;  // and when it last did.

  // `previous` is null for the first frame.
  void Add(const Image& picture, const Image* previous, double now);

  // Whether the last frame is in a fade to black or from it. A picture that stays black for seconds
  // no longer is.
  bool HidesThePicture() const;
  // Whether the black that the stream opened with has just ended in a cut.
  bool OpenedByACut() const;
  // Of a blank picture: whether a fade led to it.
  bool LedToBlank() const { return flattening >= 2; }

 private:
  void FollowBrightness(const Image& picture, double elapsed);
  void FollowContrast(const Image& picture, const Image& previous);
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_INSPECTORS_FADE_H_
