#ifndef GLITCHWATCH_MODELS_NETWORKS_DESCRIPTION_H_
#define GLITCHWATCH_MODELS_NETWORKS_DESCRIPTION_H_

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "models/arrays.h"

namespace glitchwatch {

// A network as data: a list of layers, which each back end walks. A model file stores it, so
// nothing here ever changes meaning. docs/formats.md has the stored names.

enum class Op : uint8_t {
  kConvolution,  // Padded with zeros by half its kernel.
  kAdd,          // Of two maps. The second may be one pixel, which is then added to each.
  kConcatenate,  // Along the channels.
  kMean,         // Over the picture, to one pixel.
  kUpsample,     // Repeats the pixels of its first input, to the size of its second.
  kPlaceOffset,  // Adds a learned value for each pixel and channel.
  // One step of a ConvLSTM. Its input is the part of the gates that needs no state, 4 * width wide.
  kConvLstm,
  // With TensorFlow's "same" padding, whose odd pixel goes to the right and the bottom.
  kSameConvolution,
  kTransposedConvolution,
};

enum class Norm : uint8_t {
  kNone,
  kBatch,    // Only after kConvolution, which then has no bias.
  kChannel,  // Of each pixel, over its channels.
};

inline constexpr double kBatchNormEpsilon = 1e-5;

// Yields relu(norm(op(inputs))).
struct LayerSpec {
  std::string name;  // Of its result. Its weights' names begin with it.
  Op op = Op::kConvolution;
  std::vector<std::string> inputs;  // Earlier layers, or the network's inputs.
  int width = 0;                    // Output channels. These three are for ops with a kernel.
  int kernel = 1;
  int stride = 1;
  Norm norm = Norm::kNone;
  bool relu = false;
  bool fp32 = false;     // A convolution that stays in fp32 at any precision.
  float first_bias = 0;  // Where training starts its bias.

  bool operator==(const LayerSpec&) const = default;
};

using LayerList = std::vector<LayerSpec>;

// Convolution, batch normalisation and ReLU.
LayerSpec ConvBlock(std::string name, std::string input, int width, int kernel = 3, int stride = 1);
// So that one model can hold several such networks. Only the network's `input` keeps its name.
LayerList WithPrefix(std::string_view prefix, LayerList layers, std::string_view input);
// The convolution that a ConvLSTM applies to its hidden state. It has no bias.
LayerSpec RecurrentConvolution(const LayerSpec& lstm);

struct MapShape {
  int rows = 0;
  int columns = 0;
  int channels = 0;

  bool operator==(const MapShape&) const = default;
};

using MapShapes = std::map<std::string, MapShape>;

struct NetworkShapes {
  MapShapes maps;  // Of the inputs and of each layer's result.
  std::map<std::string, std::vector<int64_t>> weights;
};

// So that a damaged file cannot ask for much memory.
inline constexpr size_t kMostLayers = 256;
inline constexpr int kWidestMap = 1024;
inline constexpr int64_t kMostNetworkFloats = int64_t{1} << 26;  // In all maps, and in all weights.

// Fails, naming the layer, unless the list is a network within those limits.
absl::StatusOr<NetworkShapes> InferShapes(const LayerList& layers, const MapShapes& inputs);

// `weights` may hold those of other networks too.
absl::Status CheckWeights(const NetworkShapes& shapes, const Arrays& weights);

// What comes before the first ConvLSTM depends on one frame alone, so it runs once for each frame.
struct RecurrentParts {
  LayerList encoder;
  LayerList rest;        // From that ConvLSTM on.
  std::string gates;     // The ConvLSTM's input,
  std::string features;  // and the map that those are made from.
};

// `layers` must have passed InferShapes.
absl::StatusOr<RecurrentParts> SplitAtConvLstm(const LayerList& layers);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_NETWORKS_DESCRIPTION_H_
