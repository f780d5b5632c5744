#ifndef GLITCHWATCH_MODELS_SCORING_SCORER_H_
#define GLITCHWATCH_MODELS_SCORING_SCORER_H_

#include <array>
#include <memory>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "frame/result.h"
#include "frame/split_picture.h"
#include "models/networks/family.h"

namespace glitchwatch {

// A frame at the model's size, which keeps its encoding for all the windows that hold it.
struct CachedFrame {
  std::shared_ptr<const Image> image;
  std::shared_ptr<const Image> previous;
  std::shared_ptr<const void> encoding;  // Set by Scorer::Encode, and known to that scorer alone.
  // For a model with an Appearance: the frame at that size, if it came in colour, and whether its
  // turn to be compared with the views has come. Needed only until the frame is scored.
  std::shared_ptr<const SplitPicture> colour;
  bool due = false;
  float row_jump = 0;  // See row_jump.h.
};

// The network's view of one window's last frame, before smoothing and calibration.
struct RawScore {
  float fault = 0;
  float unfamiliarity = 0;
  float reconstruction_error = 0;
  HeatMap heat_map;
  std::vector<float> embedding;
  std::optional<Family> family;              // The made-up fault that it most resembles.
  std::shared_ptr<const Evidence> evidence;  // If the frame was compared with the views.
  float row_jump = 0;                        // Set by the pipeline, not by a scorer.
};

// Each of its single numbers, for the checks that cover them all.
inline constexpr std::array kRawValues = {&RawScore::fault, &RawScore::unfamiliarity,
                                          &RawScore::reconstruction_error};

// The most that two scorers differ by. Infinite where a value is not a number, or where there are
// no scores or their sizes differ.
struct ScoreDifference {
  double values = 0;     // As a share of 1 plus the wanted value's size.
  double heat = 0;       // From 0 to 1, beyond one step of rounding.
  double embedding = 0;  // In any one element.
};
ScoreDifference CompareScores(std::span<const RawScore> got, std::span<const RawScore> wanted);

// Runs a trained network, and keeps LibTorch out of everything above it. Thread-safe. Running out
// of memory is kResourceExhausted, and a smaller batch may then succeed.
class Scorer {
 public:
  // The model's number of encoded frames, oldest first.
  using Window = std::vector<const CachedFrame*>;

  virtual ~Scorer() = default;

  // More at once than this cost memory and gain no speed.
  virtual int largest_batch() const = 0;
  // If so, each frame in colour is due.
  virtual bool compares_every_frame() const { return false; }

  // Each takes at least one and at most largest_batch().
  virtual absl::Status Encode(std::span<CachedFrame* const> frames) const = 0;
  virtual absl::StatusOr<std::vector<RawScore>> Score(std::span<const Window> windows) const = 0;
};

// For scorers.
HeatMap ToHeatMap(std::span<const float> heat, Size cells);
// Heat that is not a number shows in the embedding.
absl::Status CheckFinite(const RawScore& score);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_SCORING_SCORER_H_
