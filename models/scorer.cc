#include "models/scorer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status.h"
#include "c10/core/InferenceMode.h"
#include "models/network.h"
#include "models/parameters.h"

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
    if (!std::isfinite(fault.values[i] + unfamiliarity.values[i])) {
      return absl::InternalError("the model's output is not a number; train it again");
    }
    const float* features = &embedding.values[i * length];
    scores[i] = {fault.values[i],
                 unfamiliarity.values[i],
                 error.values[i],
                 {cells, std::vector<uint8_t>(cells.Area())},
                 {features, features + length}};
    if (!family.values.empty()) scores[i].family = static_cast<Family>(family.values[i]);
    std::ranges::transform(std::span(heat.values).subspan(i * cells.Area(), cells.Area()),
                           scores[i].heat_map.cells.begin(), [](float value) {
                             return static_cast<uint8_t>(std::lround(255 * value));
                           });
  }
  return scores;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Scorer>> Scorer::Create(const Model& model, const Compute& compute) {
  GW_RETURN_IF_ERROR(Validate(model.spec));
  return Catching(absl::StatusCode::kInvalidArgument,
                  [&]() -> absl::StatusOr<std::unique_ptr<Scorer>> {
                    SetThreadsPerOperation(1);
                    Parameters parameters = Parameters::ForScoring(model.weights, compute);
                    return std::unique_ptr<Scorer>(new Scorer(MakeNetwork(model.spec, parameters)));
                  });
}

Scorer::Scorer(std::unique_ptr<Network> network) : network_(std::move(network)) {}
Scorer::~Scorer() = default;

int Scorer::largest_batch() const { return network_->LargestBatch(); }

absl::Status Scorer::Encode(std::span<CachedFrame* const> frames) const {
  if (frames.empty()) return absl::OkStatus();
  return Catching(absl::StatusCode::kInternal, [&] {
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

absl::StatusOr<std::vector<RawScore>> Scorer::Score(
    std::span<const std::vector<const CachedFrame*>> windows) const {
  if (windows.empty()) return std::vector<RawScore>();
  Windows encoded;
  for (const std::vector<const CachedFrame*>& window : windows) {
    std::vector<const Encoding*>& frames = encoded.frames.emplace_back();
    for (const CachedFrame* frame : window) {
      if (frame->encoding == nullptr)
        return absl::InternalError("a frame of the window was not encoded");
      frames.push_back(frame->encoding.get());
    }
  }
  return Catching(absl::StatusCode::kInternal, [&] {
    const c10::InferenceMode inference;
    return Unpack(network_->Read(encoded));
  });
}

}  // namespace glitchwatch
