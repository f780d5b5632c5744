#ifndef GLITCHWATCH_DETECT_REPORT_EVIDENCE_EVIDENCE_H_
#define GLITCHWATCH_DETECT_REPORT_EVIDENCE_EVIDENCE_H_

#include <deque>
#include <map>
#include <memory>
#include <mutex>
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
  std::vector<View> views;  // From just before it to its end.
  Signature signature;
  std::string expected;                      // The model's nearest clean view, if it keeps any.
  std::optional<ComparedPictures> compared;  // With these, the clip shows both runs side by side.
};

inline constexpr size_t kMostKeptFrames = 48;

// No picture is kept larger.
inline constexpr int kLongestPictureSide = 480;

// How many scored frames a PictureKeeper holds. An event that is announced later than that after
// its start is pictured from there. A server has many streams, and keeps few.
inline constexpr size_t kShortHistory = 8;
inline constexpr size_t kLongHistory = 72;

// Holds each frame's picture until its result arrives, and keeps those that an event needs.
class PictureKeeper {
 public:
  explicit PictureKeeper(size_t history = kShortHistory, int longest_side = kLongestPictureSide)
      : history_(history), longest_side_(longest_side) {}

  // Call before the frame is pushed. May run beside Follow.
  void Offer(Image frame);

  // Call with every result, in order. Returns the pictures of an event that closes.
  std::optional<Pictures> Follow(const Result& result);

  // The picture of the last score. May be null.
  const Image* latest() const { return recent_.empty() ? nullptr : recent_.back().picture.get(); }

  // Frees every picture.
  void Forget();

 private:
  struct Kept {
    int64_t frame = 0;
    double time = 0;
    double regularity = 1;
    std::shared_ptr<const Image> picture;
  };

  // Of one open event.
  struct Reel {
    Event event;
    std::vector<Kept> clip;
    Kept worst;
    std::vector<std::pair<int64_t, View>> views;
    int64_t view_step = 1;

    void Add(const Kept& kept);
    Pictures Develop(const Event& closed) const;
  };

  const size_t history_;
  const int longest_side_;
  std::mutex mutex_;  // Guards unscored_.
  std::deque<Image> unscored_;
  std::deque<Kept> recent_;
  std::map<std::string, Reel> reels_;  // By inspector.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_REPORT_EVIDENCE_EVIDENCE_H_
