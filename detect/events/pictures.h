#ifndef GLITCHWATCH_DETECT_EVENTS_PICTURES_H_
#define GLITCHWATCH_DETECT_EVENTS_PICTURES_H_

#include <optional>
#include <string>
#include <vector>

#include "detect/events/signature.h"
#include "frame/result.h"

namespace glitchwatch {

struct TimedJpeg {
  double time = 0;
  double regularity = 1;  // 1 for a frame before the event.
  std::string jpeg;
};

// One moment of tonight's run beside the approved run's. The pictures have one size.
struct ComparedPictures {
  std::string approved;
  std::string tonight;
  std::string difference;  // Either of those may be missing, and then this is too.
  int64_t approved_frame = 0;
  std::vector<Region> regions;
};

// What there is to see of an event. Pictures and video are in base64.
struct Pictures {
  std::string worst;   // Empty if the event came from another server and ended before any frame.
  std::string before;  // A frame from just before the bug. Empty if there was none.
  std::string clip;    // MP4, from a little before the event.
  HeatMap heat_map;
  // The clip's frames, if the network found it. Any model can describe it anew from them.
  std::vector<TimedJpeg> frames;
  std::vector<Thumbnail> thumbnails;  // From just before it to its end.
  Signature signature;
  std::string expected;                      // The model's nearest clean view, if it keeps any.
  std::optional<ComparedPictures> compared;  // With these, the clip shows both runs side by side.
};

inline constexpr size_t kMostKeptFrames = 48;

// No picture is kept larger.
inline constexpr int kLongestPictureSide = 480;

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_EVENTS_PICTURES_H_
