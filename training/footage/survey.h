#ifndef GLITCHWATCH_TRAINING_FOOTAGE_SURVEY_H_
#define GLITCHWATCH_TRAINING_FOOTAGE_SURVEY_H_

#include <filesystem>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "media/recording.h"

namespace glitchwatch {

// What the headers and first frames of some recordings say.
struct Survey {
  std::vector<std::filesystem::path> recordings;
  Size size;              // Of the first recording.
  double frame_rate = 0;  // The median.
  double image_rate = kDefaultImageRate;
};

// Fails if any input cannot be opened, before time is spent on the others.
absl::StatusOr<Survey> SurveyRecordings(std::span<const std::filesystem::path> inputs,
                                        double image_rate);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FOOTAGE_SURVEY_H_
