#include "models/backends/torch/plain_scorer.h"

#include "ATen/ops/tensor.h"
#include "c10/core/InferenceMode.h"
#include "models/backends/torch/network.h"
#include "models/backends/torch/torch_errors.h"

namespace glitchwatch {
namespace {

absl::StatusOr<std::vector<RawScore>> Unpack(const Reading& reading) {
  const Array fault = ToArray(reading.fault);
  const Array unfamiliarity = ToArray(reading.unfamiliarity);
  const Array error = ToArray(reading.reconstruction_error);
  const Array heat = ToArray(reading.heat);
  const Array embedding = ToArray(reading.embedding);
  const Array family = reading.family.defined() ? ToArray(reading.family) : Array();
  const Size cells = {static_cast<int>(heat.shape[2]), static_cast<int>(heat.shape[1])};
  const size_t length = embedding.shape[1];
  std::vector<RawScore> scores(fault.values.size());
  for (size_t i = 0; i < scores.size(); ++i) {
    const float* features = &embedding.values[i * length];
    scores[i] = {fault.values[i],
                 unfamiliarity.values[i],
                 error.values[i],
                 ToHeatMap(std::span(heat.values).subspan(i * cells.Area(), cells.Area()), cells),
                 {features, features + length}};
    GW_RETURN_IF_ERROR(CheckFinite(scores[i]));
    if (!family.values.empty()) scores[i].family = static_cast<Family>(family.values[i]);
  }
  return scores;
}

class PlainScorer final : public Scorer {
 public:
  PlainScorer(const Model& model, Parameters parameters)
      : network_(MakeNetwork(model.spec, parameters)),
        ignored_(at::tensor(model.IgnoredCells())
                     .view({model.spec.Cells().height, -1})
                     .to(parameters.device(), at::kBool)) {}

  int largest_batch() const override { return network_->LargestBatch(); }

  absl::Status Encode(std::span<CachedFrame* const> frames) const override {
    return CatchingTorch(absl::StatusCode::kInternal, [&] {
      const c10::InferenceMode inference;
      std::vector<FramePair> pairs;
      pairs.reserve(frames.size());
      for (const CachedFrame* frame : frames)
        pairs.push_back({frame->image.get(), frame->previous.get()});
      const Encoding all = network_->Encode(pairs);
      int64_t i = 0;
      // Copies, so that an idle stream does not keep whole batches alive.
      const auto own = [&i](const at::Tensor& part) {
        return part.narrow(0, i, 1).clone(at::MemoryFormat::ChannelsLast);
      };
      for (CachedFrame* frame : frames) {
        frame->encoding =
            std::make_shared<Encoding>(own(all.features), own(all.gates), own(all.picture));
        ++i;
      }
      return absl::OkStatus();
    });
  }

  absl::StatusOr<std::vector<RawScore>> Score(std::span<const Window> windows) const override {
    Windows encoded = {.ignored = ignored_};
    for (const Window& window : windows) {
      std::vector<const Encoding*>& frames = encoded.frames.emplace_back();
      for (const CachedFrame* frame : window)
        frames.push_back(static_cast<const Encoding*>(frame->encoding.get()));
    }
    return CatchingTorch(absl::StatusCode::kInternal, [&] {
      const c10::InferenceMode inference;
      return Unpack(network_->Read(encoded));
    });
  }

 private:
  const std::unique_ptr<Network> network_;
  const at::Tensor ignored_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Scorer>> MakePlainScorer(const Model& model,
                                                        const Compute& compute) {
  GW_RETURN_IF_ERROR(Validate(model.spec));
  return CatchingTorch(
      absl::StatusCode::kInvalidArgument, [&]() -> absl::StatusOr<std::unique_ptr<Scorer>> {
        SetThreadsPerOperation(1);
        return std::make_unique<PlainScorer>(model, Parameters::ForScoring(model.weights, compute));
      });
}

}  // namespace glitchwatch
