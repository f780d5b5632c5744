#ifndef GLITCHWATCH_TRAINING_COLOUR_COLOUR_COURSE_H_
#define GLITCHWATCH_TRAINING_COLOUR_COLOUR_COURSE_H_

#include <memory>
#include <optional>
#include <vector>

#include "models/model.h"
#include "training/colour/lessons.h"
#include "training/footage/footage.h"

namespace glitchwatch {

// What one run of training teaches the colour network.
class ColourCourse {
 public:
  struct Options {
    uint64_t seed = 0;
    std::optional<int64_t> steps;
    std::optional<double> seconds;  // Of the whole run, of which the teacher gets a share.
  };

  // `state` is the trainer's: empty, an earlier model's weights, or a checkpoint's. `footage` must
  // outlive the course.
  static absl::StatusOr<std::unique_ptr<ColourCourse>> Prepare(
      const Appearance& appearance, const Teacher& teacher, const Footage& footage,
      const Arrays& state, const Options& options, const Compute& compute,
      const Progress& progress);

  Lessons& lessons() { return *lessons_; }

  // Adds what a later adaptation needs, to keep features meaning what they do.
  void AddToWeights(Arrays& weights) const;
  // The same, and what a resumed run needs to draw the same lessons.
  void AddToState(Arrays& state);

 private:
  ColourCourse() = default;

  std::vector<Image> earlier_views_;  // Of the model that is being adapted.
  std::optional<Lessons> lessons_;
  Array projection_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_COLOUR_COLOUR_COURSE_H_
