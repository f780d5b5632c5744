#include "training/heads/head_fitting.h"

#include <algorithm>
#include <utility>

#include "ATen/TensorOperators.h"
#include "ATen/ops/empty.h"
#include "models/appearance/heads.h"
#include "models/backends/torch/fault_loss.h"
#include "torch/nn/utils/clip_grad.h"
#include "torch/optim/adamw.h"

namespace glitchwatch {
namespace {

constexpr int kBatchesInAStep = 2;
constexpr double kRateForAllGames = 4e-3;
constexpr double kRateForOneGame = 1.5e-3;
constexpr double kHeadWeightDecay = 0.1;
constexpr double kWarmUpSteps = 20;

struct HeadBatch {
  at::Tensor inputs;  // [lessons, rows, columns, kHeadInputs]
  at::Tensor marks;   // [lessons, rows, columns]
  at::Tensor places;  // [lessons]
};

const HeadLesson& DrawLesson(const GameLessons& game, Random& random) {
  const auto weight_of = [](const LessonPool& pool) {
    return pool.lessons.empty() ? 0 : pool.weight;
  };
  const LessonPool* drawn = nullptr;
  float total = 0;
  for (const LessonPool& pool : game) {
    total += weight_of(pool);
    if (weight_of(pool) > 0 && random.Uniform(0, total) <= weight_of(pool)) drawn = &pool;
  }
  TORCH_CHECK(drawn != nullptr, "a game has no lessons");
  return drawn->lessons[random.Bits() % drawn->lessons.size()];
}

// The other networks miss many real faults, so the head must also find them by the views alone.
void VaryForAllGames(const HeadLesson& lesson, const at::Tensor& inputs, const at::Tensor& marks,
                     Random& random) {
  inputs.narrow(2, kFirstFeatureInput, kFeatureLength).zero_();
  if (random.Chance(lesson.made_up ? 0.6F : 0.15F)) inputs.narrow(2, 0, kFirstFeatureInput).zero_();
  inputs.mul_(random.LogUniform(0.8F, 1.25F));
  if (random.Chance(0.5F)) return;
  inputs.copy_(inputs.flip(1));
  marks.copy_(marks.flip(1));
}

HeadBatch DrawBatch(const GameLessons& game, HeadFitting::For purpose, Random& random) {
  constexpr int kCount = kLessonsInAStep / kBatchesInAStep;
  HeadBatch batch = {.places = at::empty({kCount}, at::kByte)};
  for (int i = 0; i < kCount; ++i) {
    const HeadLesson& lesson = DrawLesson(game, random);
    if (i == 0) {
      batch.inputs = at::empty({kCount, lesson.inputs.size(0), lesson.inputs.size(1), kHeadInputs});
      batch.marks = at::empty(batch.inputs.sizes().slice(0, 3), at::kByte);
    }
    batch.inputs[i].copy_(lesson.inputs);
    std::ranges::copy(lesson.marks, static_cast<Mark*>(batch.marks[i].mutable_data_ptr()));
    static_cast<Place*>(batch.places.mutable_data_ptr())[i] = lesson.place;
    if (purpose == HeadFitting::For::kAllGames) {
      VaryForAllGames(lesson, batch.inputs[i], batch.marks[i], random);
    } else {
      batch.inputs[i].narrow(2, 0, kFirstFeatureInput).zero_();
    }
  }
  return batch;
}

at::Tensor PlaceLoss(const at::Tensor& odds, const at::Tensor& places) {
  const auto is = [&places](Place place) { return places == static_cast<int>(place); };
  const at::Tensor said = is(Place::kUnsaid).logical_not();
  return Entropy(odds.select(1, 0), is(Place::kKnown).logical_not(), said) +
         0.5 * Entropy(odds.select(1, 1), is(Place::kOtherGame), said);
}

// The weights of inputs that a head is never shown stay zero.
void Blind(const at::Tensor& first_weights, int first, int count) {
  first_weights.detach().narrow(1, first, count).zero_();
}

}  // namespace

Arrays FitHead(std::span<const GameLessons> games, const HeadFitting& fitting,
               const Compute& compute) {
  const bool for_all = fitting.purpose == HeadFitting::For::kAllGames;
  const std::string prefix = HeadPrefix(fitting.number);
  Parameters parameters = Parameters::ForTraining(for_all ? Arrays() : ShippedHead(fitting.number),
                                                  fitting.seed, compute);
  const TorchWalker head(HeadDescription(fitting.number), HeadInputs({1, 1}), parameters);
  const at::Tensor first = parameters.weights().at(prefix + kHeadFirstLayer + ".weight");
  for_all ? Blind(first, kFirstFeatureInput, kFeatureLength) : Blind(first, 0, kFirstFeatureInput);
  std::vector<at::Tensor> weights;
  for (const auto& [name, weight] : parameters.weights()) weights.push_back(weight);
  torch::optim::AdamW optimizer(weights,
                                torch::optim::AdamWOptions().weight_decay(kHeadWeightDecay));

  Random random(fitting.seed);
  const at::Device device = parameters.device();
  for (int64_t step = 0; step < fitting.steps; ++step) {
    optimizer.zero_grad();
    for (int i = 0; i < kBatchesInAStep; ++i) {
      const HeadBatch batch =
          DrawBatch(games[(step * kBatchesInAStep + i) % games.size()], fitting.purpose, random);
      const NamedTensors maps =
          head.Run({{kHeadInput, batch.inputs.to(device).permute({0, 3, 1, 2})}});
      at::Tensor loss =
          FaultLoss(maps.at(prefix + kHeadFaults).flatten(1), batch.marks.flatten(1).to(device));
      if (for_all)
        loss = loss + PlaceLoss(maps.at(prefix + kHeadPlace).flatten(1), batch.places.to(device));
      loss.backward();
    }
    torch::nn::utils::clip_grad_norm_(weights, 1);
    const auto done = static_cast<double>(step);
    optimizer.param_groups().front().options().set_lr(
        (for_all ? kRateForAllGames : kRateForOneGame) *
        std::min((done + 1) / kWarmUpSteps, 1 - done / static_cast<double>(fitting.steps)));
    optimizer.step();
  }
  return parameters.Export();
}

}  // namespace glitchwatch
