#ifndef GLITCHWATCH_REPORT_EVIDENCE_H_
#define GLITCHWATCH_REPORT_EVIDENCE_H_

#include <deque>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/synchronization/mutex.h"
#include "frame/image.h"
#include "frame/result.h"

namespace glitchwatch {

struct TimedJpeg {
  double time = 0;
  std::string jpeg;
};

// An event's pictures, as JPEG in base64.
struct Pictures {
  std::string worst;
  std::string before;  // The last frame before the event. Empty if there was none.
  // The frames up to the worst one, smaller. Any model can make its own embedding from them.
  std::vector<TimedJpeg> frames;
};

// Holds each frame's picture until its result arrives, and keeps those that an event needs.
class PictureKeeper {
 public:
  // Call before the frame is pushed. May run beside Follow.
  void Offer(const Image& frame);
  // Call with every result, in order. Returns the pictures of an event that closes.
  std::optional<Pictures> Follow(const Result& result);

 private:
  struct Kept {
    double time = 0;
    std::shared_ptr<const Image> picture;
  };

  Pictures Encode() const;

  absl::Mutex mutex_;
  std::deque<Image> unscored_ ABSL_GUARDED_BY(mutex_);

  std::deque<Kept> recent_;
  std::deque<Kept> up_to_worst_;
  std::shared_ptr<const Image> before_;
  std::optional<double> least_regularity_;  // Set while an event is open.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_REPORT_EVIDENCE_H_
