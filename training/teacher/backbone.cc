// DINOv2 (Oquab and others, 2023), in its small size: a vision transformer on 14x14 patches.

#include <algorithm>

#include "ATen/TensorOperators.h"
#include "ATen/ops/cat.h"
#include "ATen/ops/conv2d.h"
#include "ATen/ops/empty.h"
#include "ATen/ops/gelu.h"
#include "ATen/ops/layer_norm.h"
#include "ATen/ops/linear.h"
#include "ATen/ops/scaled_dot_product_attention.h"
#include "ATen/ops/tensor.h"
#include "ATen/ops/upsample_bicubic2d.h"
#include "base/files/read_file.h"
#include "base/status.h"
#include "c10/core/InferenceMode.h"
#include "frame/shrink.h"
#include "models/appearance/appearance.h"
#include "models/backends/torch/layers/parameters.h"
#include "models/backends/torch/torch_errors.h"
#include "models/file/safetensors.h"
#include "training/teacher/hub.h"
#include "training/teacher/teacher.h"

namespace glitchwatch {
namespace {

constexpr HubFile kBackboneFile = {
    .repository = kBackboneTeacher,
    .commit = "ed25f3a31f01632728cabb09d1542f84ab7b0056",
    .name = "model.safetensors",
    .sha256 = "ae1e99fcefd534ed978cdeb8326f08030c96e28b7a81ffcbc98a857c84d14be1",
    .bytes = 88249960};

// Later layers know more of what things are, and less of how they look.
constexpr int kBackboneLayers = 8;
constexpr int64_t kTokenWidth = 384;
constexpr int64_t kHeads = 6;
constexpr int kTokenSide = 14;
constexpr int64_t kLearnedPlaces = 37;  // On each side.
constexpr double kTokenEpsilon = 1e-6;

class Backbone final : public Teacher {
 public:
  explicit Backbone(Parameters parameters)
      : device_(parameters.device()), type_(parameters.type()) {
    const auto take = [&](const std::string& name, at::IntArrayRef shape) {
      return parameters.Weight(name, shape, {}).to(type_);
    };
    const auto affine = [&](const std::string& name, at::IntArrayRef shape) {
      return Affine{take(name + ".weight", shape), take(name + ".bias", {shape[0]})};
    };
    embed_ =
        affine("embeddings.patch_embeddings.projection", {kTokenWidth, 3, kTokenSide, kTokenSide});
    const at::Tensor places =
        parameters.Weight("embeddings.position_embeddings",
                          {1, 1 + kLearnedPlaces * kLearnedPlaces, kTokenWidth}, {});
    first_token_ =
        take("embeddings.cls_token", {1, 1, kTokenWidth}) + places.narrow(1, 0, 1).to(type_);
    places_ = places.slice(1, 1).transpose(1, 2).reshape(
        {1, kTokenWidth, kLearnedPlaces, kLearnedPlaces});
    for (int i = 0; i < kBackboneLayers; ++i) {
      const std::string layer = absl::StrCat("encoder.layer.", i, ".");
      const auto square = [&](const char* name) {
        return affine(layer + name, {kTokenWidth, kTokenWidth});
      };
      blocks_.push_back({.first_norm = affine(layer + "norm1", {kTokenWidth}),
                         .query = square("attention.attention.query"),
                         .key = square("attention.attention.key"),
                         .value = square("attention.attention.value"),
                         .attended = square("attention.output.dense"),
                         .second_norm = affine(layer + "norm2", {kTokenWidth}),
                         .widen = affine(layer + "mlp.fc1", {4 * kTokenWidth, kTokenWidth}),
                         .narrow = affine(layer + "mlp.fc2", {kTokenWidth, 4 * kTokenWidth}),
                         .first_scale = take(layer + "layer_scale1.lambda1", {kTokenWidth}),
                         .second_scale = take(layer + "layer_scale2.lambda1", {kTokenWidth})});
    }
  }

  std::string_view name() const override { return kBackboneTeacher; }

  absl::StatusOr<Array> Describe(std::span<const Image* const> pictures) const override {
    return CatchingTorch(absl::StatusCode::kInternal, [&]() -> absl::StatusOr<Array> {
      const c10::InferenceMode inference;
      at::Tensor tokens = Embed(pictures);
      for (const Block& block : blocks_) tokens = block.Run(tokens);
      return ToArray(at::layer_norm(tokens.slice(1, 1).to(at::kFloat), {kTokenWidth}));
    });
  }

 private:
  struct Affine {
    at::Tensor weight, bias;

    at::Tensor Map(const at::Tensor& x) const { return at::linear(x, weight, bias); }
    at::Tensor Norm(const at::Tensor& x) const {
      return at::layer_norm(x, {kTokenWidth}, weight, bias, kTokenEpsilon);
    }
  };

  struct Block {
    Affine first_norm, query, key, value, attended, second_norm, widen, narrow;
    at::Tensor first_scale, second_scale;

    // [pictures, tokens, kTokenWidth] to the same.
    at::Tensor Run(const at::Tensor& tokens) const {
      const at::Tensor normed = first_norm.Norm(tokens);
      const auto heads = [&normed](const Affine& part) {
        return part.Map(normed).unflatten(2, {kHeads, -1}).transpose(1, 2);
      };
      const at::Tensor mixed =
          at::scaled_dot_product_attention(heads(query), heads(key), heads(value));
      const at::Tensor x =
          tokens.addcmul(attended.Map(mixed.transpose(1, 2).flatten(2)), first_scale);
      return x.addcmul(narrow.Map(at::gelu(widen.Map(second_norm.Norm(x)))), second_scale);
    }
  };

  // One token for each of our patches, after the one for the whole picture.
  at::Tensor Embed(std::span<const Image* const> pictures) const {
    const int64_t count = std::ssize(pictures);
    const int rows = pictures.front()->size.height / kPatchSide;
    const int columns = pictures.front()->size.width / kPatchSide;
    const Size size = {columns * kTokenSide, rows * kTokenSide};
    const at::Tensor bytes = at::empty({count, size.height, size.width, 3}, at::kByte);
    for (int64_t i = 0; i < count; ++i)
      std::ranges::copy(Shrink(pictures[i]->View(), size, 3).pixels,
                        bytes[i].mutable_data_ptr<uint8_t>());
    // ImageNet's mean and spread, as it was trained with.
    const at::Tensor mean = at::tensor({0.485F, 0.456F, 0.406F}).to(device_);
    const at::Tensor spread = at::tensor({0.229F, 0.224F, 0.225F}).to(device_);
    const at::Tensor pixels =
        ((bytes.to(device_) / 255.0 - mean) / spread).permute({0, 3, 1, 2}).to(type_);
    const at::Tensor patches = at::conv2d(pixels, embed_.weight, embed_.bias, kTokenSide) +
                               at::upsample_bicubic2d(places_, {rows, columns}, false).to(type_);
    return at::cat(
        {first_token_.expand({count, 1, kTokenWidth}), patches.flatten(2).transpose(1, 2)}, 1);
  }

  const at::Device device_;
  const at::ScalarType type_;
  Affine embed_;
  at::Tensor first_token_, places_;
  std::vector<Block> blocks_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Teacher>> LoadBackbone(const std::filesystem::path& folder,
                                                      const Compute& compute,
                                                      const Progress& progress) {
  const std::filesystem::path path = folder / kBackboneFile.name;
  GW_ASSIGN_OR_RETURN(const std::string bytes, folder.empty()
                                                   ? FetchFromHub(kBackboneFile, progress)
                                                   : ReadFile(path, 2 * kBackboneFile.bytes));
  const absl::StatusOr<Arrays> weights = DecodeSafetensorsArrays(bytes);
  const auto load = [&]() -> absl::StatusOr<std::unique_ptr<Teacher>> {
    GW_RETURN_IF_ERROR(weights.status());
    return std::make_unique<Backbone>(Parameters::ForScoring(*weights, compute));
  };
  absl::StatusOr<std::unique_ptr<Teacher>> backbone =
      CatchingTorch(absl::StatusCode::kInternal, load);
  if (backbone.ok()) return backbone;
  return About(path.string(), absl::InvalidArgumentError(absl::StrCat(
                                  "is not the whole of the weights of ", kBackboneTeacher)));
}

}  // namespace glitchwatch
