#ifndef GLITCHWATCH_MODELS_BACKENDS_CPU_V1_CPU_NETWORK_H_
#define GLITCHWATCH_MODELS_BACKENDS_CPU_V1_CPU_NETWORK_H_

#include <span>

#include "models/backends/cpu/cpu_walker.h"
#include "models/model.h"
#include "models/networks/v1/v1_description.h"

namespace glitchwatch {

// A v1 model in the CPU's own vector code. It runs one frame or window at a time, whose maps then
// stay in cache. It allocates nothing. Thread-safe, with a Workspace for each thread.
class V1CpuNetwork {
 public:
  struct Workspace {
    explicit Workspace(const V1CpuNetwork& network);

    CpuWalker::Workspace encoder, reader;
    Map planes;  // The input of Encode.
    Map features, hidden;
    OwnedMap gates, cell, head, faults, families, rebuilt;
    std::vector<float> heat, sums;  // The results of Read. See WindowSum.
    std::vector<float> logits, errors;
    std::shared_ptr<float> scratch;
  };

  static absl::StatusOr<V1CpuNetwork> Create(const Model& model, Precision precision);

  Size cells() const { return cells_; }
  const V1Widths& widths() const { return parts_.widths; }
  // How many floats an encoding has.
  size_t EncodedFloats() const {
    return cells_.Area() * (widths().Gates() + PaddedWidth(widths().features) + kRebuilt);
  }

  void Encode(Workspace& work, float* encoded) const;

  // Of the encodings of one window, oldest first.
  void Read(std::span<const float* const> window, Workspace& work) const;

  // Of one frame and its window.
  ConvolutionCost Cost() const;

 private:
  struct Encoded {
    Map gates, features, picture;
  };

  V1CpuNetwork(const Model& model, Precision precision, V1Parts parts, CpuWalker encoder,
               CpuWalker reader);
  Encoded Parts(const float* encoded) const;
  void WritePicture(const Map& planes, const Map& picture) const;
  void Reduce(const Encoded& last, Workspace& work) const;

  Size size_, cells_;
  int window_;
  V1Parts parts_;
  CpuWalker encoder_, reader_;
  Filter recurrent_;
  std::vector<uint8_t> ignored_;
  // The pixels under each row and each column of the rebuilt picture.
  std::vector<std::pair<int, int>> row_spans_, column_spans_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_BACKENDS_CPU_V1_CPU_NETWORK_H_
