#ifndef GLITCHWATCH_TRAINING_FOOTAGE_SECOND_READING_H_
#define GLITCHWATCH_TRAINING_FOOTAGE_SECOND_READING_H_

#include <memory>
#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "media/recording.h"
#include "training/footage/clip.h"
#include "training/footage/thinner.h"

namespace glitchwatch {

// Gets any frame of a clip in colour from its recording, since there is no room to keep them all.
// Frames that are asked for in the order of play are decoded once.
class SecondReading {
 public:
  // `reading` and `interval` are what the clips were read with.
  SecondReading(const ReadOptions& reading, double interval)
      : reading_(reading), interval_(interval) {}

  // Of the size that `reading` is for.
  absl::StatusOr<Image> Picture(const Clip& clip, int number);

 private:
  struct Open {
    std::string source;
    std::unique_ptr<Recording> recording;
    Thinner thinner;
    DecodedFrame last;  // That was kept.
  };

  const ReadOptions reading_;
  const double interval_;
  std::optional<Open> open_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FOOTAGE_SECOND_READING_H_
