#include "training/loop/trainer.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <future>
#include <utility>

#include "ATen/Parallel.h"
#include "ATen/TensorOperators.h"
#include "absl/cleanup/cleanup.h"
#include "base/status.h"
#include "base/work_queue.h"
#include "models/backends/torch/colour_loss.h"
#include "models/backends/torch/layers/parameters.h"
#include "models/backends/torch/network.h"
#include "models/backends/torch/torch_errors.h"
#include "torch/csrc/autograd/autograd.h"
#include "training/loop/optimizer.h"

namespace glitchwatch {

namespace {

static_assert(kShards == 2);

// Of one shard.
struct Gradients {
  std::vector<at::Tensor> of_weights;
  Trainer::Outcome outcome;
};

template <typename AnyExample>
std::vector<FalseAlarm> ListAlarms(const std::vector<AnyExample>& examples, const Trial& trial) {
  const at::Tensor chances = trial.chances.to(at::kCPU, at::kFloat).contiguous();
  std::vector<FalseAlarm> alarms;
  for (size_t i = 0; i < examples.size(); ++i) {
    if (const std::optional<int64_t> moment = examples[i].moment)
      alarms.push_back({*moment, chances.const_data_ptr<float>()[i]});
  }
  return alarms;
}

}  // namespace

struct Trainer::Parts {
  // The networks of one shard.
  struct Shard {
    Shard(const ModelSpec& spec, const Appearance* appearance, bool with_spotter,
          Parameters& shared)
        : motion(MakeNetwork(spec, shared)) {
      if (appearance == nullptr) return;
      colour.emplace(*appearance, shared);
      if (with_spotter) spotter.emplace(*appearance, shared);
    }

    std::unique_ptr<Network> motion;
    std::optional<ColourLoss> colour;
    std::optional<SpotterLoss> spotter;
  };

  Parts(const ModelSpec& spec, const Compute& compute, uint64_t seed, const Arrays& state,
        const Appearance* appearance, bool with_spotter)
      : threads(compute.threads),
        parameters(Parameters::ForTraining(state, seed, compute)),
        first(spec, appearance, with_spotter, parameters),
        second([&] {
          Parameters shared = parameters.WithOwnStatistics();
          return Shard(spec, appearance, with_spotter, shared);
        }()),
        optimizer(spec.architecture, parameters.weights(), state, parameters.device()) {
    for (const auto& [name, weight] : parameters.weights()) weights.push_back(weight);
  }

  Gradients Differentiate(int number, const ExampleSource& examples, const ColourSource& colour,
                          const ColourSource& real_faults) const {
    const Shard& shard = number == 0 ? first : second;
    const std::vector<Example> windows = examples(number);
    const Trial of_motion = shard.motion->Loss(windows);
    at::Tensor loss = of_motion.loss / kShards;
    std::vector<ColourExample> pictures;
    Trial of_colour;
    if (shard.colour.has_value()) {
      pictures = colour(number);
      of_colour = (*shard.colour)(pictures);
      loss = loss + of_colour.loss / kShards;
    }
    if (shard.spotter.has_value()) loss = loss + (*shard.spotter)(real_faults(number)) / kShards;
    // A window of one frame never uses the recurrent weights.
    std::vector<at::Tensor> result =
        torch::autograd::grad({loss}, weights, {}, false, false, /*allow_unused=*/true);
    for (size_t i = 0; i < weights.size(); ++i) {
      if (!result[i].defined()) result[i] = weights[i].new_zeros(weights[i].sizes());
    }
    return {std::move(result),
            {loss.item<float>(), ListAlarms(windows, of_motion),
             pictures.empty() ? std::vector<FalseAlarm>() : ListAlarms(pictures, of_colour)}};
  }

  const int threads;
  Parameters parameters;
  const Shard first;
  const Shard second;
  Optimizer optimizer;
  std::vector<at::Tensor> weights;
  // One thread for every step, since cuDNN keeps its plans for each thread.
  WorkQueue second_thread;
};

absl::StatusOr<std::unique_ptr<Trainer>> Trainer::Create(const ModelSpec& spec,
                                                         const Compute& compute, uint64_t seed,
                                                         const Arrays& state,
                                                         const Appearance* appearance,
                                                         bool with_spotter) {
  return CatchingTorch(
      absl::StatusCode::kInternal, [&]() -> absl::StatusOr<std::unique_ptr<Trainer>> {
        return std::unique_ptr<Trainer>(new Trainer(
            std::make_unique<Parts>(spec, compute, seed, state, appearance, with_spotter)));
      });
}

Trainer::Trainer(std::unique_ptr<Parts> parts) : parts_(std::move(parts)) {}
Trainer::~Trainer() = default;

absl::StatusOr<Trainer::Outcome> Trainer::Step(const ExampleSource& examples, int64_t step,
                                               double done, double pace, const ColourSource& colour,
                                               const ColourSource& real_faults) {
  return CatchingTorch(absl::StatusCode::kInternal, [&]() -> absl::StatusOr<Outcome> {
    // The setting is global, and scoring between steps changes it.
    const int threads = std::max(1, parts_->threads / kShards);
    if (at::get_num_threads() != threads) SetThreadsPerOperation(threads);
    std::packaged_task<Gradients()> second_shard([&] {
      // oneDNN would otherwise start a thread for every core from this one.
      at::init_num_threads();
      return parts_->Differentiate(1, examples, colour, real_faults);
    });
    const std::shared_future<Gradients> other = second_shard.get_future();
    if (parts_->threads > 1) {
      parts_->second_thread.Post(std::move(second_shard));
    } else {
      second_shard();
    }
    const absl::Cleanup wait_even_on_failure = [&other] { other.wait(); };
    auto [sums, outcome] = parts_->Differentiate(0, examples, colour, real_faults);
    const auto& [others, more] = other.get();
    for (size_t i = 0; i < sums.size(); ++i) sums[i] = sums[i] + others[i];
    outcome.loss += more.loss;
    std::ranges::copy(more.motion_alarms, std::back_inserter(outcome.motion_alarms));
    std::ranges::copy(more.colour_alarms, std::back_inserter(outcome.colour_alarms));

    if (!std::isfinite(outcome.loss))
      return absl::InternalError("training diverged; try another --seed");
    parts_->optimizer.Step(sums, step, done, pace);
    return outcome;
  });
}

absl::StatusOr<Arrays> Trainer::Weights() const {
  return CatchingTorch(absl::StatusCode::kInternal,
                       [&]() -> absl::StatusOr<Arrays> { return parts_->parameters.Export(); });
}

absl::StatusOr<Arrays> Trainer::State() const {
  return CatchingTorch(absl::StatusCode::kInternal, [&]() -> absl::StatusOr<Arrays> {
    Arrays state = parts_->parameters.Export();
    state.merge(parts_->optimizer.Export());
    return state;
  });
}

}  // namespace glitchwatch
