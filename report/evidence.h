#ifndef GLITCHWATCH_REPORT_EVIDENCE_H_
#define GLITCHWATCH_REPORT_EVIDENCE_H_

#include <deque>
#include <optional>
#include <string>

#include "absl/synchronization/mutex.h"
#include "frame/image.h"
#include "frame/result.h"

namespace glitchwatch {

// An event's pictures, as JPEG in base64. One that does not exist is empty.
struct Pictures {
  std::string worst;
  std::string before;  // The last frame before the event.
};

// Holds each frame's picture until its result arrives, and keeps those that an event needs.
class PictureKeeper {
 public:
  // Call before the frame is pushed. May run beside Follow.
  void Offer(const Image& frame);
  // Call with every result, in order. Returns the pictures of an event that closes.
  std::optional<Pictures> Follow(const Result& result);

 private:
  absl::Mutex mutex_;
  std::deque<Image> unscored_ ABSL_GUARDED_BY(mutex_);

  Image last_;
  Image before_;
  Image worst_;
  std::optional<double> least_regularity_;  // Set while an event is open.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_REPORT_EVIDENCE_H_
