#include "models/appearance/heads.h"

#include <algorithm>
#include <array>
#include <utility>

#include "ATen/TensorOperators.h"
#include "ATen/ops/cat.h"
#include "ATen/ops/tensor.h"
#include "c10/util/accumulate.h"

namespace glitchwatch {
namespace {

// Each array of a head, in the order of their names.
constexpr float kShippedWeights[] = {
#include <cmath>

#include "models/appearance/shipped_head.inc"
};

// In the order of AssetFault.
constexpr std::array<std::string_view, kAssetFaultCount> kAssetFaultWords = {
    "flat patch",      "checkered patch",        "noisy texture",       "wrong colours",
    "blurred texture", "texture at wrong scale", "misplaced picture",   "unfamiliar texture",
    "warped shapes",   "striped surface",        "see-through surface", "something is missing"};

static_assert(kEvidenceEmbeddingLength == kAssetFaultCount + kFeatureLength);

// A head is no surer of a glaring fault than of clean play's oddest moments, since its lessons ask
// for no more. Those moments keep to the palette, so a patch of other colours counts beside it.
constexpr double kLogOddsOfNewColours = 15;

// What a row of evidence holds before its embedding and its patches' log-odds.
enum RowField : uint8_t { kUnknownPlace, kOtherGame, kNearestView, kRowFields };

// [pictures, kEvidenceEmbeddingLength]: the made-up faults that the most suspect patches resemble,
// and their features.
at::Tensor DescribeSuspects(const PatchReading& reading, const at::Tensor& odds) {
  const at::Tensor heat =
      (odds - (odds.amax(1, true) - 1.5).clamp_max(1)).clamp_min(0).unsqueeze(1);
  const at::Tensor kinds =
      heat.bmm(reading.verdicts.slice(2, 1).softmax(2)).squeeze(1) / heat.sum(2);
  const at::Tensor feature = heat.bmm(reading.features).squeeze(1);
  return at::cat(
      {(0.6 * kinds).sqrt(), feature * (0.4 / (feature.square().sum(1, true) + 1e-12)).sqrt()}, 1);
}

// The chance that not even the HUD is the game's. No head is trusted with that: it was taught on
// nothing so far from its views, and takes such a picture for one large fault.
at::Tensor ChanceThatNothingIsKnown(const Comparison& comparison) {
  // Broken builds of the benchmark stay under half of this.
  constexpr double kFarSpreads = 5;
  constexpr double kLeastDetail = 0.01;
  const at::Tensor not_blank = DetailOf(comparison.reading).abs().mean({1, 2, 3}) >= kLeastDetail;
  return not_blank *
         (comparison.inputs.select(3, kBestSpotsInput).amax({1, 2}) - kFarSpreads).sigmoid();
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
  return WithPrefix(HeadPrefix(number), std::move(layers), kHeadInput);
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
    : patches_(model.appearance->Patches()),
      masked_(at::tensor(model.IgnoredPatches()).to(DeviceOf(compute), at::kBool)) {
  // On a CPU they are a small part of the work.
  const FeedForward::Kernels kernels = FeedForward::KernelsFor(compute);
  Compute exact = compute;
  if (kernels == FeedForward::Kernels::kOurs) exact.precision = Precision::kFp32;
  for (size_t i = 0; i < model.appearance->head_shares.size(); ++i) {
    heads_.emplace_back(HeadDescription(i), HeadInputs(patches_),
                        std::vector{HeadPrefix(i) + kHeadFaults, HeadPrefix(i) + kHeadPlace},
                        model.weights, exact, kernels);
  }
  if (!model.appearance->spotted.empty()) spotter_.emplace(model, compute);
}

at::Tensor Heads::Weigh(const Comparison& comparison, std::span<const float> shares) const {
  const std::vector<at::Tensor> first = heads_.front().Run(comparison.inputs);
  at::Tensor odds = shares.front() * first[0];
  for (size_t i = 1; i < shares.size(); ++i) {
    if (shares[i] != 0) odds += shares[i] * heads_[i].Run(comparison.inputs)[0];
  }
  odds = odds.squeeze(2) + kLogOddsOfNewColours * comparison.new_colours;
  const at::Tensor unknown = first[1].squeeze(1).sigmoid();
  if (spotter_.has_value()) odds += spotter_->AddedLogOdds(comparison, unknown.narrow(1, 0, 1));
  odds.masked_fill_(masked_, kMaskedLogOdds);
  const at::Tensor foreign = ChanceThatNothingIsKnown(comparison).unsqueeze(1);
  return at::cat(
      {unknown.maximum(foreign), comparison.match.nearest_view.unsqueeze(1).to(at::kFloat),
       DescribeSuspects(comparison.reading, odds), odds},
      1);
}

int64_t Heads::row_length() const {
  return static_cast<int64_t>(kRowFields + kEvidenceEmbeddingLength + patches_.Area());
}

Evidence Heads::FromRow(std::span<const float> row) const {
  TORCH_CHECK(std::ranges::all_of(row, [](float value) { return std::isfinite(value); }),
              "the model's output is not a number; train it again");
  const std::span<const float> embedding = row.subspan(kRowFields, kEvidenceEmbeddingLength);
  const std::span<const float> odds = row.last(patches_.Area());
  return {patches_,
          {odds.begin(), odds.end()},
          row[kUnknownPlace],
          row[kOtherGame],
          static_cast<int>(row[kNearestView]),
          kAssetFaultWords[std::ranges::max_element(embedding.first(kAssetFaultCount)) -
                           embedding.begin()],
          {embedding.begin(), embedding.end()}};
}

Evidence Heads::Judge(const Comparison& comparison, std::span<const float> shares) const {
  return FromRow(ToArray(Weigh(comparison, shares)).values);
}

}  // namespace glitchwatch
