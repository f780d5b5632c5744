#ifndef GLITCHWATCH_MODELS_MODEL_H_
#define GLITCHWATCH_MODELS_MODEL_H_

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "absl/status/status.h"
#include "frame/frame_stream.h"
#include "frame/image.h"
#include "models/arrays.h"
#include "models/calibration.h"

namespace glitchwatch {

enum class Preset : uint8_t { kDefault, kPaper };

std::string_view PresetName(Preset preset);
std::optional<Preset> ParsePreset(std::string_view name);

// The shape of a network and of what it is fed.
struct ModelSpec {
  Preset preset = Preset::kDefault;
  Size size = {128, 96};
  int channels = 1;
  int window = 10;
  int step = 1;  // Every `step`th frame is scored; the others repeat the score before them.
  double frame_rate = 30;

  // Seconds between the frames of a window.
  double Interval() const { return step / frame_rate; }
  // How many scored frames, the newest included, the lasting signal looks at.
  int Smoothing() const;
  // How many earlier scored frames can affect a score.
  int Depth() const;

  bool operator==(const ModelSpec&) const = default;
};

absl::Status Validate(const ModelSpec& spec);

// How a model was made. Scoring does not use it.
struct TrainingRecord {
  uint64_t seed = 0;
  int64_t steps = 0;
  int64_t frames = 0;
};

struct Model {
  ModelSpec spec;
  Calibration calibration;
  TrainingRecord training;
  Arrays weights;
  // From the file it was loaded from.
  std::string name;
  std::string hash;

  ModelInfo Info() const;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_MODEL_H_
