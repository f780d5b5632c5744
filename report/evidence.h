#ifndef GLITCHWATCH_REPORT_EVIDENCE_H_
#define GLITCHWATCH_REPORT_EVIDENCE_H_

#include <deque>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "frame/image.h"
#include "frame/result.h"

namespace glitchwatch {

struct TimedJpeg {
  double time = 0;
  double regularity = 1;  // 1 for a frame before the event.
  std::string jpeg;
};

// An event's pictures, as JPEG in base64.
struct Pictures {
  std::string worst;   // Empty if the event came from another server and ended before any frame.
  std::string before;  // The last frame before the event. Empty if there was none.
  // The start of the event and a few frames before it, smaller. Any model can make its own
  // embedding from them.
  std::vector<TimedJpeg> frames;
};

// No picture is kept larger.
inline constexpr int kLongestPictureSide = 480;

// Holds each frame's picture until its result arrives, and keeps those that an event needs.
class PictureKeeper {
 public:
  // Call before the frame is pushed. May run beside Follow.
  void Offer(const Image& frame);
  // Call with every result, in order. Returns the pictures of an event that closes.
  std::optional<Pictures> Follow(const Result& result);
  // Frees every picture.
  void Forget();

 private:
  struct Kept {
    int64_t frame = 0;
    double time = 0;
    double regularity = 1;
    std::shared_ptr<const Image> picture;
  };

  Pictures Encode(const Event& event) const;

  std::mutex mutex_;
  std::deque<Image> unscored_;

  std::deque<Kept> recent_;
  std::deque<Kept> clip_;

  std::optional<Kept> worst_;  // Set while an event is open.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_REPORT_EVIDENCE_H_
