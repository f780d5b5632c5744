#include "models/backends/torch/paper_network.h"

#include <algorithm>

#include "ATen/TensorOperators.h"
#include "ATen/ops/avg_pool2d.h"
#include "ATen/ops/cat.h"
#include "ATen/ops/empty.h"
#include "ATen/ops/zeros_like.h"
#include "models/backends/torch/torch_walker.h"
#include "models/networks/paper/paper_description.h"

namespace glitchwatch {
namespace {

class PaperNetwork final : public Network {
 public:
  PaperNetwork(const ModelSpec& spec, Parameters& p)
      : spec_(spec),
        device_(p.device()),
        type_(p.type()),
        parts_(ValueOrThrow(SplitPaper(spec.layers, spec.size, spec.channels))),
        encoder_(parts_.encoder, parts_.encoder_inputs, p),
        rest_(parts_.rest, parts_.rest_inputs, p) {}

  Encoding Encode(std::span<const FramePair> frames) const override {
    const at::Tensor bytes = at::empty(
        {std::ssize(frames), spec_.size.height, spec_.size.width, spec_.channels}, at::kByte);
    uint8_t* out = bytes.mutable_data_ptr<uint8_t>();
    for (const FramePair& frame : frames) out = std::ranges::copy(frame.image->pixels, out).out;
    const at::Tensor picture = bytes.to(device_, at::kFloat).permute({0, 3, 1, 2}) / 255;
    const NamedTensors maps = encoder_.Run({{kPaperPicture, picture.to(type_)}});
    return {maps.at(parts_.features), maps.at(parts_.gates), picture};
  }

  Reading Read(const Windows& windows) const override {
    std::vector<at::Tensor> errors =
        SquaredErrors(windows.GatherAll(&Encoding::gates), windows.GatherAll(&Encoding::picture));
    const at::Tensor ignored =
        windows.ignored.repeat_interleave(kCellSide, 0).repeat_interleave(kCellSide, 1);
    for (at::Tensor& error : errors) error.masked_fill_(ignored, 0);
    const at::Tensor distance = at::cat(errors, 1).flatten(1).sum(1).sqrt();
    const at::Tensor cells = at::avg_pool2d(errors.back(), kCellSide).mean(1);
    const at::Tensor heat = cells / (cells.amax({1, 2}, true) + 1e-12);
    return {.fault = at::zeros_like(distance),
            .unfamiliarity = distance,
            .reconstruction_error = distance,
            .heat = heat,
            .embedding =
                Unit(WhereHot(windows.Gather(windows.Length() - 1, &Encoding::features), heat))};
  }

  Trial Loss(std::span<const Example> examples) const override {
    const Encoding encoding = Encode(ShownFrames(examples));
    const int64_t batch = std::ssize(examples);
    const at::Tensor error =
        at::cat(SquaredErrors(encoding.gates.split(batch), encoding.picture.split(batch))).mean();
    return {error, error.new_zeros({batch})};
  }

  int LargestBatch() const override { return device_.is_cuda() ? 8 : 1; }

 private:
  // For each step, [batch, channels, height, width].
  std::vector<at::Tensor> SquaredErrors(std::span<const at::Tensor> gates,
                                        std::span<const at::Tensor> pictures) const {
    TorchWalker::States states;
    std::vector<at::Tensor> steps(gates.size());
    for (size_t t = 0; t < steps.size(); ++t) {
      const at::Tensor rebuilt = rest_.Run({{parts_.gates, gates[t]}}, states).at(kPaperRebuilt);
      steps[t] = (rebuilt.to(at::kFloat).sigmoid() - pictures[t]).square();
    }
    return steps;
  }

  const ModelSpec spec_;
  const at::Device device_;
  const at::ScalarType type_;
  const PaperParts parts_;
  const TorchWalker encoder_, rest_;
};

}  // namespace

std::unique_ptr<Network> MakePaperNetwork(const ModelSpec& spec, Parameters& parameters) {
  return std::make_unique<PaperNetwork>(spec, parameters);
}

}  // namespace glitchwatch
