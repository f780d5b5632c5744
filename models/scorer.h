#ifndef GLITCHWATCH_MODELS_SCORER_H_
#define GLITCHWATCH_MODELS_SCORER_H_

#include <memory>
#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "frame/image.h"
#include "frame/result.h"
#include "models/compute.h"
#include "models/example.h"
#include "models/model.h"

namespace glitchwatch {

class Network;
struct Encoding;

// A frame at the model's size, which keeps its encoding for all the windows that hold it.
struct CachedFrame {
  std::shared_ptr<const Image> image;
  std::shared_ptr<const Image> previous;
  std::shared_ptr<const Encoding> encoding;  // Set by Scorer::Encode.
};

// The network's view of one window's last frame, before smoothing and calibration.
struct RawScore {
  float fault = 0;
  float unfamiliarity = 0;
  float reconstruction_error = 0;
  HeatMap heat_map;
  std::vector<float> embedding;
  std::optional<Family> family;  // The made-up fault that it most resembles.
};

// Runs a trained network, and keeps LibTorch out of everything above it. Thread-safe.
class Scorer {
 public:
  static absl::StatusOr<std::unique_ptr<Scorer>> Create(const Model& model, const Compute& compute);
  ~Scorer();

  int largest_batch() const;

  absl::Status Encode(std::span<CachedFrame* const> frames) const;
  // Each window has the model's number of encoded frames, oldest first.
  absl::StatusOr<std::vector<RawScore>> Score(
      std::span<const std::vector<const CachedFrame*>> windows) const;

 private:
  explicit Scorer(std::unique_ptr<Network> network);

  const std::unique_ptr<Network> network_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_SCORER_H_
