#ifndef GLITCHWATCH_TRAINING_TRAIN_H_
#define GLITCHWATCH_TRAINING_TRAIN_H_

#include <cstdint>
#include <filesystem>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "base/progress.h"
#include "detect/inspectors/config.h"
#include "media/recording.h"
#include "models/compute.h"
#include "models/model.h"
#include "results/report/triage/known_bugs.h"
#include "training/footage/omissions.h"
#include "training/presets.h"

namespace glitchwatch {

inline constexpr double kDefaultTrainingMinutes = 8;
inline constexpr double kDefaultAdaptingMinutes = 2;

struct TrainOptions {
  std::vector<std::filesystem::path> inputs;  // Bug-free recordings, or folders of them.
  std::filesystem::path output;
  std::vector<std::filesystem::path> faults;  // Folders that `mutate` wrote, to learn from.
  // A model to adapt. It sets the preset, size, window, step and colour.
  std::filesystem::path from;
  Config config = Config::Default();
  std::vector<KnownBug> known;
  double remembered_seconds = 60;  // Of footage, kept in the model for later adapting.

  Preset preset = kDefaultPreset;
  const Detector* detector = nullptr;  // By default, the preset's.
  std::optional<Size> size;            // By default it suits the preset and the footage's shape.
  int window = 10;
  int step = 1;
  bool color = false;
  std::filesystem::path backbone;  // A folder with its weights. If empty, they are downloaded.
  int views = kDefaultViews;       // The most clean views that are memorised.
  bool share_pictures = false;     // As a Model's shares_pictures.
  Omissions omissions;
  double image_rate = kDefaultImageRate;

  // With `steps` the run is repeatable. With neither, the paper's preset trains for its three
  // epochs, and the others do the work of kDefaultTrainingMinutes, however long that takes.
  std::optional<double> minutes;  // Of the whole run. If they are too few, it fails.
  std::optional<int64_t> steps;
  uint64_t seed = 0;

  ComputeOptions compute;
  double checkpoint_seconds = 20;
};

std::filesystem::path OddMomentsPath(const std::filesystem::path& model);

// Trains, calibrates and writes the model, and a page of its footage's oddest moments. An
// unfinished run leaves a checkpoint beside the output, from which the same call goes on.
absl::StatusOr<Model> Train(const TrainOptions& options, const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_TRAIN_H_
