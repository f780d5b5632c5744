#include "models/appearance/heads.h"

#include <algorithm>
#include <array>

#include "ATen/TensorOperators.h"
#include "ATen/ops/cat.h"
#include "ATen/ops/tensor.h"
#include "c10/util/accumulate.h"
#include "models/appearance/palette.h"

namespace glitchwatch {
namespace {

// Each array of a head, in the order of their names.
constexpr float kShippedWeights[] = {
#include "models/appearance/shipped_head.inc"
};

// In the order of AssetFault.
constexpr std::array<std::string_view, kAssetFaultCount> kAssetFaultWords = {
    "flat patch",      "checkered patch",        "noisy texture",       "wrong colours",
    "blurred texture", "texture at wrong scale", "misplaced picture",   "unfamiliar texture",
    "warped shapes",   "striped surface",        "see-through surface", "something is missing"};

static_assert(kEvidenceEmbeddingLength == kAssetFaultCount + kFeatureLength);

// From the made-up faults that the most suspect patches resemble, and from their features.
void DescribeSuspects(const PatchReading& reading, Evidence& evidence) {
  const at::Tensor odds = at::tensor(evidence.log_odds).to(reading.features.device());
  const at::Tensor heat = (odds - (odds.max() - 1.5).clamp_max(1)).clamp_min(0).unsqueeze(0);
  const at::Tensor kinds = heat.mm(reading.verdicts.slice(1, 1).softmax(1))[0] / heat.sum();
  const at::Tensor feature = heat.mm(reading.features)[0];
  evidence.look = kAssetFaultWords[kinds.argmax().item<int>()];
  evidence.embedding = ToArray(at::cat({(0.6 * kinds).sqrt(),
                                        feature * (0.4 / (feature.square().sum() + 1e-12)).sqrt()}))
                           .values;
}

// The chance that not even the HUD is the game's. No head is trusted with that: it was taught on
// nothing so far from its views, and takes such a picture for one large fault.
float ChanceThatNothingIsKnown(const Comparison& comparison) {
  // Broken builds of the benchmark stay under half of this.
  constexpr double kFarSpreads = 5;
  constexpr double kLeastDetail = 0.01;
  if (DetailOf(comparison.reading).abs().mean().item<float>() < kLeastDetail) return 0;  // Blank.
  return (comparison.inputs.select(2, kBestSpotsInput).max() - kFarSpreads).sigmoid().item<float>();
}

}  // namespace

std::string HeadPrefix(size_t number) { return absl::StrCat("comparator.", number, "."); }

LayerList HeadDescription(size_t number) {
  constexpr int kWidth = 32;
  const auto plain = [](const char* name, const char* input, int width, int kernel = 1) {
    return LayerSpec{
        .name = name, .inputs = {input}, .width = width, .kernel = kernel, .relu = true};
  };
  LayerList layers = {
      plain(kHeadFirstLayer, kHeadInput, 2 * kWidth),
      {.name = "patch", .inputs = {kHeadFirstLayer}, .width = kWidth},
      plain("about", "patch", kWidth, 3),
      {"near", Op::kAdd, {"patch", "about"}},
      plain("to_pool", "near", 2 * kWidth),
      {"pooled", Op::kMean, {"to_pool"}},
      plain("picture", "pooled", 2 * kWidth),
      {.name = "context", .inputs = {"picture"}, .width = kWidth},
      {.name = "both", .op = Op::kAdd, .inputs = {"near", "context"}, .relu = true},
      plain("merge", "both", kWidth, 3),
      {"merged", Op::kAdd, {"both", "merge"}},
      plain("last", "merged", kWidth),
      {.name = kHeadFaults, .inputs = {"last"}, .width = 1, .fp32 = true, .first_bias = -2},
      {.name = kHeadPlace, .inputs = {"picture"}, .width = 2, .fp32 = true, .first_bias = -2},
  };
  for (LayerSpec& layer : layers) {
    layer.name.insert(0, HeadPrefix(number));
    for (std::string& input : layer.inputs) {
      if (input != kHeadInput) input.insert(0, HeadPrefix(number));
    }
  }
  return layers;
}

MapShapes HeadInputs(Size patches) {
  return {{kHeadInput, {patches.height, patches.width, kHeadInputs}}};
}

Arrays ShippedHead(size_t number) {
  Arrays weights;
  std::span<const float> left = kShippedWeights;
  const NetworkShapes shapes =
      ValueOrThrow(InferShapes(HeadDescription(number), HeadInputs({1, 1})));
  for (const auto& [name, shape] : shapes.weights) {
    // Zeros stand in while the layers have grown and the head is not yet taught again.
    Array& array = weights[name] = {shape, std::vector<float>(c10::multiply_integers(shape))};
    const size_t count = std::min(left.size(), array.values.size());
    std::ranges::copy(left.first(count), array.values.begin());
    left = left.subspan(count);
  }
  return weights;
}

Heads::Heads(const Model& model, const Compute& compute)
    : patches_(model.appearance->Patches()), ignored_(IgnoredPatches(patches_, model.masks)) {
  Compute exact = compute;
  exact.precision = Precision::kFp32;
  for (size_t i = 0; i < model.appearance->head_shares.size(); ++i) {
    heads_.emplace_back(HeadDescription(i), HeadInputs(patches_),
                        std::vector{HeadPrefix(i) + kHeadFaults, HeadPrefix(i) + kHeadPlace},
                        model.weights, exact, FeedForward::KernelsFor(compute));
  }
}

Evidence Heads::Judge(const Comparison& comparison, std::span<const float> shares) const {
  const std::vector<at::Tensor> first = heads_.front().Run(comparison.inputs);
  at::Tensor odds = shares.front() * first[0];
  for (size_t i = 1; i < shares.size(); ++i) {
    if (shares[i] != 0) odds += shares[i] * heads_[i].Run(comparison.inputs)[0];
  }
  TORCH_CHECK(odds.isfinite().all().item<bool>(),
              "the model's output is not a number; train it again");
  const std::vector<float> place = ToArray(first[1].sigmoid()).values;
  const float foreign = ChanceThatNothingIsKnown(comparison);
  Evidence evidence = {patches_, ToArray(odds).values, std::max(place[0], foreign),
                       std::max(place[1], foreign), comparison.match.nearest_view};
  for (size_t i = 0; i < ignored_.size(); ++i) {
    if (ignored_[i] != 0) evidence.log_odds[i] = kMaskedLogOdds;
  }
  DescribeSuspects(comparison.reading, evidence);
  return evidence;
}

}  // namespace glitchwatch
