#include "models/networks/description.h"

#include <algorithm>
#include <functional>
#include <numeric>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "base/status.h"

namespace glitchwatch {
namespace {

constexpr int kLargestKernel = 11;
constexpr int kLongestStride = 4;
constexpr size_t kMostLayerInputs = 8;
constexpr size_t kLongestLayerName = 64;

absl::Status Require(bool holds, std::string_view otherwise) {
  return holds ? absl::OkStatus() : absl::InvalidArgumentError(otherwise);
}

bool IsLayerName(std::string_view name) {
  return !name.empty() && name.size() <= kLongestLayerName && std::ranges::all_of(name, [](char c) {
    return absl::ascii_isalnum(c) || c == '.' || c == '_';
  });
}

bool HasKernel(Op op) {
  return op == Op::kConvolution || op == Op::kConvLstm || op == Op::kSameConvolution ||
         op == Op::kTransposedConvolution;
}

absl::Status CheckSettings(const LayerSpec& layer) {
  const size_t count = layer.inputs.size();
  GW_RETURN_IF_ERROR(
      Require(layer.op == Op::kConcatenate
                  ? count >= 2 && count <= kMostLayerInputs
                  : count == (layer.op == Op::kAdd || layer.op == Op::kUpsample ? 2 : 1),
              "has the wrong number of inputs"));
  if (!HasKernel(layer.op)) {
    return Require(
        layer.width == 0 && layer.kernel == 1 && layer.stride == 1 && layer.norm == Norm::kNone,
        "takes no width, kernel, stride or norm");
  }
  GW_RETURN_IF_ERROR(Require(layer.norm != Norm::kBatch || layer.op == Op::kConvolution,
                             "cannot have batch normalisation"));
  return Require(
      layer.width >= 1 && layer.width <= kWidestMap && layer.kernel >= 1 &&
          layer.kernel <= kLargestKernel && layer.kernel % 2 == 1 && layer.stride >= 1 &&
          layer.stride <= kLongestStride,
      absl::StrFormat("needs a width up to %d, an odd kernel up to %d and a stride up to %d",
                      kWidestMap, kLargestKernel, kLongestStride));
}

absl::StatusOr<MapShape> ResultShape(const LayerSpec& layer, const std::vector<MapShape>& inputs) {
  MapShape shape = inputs.front();
  const MapShape& last = inputs.back();
  const int stride = layer.stride;
  bool fits = true;
  switch (layer.op) {
    case Op::kSameConvolution:
      fits = layer.kernel >= stride && shape.rows % stride == 0 && shape.columns % stride == 0;
      [[fallthrough]];
    case Op::kConvolution:
      shape = {(shape.rows + stride - 1) / stride, (shape.columns + stride - 1) / stride,
               layer.width};
      break;
    case Op::kTransposedConvolution:
      fits = layer.kernel >= stride;
      shape = {shape.rows * stride, shape.columns * stride, layer.width};
      break;
    case Op::kConvLstm:
      fits = shape.channels == 4 * layer.width && stride == 1;
      shape.channels = layer.width;
      break;
    case Op::kAdd:
      fits = last == shape || last == MapShape{1, 1, shape.channels};
      break;
    case Op::kConcatenate:
      shape.channels = 0;
      for (const MapShape& input : inputs) {
        fits = fits && input.rows == shape.rows && input.columns == shape.columns;
        shape.channels += input.channels;
      }
      break;
    case Op::kMean:
      shape = {1, 1, shape.channels};
      break;
    case Op::kUpsample:
      fits = last.rows >= shape.rows && last.columns >= shape.columns;
      shape = {last.rows, last.columns, shape.channels};
      break;
    case Op::kPlaceOffset:
      break;
  }
  GW_RETURN_IF_ERROR(Require(fits, "does not fit the shapes of its inputs"));
  return shape;
}

// By what follows the layer's name.
std::map<std::string, std::vector<int64_t>> WeightShapes(const LayerSpec& layer,
                                                         const MapShape& in) {
  const int64_t width = layer.width;
  const int64_t side = layer.kernel;
  std::map<std::string, std::vector<int64_t>> shapes;
  if (layer.op == Op::kPlaceOffset) {
    shapes[""] = {1, in.rows, in.columns, in.channels};
  } else if (layer.op == Op::kConvLstm) {
    shapes[".recurrent.weight"] = {4 * width, width, side, side};
  } else if (HasKernel(layer.op)) {
    std::vector<int64_t>& weight = shapes[".weight"] = {width, in.channels, side, side};
    if (layer.op == Op::kTransposedConvolution) std::swap(weight[0], weight[1]);
    if (layer.norm != Norm::kBatch) shapes[".bias"] = {width};
  }
  if (layer.norm != Norm::kNone) shapes[".scale"] = shapes[".shift"] = {width};
  if (layer.norm == Norm::kBatch) shapes[".mean"] = shapes[".variance"] = {width};
  return shapes;
}

// Gathers shapes, within the limits.
class ShapeLedger {
 public:
  absl::Status AddMap(const std::string& name, const MapShape& shape) {
    GW_RETURN_IF_ERROR(
        Require(shapes_.maps.emplace(name, shape).second, "has the name of another"));
    map_floats_ += static_cast<double>(shape.rows) * shape.columns * std::max(shape.channels, 16);
    return Require(std::min({shape.rows, shape.columns, shape.channels}) > 0 &&
                       shape.channels <= kWidestMap && map_floats_ <= kMostNetworkFloats,
                   "is empty, or makes the network too large");
  }

  absl::Status AddLayer(const LayerSpec& layer) {
    GW_RETURN_IF_ERROR(CheckSettings(layer));
    std::vector<MapShape> inputs;
    for (const std::string& name : layer.inputs) {
      GW_RETURN_IF_ERROR(
          Require(shapes_.maps.contains(name), "has an input that does not come before it"));
      inputs.push_back(shapes_.maps.at(name));
    }
    GW_ASSIGN_OR_RETURN(const MapShape result, ResultShape(layer, inputs));
    GW_RETURN_IF_ERROR(AddMap(layer.name, result));
    for (const auto& [ending, shape] : WeightShapes(layer, inputs.front())) {
      GW_RETURN_IF_ERROR(Require(shapes_.weights.emplace(layer.name + ending, shape).second,
                                 "shares a weight's name with another"));
      weight_floats_ += std::reduce(shape.begin(), shape.end(), int64_t{1}, std::multiplies());
    }
    return Require(weight_floats_ <= kMostNetworkFloats, "makes the network too large");
  }

  NetworkShapes Take() { return std::move(shapes_); }

 private:
  NetworkShapes shapes_;
  double map_floats_ = 0;  // Narrow maps count as wide as the CPU's kernels make them.
  int64_t weight_floats_ = 0;
};

}  // namespace

LayerSpec ConvBlock(std::string name, std::string input, int width, int kernel, int stride) {
  return {std::move(name), Op::kConvolution, {std::move(input)}, width,
          kernel,          stride,           Norm::kBatch,       /*relu=*/true};
}

LayerList WithPrefix(std::string_view prefix, LayerList layers, std::string_view input) {
  for (LayerSpec& layer : layers) {
    layer.name.insert(0, prefix);
    for (std::string& name : layer.inputs) {
      if (name != input) name.insert(0, prefix);
    }
  }
  return layers;
}

LayerSpec RecurrentConvolution(const LayerSpec& lstm) {
  return {lstm.name + ".recurrent", Op::kConvolution, {lstm.name}, 4 * lstm.width, lstm.kernel};
}

absl::StatusOr<NetworkShapes> InferShapes(const LayerList& layers, const MapShapes& inputs) {
  GW_RETURN_IF_ERROR(Require(layers.size() <= kMostLayers,
                             absl::StrCat("a network may have at most ", kMostLayers, " layers")));
  ShapeLedger ledger;
  for (const auto& [name, shape] : inputs)
    GW_RETURN_IF_ERROR(About(absl::StrCat("the input '", name, "'"), ledger.AddMap(name, shape)));
  for (const LayerSpec& layer : layers) {
    GW_RETURN_IF_ERROR(Require(IsLayerName(layer.name),
                               absl::StrCat("a layer's name must be up to ", kLongestLayerName,
                                            " letters, digits, dots and underscores")));
    GW_RETURN_IF_ERROR(About(absl::StrCat("the layer '", layer.name, "'"), ledger.AddLayer(layer)));
  }
  return ledger.Take();
}

absl::Status CheckWeights(const NetworkShapes& shapes, const Arrays& weights) {
  for (const auto& [name, shape] : shapes.weights) {
    GW_RETURN_IF_ERROR(Require(weights.contains(name) && weights.at(name).shape == shape,
                               "the model's weights do not fit its network, at " + name));
  }
  return absl::OkStatus();
}

absl::StatusOr<RecurrentParts> SplitAtConvLstm(const LayerList& layers) {
  const auto lstm = std::ranges::find(layers, Op::kConvLstm, &LayerSpec::op);
  GW_RETURN_IF_ERROR(Require(lstm != layers.end(), "the network has no ConvLSTM"));
  const auto gates =
      std::ranges::find(layers.begin(), lstm, lstm->inputs.front(), &LayerSpec::name);
  GW_RETURN_IF_ERROR(Require(gates != lstm && gates->op == Op::kConvolution && gates->stride == 1,
                             "the ConvLSTM's input must be a convolution of stride 1"));
  return RecurrentParts{
      {layers.begin(), lstm}, {lstm, layers.end()}, gates->name, gates->inputs.front()};
}

}  // namespace glitchwatch
