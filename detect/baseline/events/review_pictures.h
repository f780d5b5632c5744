#ifndef GLITCHWATCH_DETECT_BASELINE_EVENTS_REVIEW_PICTURES_H_
#define GLITCHWATCH_DETECT_BASELINE_EVENTS_REVIEW_PICTURES_H_

#include <deque>
#include <optional>

#include "detect/baseline/alignment/match.h"
#include "detect/description/description.h"
#include "detect/events/pictures.h"

namespace glitchwatch {

// What the report shows of one moment. Either picture may be null. `changed` has any size, and is
// above 0 where the two differ; it may be empty.
Pictures PicturesOf(const Image* tonight, const Image* approved, const Change& change,
                    const cv::Mat& changed);

struct FrameTime {
  int64_t frame = 0;
  double time = 0;
};

// Keeps what the report needs of a stretch of frames, in bounded memory.
class ComparisonReel {
 public:
  // For a reel that holds only the latest frames.
  void Roll(const Match& match);
  // A reel for a stretch that began at that frame, with a few frames before it.
  ComparisonReel From(int64_t frame) const;

  // Call with each further frame of the stretch.
  void Add(const Match& match);
  // `shown` is the frame that pictures it.
  Pictures Develop(const Match& shown, const Region& region);

 private:
  struct Pair {
    FrameTime at;
    std::shared_ptr<const Image> tonight;
    std::shared_ptr<const Image> approved;
  };

  void Encode();

  std::deque<Pair> pairs_;
  int64_t first_frame_ = 0;
  std::optional<Pictures> encoded_;  // Once it is full.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_EVENTS_REVIEW_PICTURES_H_
