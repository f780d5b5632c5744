#include <cmath>

#include "absl/strings/str_cat.h"
#include "base/random.h"
#include "models/backends/cpu/cpu_walker.h"
#include "models/backends/cpu/map_ops.h"
#include "models/backends/torch/torch_walker.h"
#include "tests/support/expect.h"

namespace glitchwatch {
namespace {

// Each layer reads recent ones. Those that would not fit their inputs are drawn again.
LayerList RandomLayers(const MapShapes& inputs, Random& random) {
  constexpr std::array kOps = {Op::kConvolution, Op::kConvolution, Op::kConvolution, Op::kAdd,
                               Op::kAdd,         Op::kAdd,         Op::kConcatenate, Op::kMean,
                               Op::kUpsample,    Op::kPlaceOffset};
  const std::array widths = {16, random.Int(1, 40), 16 * random.Int(1, 8)};
  std::vector<std::string> names = {"in"};
  const auto recent = [&] {
    const int last = static_cast<int>(names.size()) - 1;
    return names[random.Int(std::max(0, last - 2), last)];
  };
  LayerList layers;
  while (layers.size() < 12) {
    LayerSpec layer = {
        absl::StrCat("layer", layers.size()), kOps[random.Int(0, kOps.size() - 1)], {recent()}};
    layer.relu = random.Chance(0.4F);
    if (layer.op == Op::kConvolution) {
      layer.width = widths[random.Int(0, 2)];
      layer.kernel = random.Chance(0.6F) ? 3 : 1;
      layer.stride = random.Chance(0.2F) ? 2 : 1;
      layer.norm = random.Chance(0.5F) ? Norm::kBatch : Norm::kNone;
    } else if (layer.op != Op::kMean && layer.op != Op::kPlaceOffset) {
      layer.inputs.push_back(recent());
    }
    layers.push_back(layer);
    if (InferShapes(layers, inputs).ok()) {
      names.push_back(layer.name);
    } else {
      layers.pop_back();
    }
  }
  return layers;
}

Arrays RandomWeights(const NetworkShapes& shapes, Random& random) {
  Arrays weights;
  for (const auto& [name, shape] : shapes.weights) {
    Array& array = weights[name] = {shape, std::vector<float>(c10::multiply_integers(shape))};
    const float spread = name.ends_with(".weight")
                             ? std::sqrt(3.F / static_cast<float>(shape[1] * shape[2] * shape[3]))
                             : 0.5F;
    const float center = name.ends_with(".variance") || name.ends_with(".scale") ? 1 : 0;
    for (float& value : array.values) value = center + random.Signed(spread);
  }
  return weights;
}

TEST(Walkers, AgreeOnRandomNetworks) {
  for (int seed = 0; seed < 150; ++seed) {
    Random random(seed);
    const MapShape in = {random.Int(1, 14), random.Int(1, 21), random.Int(1, 33)};
    const LayerList layers = RandomLayers({{"in", in}}, random);
    const NetworkShapes shapes = Must(InferShapes(layers, {{"in", in}}));
    const Arrays weights = RandomWeights(shapes, random);
    Array input = {{1, in.rows, in.columns, in.channels}};
    for (int i = 0; i < in.rows * in.columns * in.channels; ++i)
      input.values.push_back(random.Signed(1));
    Parameters parameters = Parameters::ForScoring(weights, {});
    const NamedTensors wanted = TorchWalker(layers, {{"in", in}}, parameters)
                                    .Run({{"in", ToTensor(input).permute({0, 3, 1, 2})}});
    ASSERT_EQ(parameters.Export(), weights);

    const std::vector<std::string> outputs = {layers[11].name, layers[10].name,
                                              layers[random.Int(0, 9)].name};
    const Precision precision =
        std::array{Precision::kBf16, Precision::kFp32, Precision::kInt8}[seed % 3];
    const CpuWalker walker =
        Must(CpuWalker::Create(layers, {{"in", in}}, outputs, weights, precision));
    CpuWalker::Workspace work(walker);
    CopyChannels(Map::Dense(input.values.data(), in.rows, in.columns, in.channels), in.channels,
                 work.Input("in"));
    std::array<std::vector<float>, 3> got;
    for (size_t i = 0; i < got.size(); ++i) {
      const auto [rows, columns, channels] = walker.OutputShape(i);
      got[i].assign(size_t{1} * rows * columns * PaddedWidth(channels), NAN);
    }
    // Twice, since a run must leave the workspace fit for the next.
    for (int run = 0; run < 2; ++run)
      walker.Run(work, std::array{got[0].data(), got[1].data(), got[2].data()});

    for (size_t i = 0; i < got.size(); ++i) {
      const std::vector<float> values = ToArray(wanted.at(outputs[i]).permute({0, 2, 3, 1})).values;
      const int channels = walker.OutputShape(i).channels;
      const float size = 1 + wanted.at(outputs[i]).abs().max().item<float>();
      ASSERT_EQ(values.size() / channels * PaddedWidth(channels), got[i].size());
      for (size_t j = 0; j < values.size(); ++j) {
        ASSERT_NEAR(got[i][j / channels * PaddedWidth(channels) + j % channels], values[j],
                    size * (precision == Precision::kFp32 ? 1e-5 : 3e-2))
            << "seed " << seed << ", " << outputs[i];
      }
    }
  }
}

TEST(InferShapes, RefusesWhatIsNoNetworkOrTooLarge) {
  const MapShapes inputs = {{"in", {512, 512, 8}}};
  const std::vector<std::pair<LayerList, const char*>> cases = {
      {{ConvBlock("a", "b", 16), ConvBlock("b", "in", 16)},
       "'a': has an input that does not come before it"},
      {{ConvBlock("in", "in", 16)}, "has the name of another"},
      {{ConvBlock("a\n", "in", 16)}, "a layer's name must be"},
      {{ConvBlock("a", "in", 16, 2)}, "an odd kernel"},
      {{ConvBlock("a", "in", 16, 3, 0)}, "a stride up to"},
      {{ConvBlock("a", "in", 16), {"b", Op::kAdd, {"a", "in"}}}, "'b': does not fit"},
      {{{"a", Op::kAdd, {"in"}}}, "wrong number of inputs"},
      {{{"a", Op::kConvLstm, {"in"}, 8, 3}}, "does not fit"},
      {{ConvBlock("a", "in", 1024)}, "too large"},
      {{{"a", Op::kMean, {"in"}}, ConvBlock("b", "a", 1024), ConvBlock("c", "b", 1024, 11)},
       "'c': makes the network too large"},
      {LayerList(kMostLayers + 1), "at most 256 layers"}};
  for (const auto& [layers, message] : cases)
    EXPECT_TRUE(Fails(InferShapes(layers, inputs), message));
}

TEST(CpuWalker, RefusesLayersAndWeightsThatItCannotRun) {
  const MapShapes inputs = {{"in", {8, 8, 8}}};
  const LayerList wide = {ConvBlock("a", "in", 16, 5)};
  Random random(1);
  const Arrays weights = RandomWeights(Must(InferShapes(wide, inputs)), random);
  EXPECT_TRUE(Fails(CpuWalker::Create(wide, inputs, {"a"}, weights, Precision::kFp32),
                    "cannot run the layer 'a'"));
  EXPECT_TRUE(
      Fails(CpuWalker::Create({ConvBlock("a", "in", 16)}, inputs, {"a"}, weights, Precision::kFp32),
            "do not fit its network, at a.weight"));
}

}  // namespace
}  // namespace glitchwatch
