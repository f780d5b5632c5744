#ifndef GLITCHWATCH_MODELS_BACKENDS_TORCH_NETWORK_H_
#define GLITCHWATCH_MODELS_BACKENDS_TORCH_NETWORK_H_

#include <memory>
#include <span>
#include <vector>

#include "ATen/core/Tensor.h"
#include "frame/image.h"
#include "models/backends/torch/layers/parameters.h"
#include "models/model.h"
#include "models/networks/example.h"

namespace glitchwatch {

// A frame at the model's size, and the one shown before it.
struct FramePair {
  const Image* image;
  const Image* previous;
};

// What the encoder made of some frames. Each part is [frames, channels, height, width].
struct Encoding {
  at::Tensor features;
  at::Tensor gates;    // The first ConvLSTM's input.
  at::Tensor picture;  // What the decoder's result is compared with.
};

// What the network makes of some windows. All in fp32.
struct Reading {
  at::Tensor fault;                 // [windows]
  at::Tensor unfamiliarity;         // [windows]
  at::Tensor reconstruction_error;  // [windows]
  at::Tensor heat;                  // [windows, rows, columns], 0 to 1, of the last frame
  at::Tensor embedding;             // [windows, length]
  at::Tensor family;  // [windows], the likeliest Family. Undefined if the network knows none.
};

// Some windows of encoded frames.
struct Windows {
  std::vector<std::vector<const Encoding*>> frames;  // [windows][position], oldest first
  at::Tensor ignored;  // [rows, columns], true for the cells that are masked

  int Length() const { return static_cast<int>(frames.front().size()); }
  // One part of the frame at `position` in each window: [windows, channels, height, width].
  at::Tensor Gather(int position, at::Tensor Encoding::* part) const;
  // The same for each position.
  std::vector<at::Tensor> GatherAll(at::Tensor Encoding::* part) const;
};

// How a network did on some examples.
struct Trial {
  at::Tensor loss;     // A scalar to minimise.
  at::Tensor chances;  // [examples], that each holds a fault.
};

// A ConvLSTM autoencoder. Its methods throw, as LibTorch does.
class Network {
 public:
  virtual ~Network() = default;

  virtual Encoding Encode(std::span<const FramePair> frames) const = 0;
  virtual Reading Read(const Windows& windows) const = 0;
  // The examples have one length, which may be less than the model's window.
  virtual Trial Loss(std::span<const Example> examples) const = 0;
  // More windows at once than this cost memory and gain no speed.
  virtual int LargestBatch() const = 0;
};

std::unique_ptr<Network> MakeNetwork(const ModelSpec& spec, Parameters& parameters);

// The examples' frames, the first of each example, then the second of each, and so on.
std::vector<FramePair> ShownFrames(std::span<const Example> examples);

// The mean of the feature vectors, each counting by the square of its cell's heat:
// [windows, channels, rows, columns] and [windows, rows, columns] to [windows, channels].
at::Tensor WhereHot(const at::Tensor& features, const at::Tensor& heat);

// Scales each row to length 1.
at::Tensor Unit(const at::Tensor& rows);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_BACKENDS_TORCH_NETWORK_H_
