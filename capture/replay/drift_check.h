#ifndef GLITCHWATCH_CAPTURE_REPLAY_DRIFT_CHECK_H_
#define GLITCHWATCH_CAPTURE_REPLAY_DRIFT_CHECK_H_

#include <optional>

#include "capture/replay/replay_file.h"

namespace glitchwatch {

// Notices when a replay no longer shows the places that its recording did. A broken texture or a
// passing effect leaves enough of the picture alike, and is the model's to find.
class DriftCheck {
 public:
  // Call with the frames that the replay has a thumbnail of.
  void Compare(int64_t frame, const Thumbnail& recorded, const Thumbnail& shown) {
    constexpr float kLeastLikeness = 0.3F;
    constexpr int kMostUnlike = 4;
    if (unlike_ == kMostUnlike) return;
    if (unlike_ == 0) first_unlike_ = frame;
    unlike_ = SamePicture(recorded, shown) || Likeness(recorded, shown) > kLeastLikeness
                  ? 0
                  : unlike_ + 1;
    if (unlike_ == kMostUnlike) since_ = first_unlike_;
  }

  // The frame by which it had drifted.
  std::optional<int64_t> since() const { return since_; }

 private:
  int unlike_ = 0;
  int64_t first_unlike_ = 0;
  std::optional<int64_t> since_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_REPLAY_DRIFT_CHECK_H_
