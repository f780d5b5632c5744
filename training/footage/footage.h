#ifndef GLITCHWATCH_TRAINING_FOOTAGE_FOOTAGE_H_
#define GLITCHWATCH_TRAINING_FOOTAGE_FOOTAGE_H_

#include <cstddef>
#include <filesystem>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "base/progress.h"
#include "detect/inspectors/config.h"
#include "detect/report/triage/known_bugs.h"
#include "frame/image.h"
#include "media/recording.h"
#include "models/model.h"
#include "training/footage/accepted_moments.h"

namespace glitchwatch {

// Consecutive frames at the model's size, one model interval apart.
struct Clip : std::vector<Image> {
  std::string source;  // The recording, and the time in it of the first frame.
  double start = 0;
  // Every `colour_step`th frame at the size of the model's Appearance, if it has one.
  std::vector<Image> colour;
  int colour_step = 1;
};

inline constexpr int kClipFrames = 150;
inline constexpr int kFewestTrainingFrames = 240;

inline int ShortestClip(const ModelSpec& spec) { return spec.Depth() + 8; }

// Bug-free footage, cut into clips and split in two. No frame is in both parts.
struct Footage {
  std::vector<Clip> training;
  std::vector<Clip> held_out;  // About a fifth, for calibration.
  std::vector<RuleMoment> rule_moments;
  NormalLines normal_lines;
};

int64_t CountFrames(std::span<const Clip> clips);

// At most so many short runs of colour pictures, all of one length, from all over the clips.
std::vector<std::vector<const Image*>> SampleRuns(std::span<const Clip> clips, size_t most);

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

struct FootageLimits {
  // Past this, a seeded random sample of the clips is kept. Colour pictures get half as much again.
  size_t bytes = size_t{1} << 30;
  std::optional<Size> colour_size;
  // Reading fails once it has taken this long.
  std::optional<double> seconds;
  // Its skipped ranges and ignored screens are left out, as is any clip that may show a known bug.
  Config config = Config::Default();
  std::vector<KnownBug> known;
};

absl::StatusOr<Footage> ReadFootage(const Survey& survey, const ModelSpec& spec, uint64_t seed,
                                    const FootageLimits& limits, const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FOOTAGE_FOOTAGE_H_
