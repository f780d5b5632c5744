#ifndef GLITCHWATCH_MODELS_MODEL_H_
#define GLITCHWATCH_MODELS_MODEL_H_

#include <cstdint>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "frame/allowances.h"
#include "frame/frame_stream.h"
#include "frame/image.h"
#include "frame/masks.h"
#include "models/appearance/appearance.h"
#include "models/arrays.h"
#include "models/networks/architecture.h"
#include "models/networks/cells.h"
#include "models/networks/description.h"
#include "models/scoring/calibration.h"

namespace glitchwatch {

// The file format that is written. docs/formats.md describes it.
inline constexpr int kModelFormat = 3;
inline constexpr int kLongestWindow = 32;

// The shape of a network and of what it is fed.
struct ModelSpec {
  Architecture architecture = Architecture::kV1;
  Size size = {128, 96};
  int channels = 1;
  int window = 10;
  int step = 1;  // Every `step`th frame is scored; the others repeat the score before them.
  double frame_rate = 30;
  LayerList layers = InfoOf(architecture).usual_layers(channels);

  const ArchitectureInfo& architecture_info() const { return InfoOf(architecture); }
  // The size of its heat map.
  Size Cells() const { return {CellsAcross(size.width), CellsAcross(size.height)}; }
  // Seconds between the frames of a window.
  double Interval() const { return step / frame_rate; }
  // How many scored frames, the newest included, a signal may look at.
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
  std::string preset = "default";  // As the user named it, whatever that meant at the time.
};

struct Detector;
const Detector& MotionDetector();

struct Model {
  ModelSpec spec;
  const Detector* detector = &MotionDetector();
  Calibration calibration;
  bool calibrated_in_int8 = false;
  TrainingRecord training;
  Arrays weights;
  std::shared_ptr<const Appearance> appearance;  // Null unless its detector has views.
  // If its detector gives evidence, `calibration` is of that, and this is of the signals.
  Calibration gray_calibration;
  Allowances allowances;
  // A little of its footage, for adapting it. See training/footage/kept_footage.h.
  std::string kept_footage;
  // Its owner lets whoever has the model, or streams to it, see that footage and its clean views.
  bool shares_pictures = false;
  // The checksum of the file that has them, if they are apart and were not found.
  std::string absent_pictures;
  // The hashes of earlier files with the same weights.
  std::vector<std::string> ancestors;

  // Parts of the picture that do not count. From the configuration, and not stored.
  Masks masks;
  // From the file it was loaded from.
  std::string name;
  std::string hash;
  int format = kModelFormat;

  // Frames lose nothing that it would see by being shrunk to this.
  Size InputSize() const { return appearance != nullptr ? appearance->size : spec.size; }
  bool GivesEvidence() const;
  const Calibration& GrayCalibration() const {
    return GivesEvidence() ? gray_calibration : calibration;
  }
  // Whether a SplitPicture of that size holds all that it sees.
  bool TakesSplitPictures() const { return appearance != nullptr && spec.channels == 1; }
  ModelInfo Info() const;
  // Row by row, 1 for each that lies in a mask or beside one.
  std::vector<uint8_t> IgnoredCells() const;
  std::vector<uint8_t> IgnoredPatches() const;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_MODEL_H_
