#ifndef GLITCHWATCH_DETECT_BASELINE_EVENTS_REVIEW_PICTURES_H_
#define GLITCHWATCH_DETECT_BASELINE_EVENTS_REVIEW_PICTURES_H_

#include <span>

#include "detect/baseline/alignment/follower.h"
#include "detect/description/description.h"
#include "detect/report/evidence/evidence.h"

namespace glitchwatch {

// What the report shows of one moment. Either picture may be null. `changed` has any size, and is
// above 0 where the two differ; it may be empty.
Pictures PicturesOf(const Image* tonight, const Image* approved, const Change& change,
                    const cv::Mat& changed);

// Keeps what the report needs of a stretch of frames, in bounded memory.
class ComparisonReel {
 public:
  // Call with each frame, from a few before the stretch.
  void Add(const Match& match);
  // Forgets all but the last few.
  void KeepLeadIn();

  // `shown` is the frame that pictures it.
  Pictures Develop(const Match& shown, const Event& event) const;
  // The text of the description of its changed frames.
  std::string Describe(const Event& event) const;

 private:
  struct Pair {
    int64_t frame = 0;
    double time = 0;
    std::shared_ptr<const Image> tonight;
    std::shared_ptr<const Image> approved;
  };

  std::vector<Pair> pairs_;
  DescriptionSum changes_;
  std::optional<double> described_at_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_EVENTS_REVIEW_PICTURES_H_
