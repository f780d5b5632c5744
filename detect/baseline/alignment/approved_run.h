#ifndef GLITCHWATCH_DETECT_BASELINE_ALIGNMENT_APPROVED_RUN_H_
#define GLITCHWATCH_DETECT_BASELINE_ALIGNMENT_APPROVED_RUN_H_

#include <deque>
#include <filesystem>
#include <memory>
#include <vector>

#include "detect/baseline/measure/sketch.h"
#include "frame/masks.h"
#include "media/recording.h"

namespace glitchwatch {

// An approved recording, read as it is needed. It holds the outlines of a few minutes and the
// sketches of a few seconds. Reading on is cheap, and going back to a sketch reads the file anew.
class ApprovedRun {
 public:
  struct Moment {
    double time = 0;
    Outline outline;
  };

  // Its frames are scaled to `size`, which is that of tonight's sketches.
  static absl::StatusOr<std::unique_ptr<ApprovedRun>> Open(const std::filesystem::path& path,
                                                           const ReadOptions& reading, Size size,
                                                           Masks masks);

  // Whether it has this frame, which it reads up to. False too for one that is forgotten.
  bool Reach(int64_t frame);
  // Of a frame that has been reached.
  const Moment& At(int64_t frame) const { return moments_[frame - first_moment_]; }
  // The frame nearest to a time, of those that it has.
  int64_t FrameAt(double time);
  // Null if it has no such frame.
  std::shared_ptr<const Sketch> SketchOf(int64_t frame);

  // Says that comparing has got this far, so that what lies well before can be forgotten.
  void Pass(int64_t frame);

  // How long it goes on after this frame. For when no more is to be compared.
  double SecondsAfter(int64_t frame);
  double frame_rate() const { return frame_rate_; }
  int rewinds() const { return rewinds_; }
  // Why it could not be read to its end.
  const absl::Status& status() const { return status_; }

 private:
  struct Reader {
    std::unique_ptr<Recording> recording;
    int64_t next = 0;
  };

  ApprovedRun(std::filesystem::path path, const ReadOptions& reading, Size size, Masks masks);
  // Passes over the frames before `frame`. Null at the end or after an error.
  std::shared_ptr<const Sketch> Read(Reader& reader, int64_t frame);
  int64_t end_of_moments() const { return first_moment_ + std::ssize(moments_); }

  const std::filesystem::path path_;
  ReadOptions reading_;
  const Size size_;
  const Masks masks_;
  double frame_rate_ = 0;
  Reader near_;  // Keeps sketches, which end where it stands.
  Reader far_;   // Runs ahead for outlines alone, when tonight's place is being looked for.
  std::deque<std::shared_ptr<const Sketch>> sketches_;
  std::deque<Moment> moments_;
  int64_t first_moment_ = 0;
  int64_t passed_ = 0;
  int64_t end_ = INT64_MAX;
  int rewinds_ = 0;
  absl::Status status_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_ALIGNMENT_APPROVED_RUN_H_
