// Needs only models/, the trainer and GoogleTest, so that tools/gpu builds it too.

#include <atomic>
#include <cmath>
#include <latch>

#include "base/random.h"
#include "eval/timing/network_speed.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hwy/targets.h"
#include "models/appearance/heads.h"
#include "models/backends/cpu/cpu_scorer.h"
#include "models/backends/cpu/kernels.h"
#include "models/backends/cuda/device_scorer.h"
#include "models/backends/torch/plain_scorer.h"
#include "models/scoring/batcher.h"
#include "models/scoring/choose_scorer.h"
#include "models/scoring/made_up_frames.h"
#include "tests/support/expect.h"
#include "training/loop/trainer.h"

namespace glitchwatch {
namespace {

// No weight is left at 0 or 1, where leaving it out would go unnoticed.
Model ShakenModel(const ModelSpec& spec) {
  Model model = Must(UntrainedModel(spec));
  Random random(spec.size.width);
  for (auto& [name, array] : model.weights) {
    for (float& value : array.values) value += name.ends_with(".weight") ? 0 : random.Signed(0.3F);
  }
  if (spec.channels == 3) model.masks = {{0.7, 0.6, 1, 1}};
  return model;
}

// Of any signal, heat or part of the embedding. Signals are compared relative to their size.
double LargestDifference(const Scorer& tuned, const Model& model) {
  const std::vector<CachedFrame> frames = MadeUpFrames(model.spec, model.spec.window + 4);
  const std::vector<RawScore> got = Must(ScoreAll(tuned, frames, model.spec.window, 3));
  const std::vector<RawScore> wanted =
      Must(ScoreAll(*Must(MakePlainScorer(model, {})), frames, model.spec.window, 16));
  const ScoreDifference most = CompareScores(got, wanted);
  return got.size() == 5 ? std::max({most.values, most.heat, most.embedding}) : HUGE_VAL;
}

// Other widths and another depth, with each size that a back end could have taken for granted
// changed.
LayerList OtherV1Layers() {
  return {ConvBlock("first", "planes", 10),
          ConvBlock("half", "first", 24, 3, 2),
          ConvBlock("quarter", "half", 32, 1, 2),
          ConvBlock("eighth", "quarter", 40, 3, 2),
          {"place", Op::kPlaceOffset, {"eighth"}},
          {"gates", Op::kConvolution, {"place"}, 128, 3},
          {"state", Op::kConvLstm, {"gates"}, 32, 3},
          {"joined", Op::kConcatenate, {"place", "state"}},
          ConvBlock("head.hidden", "joined", 21),
          {"head.cells", Op::kConvolution, {"head.hidden"}, 1, 3},
          {"head.family", Op::kConvolution, {"joined"}, kFamilyCount},
          {"decoder.out", Op::kConvolution, {"state"}, 16}};
}

const std::vector<ModelSpec>& AwkwardShapes() {
  static const std::vector<ModelSpec> kShapes = {
      {},
      {.size = {84, 84}, .channels = 3, .window = 3},
      {.size = {33, 71}, .window = 1},
      {.size = {512, 32}, .channels = 3, .window = 2},
      {.size = {56, 43}, .window = 3, .layers = OtherV1Layers()}};
  return kShapes;
}

double Tolerance(Precision precision) {
  return precision == Precision::kFp32 ? 2e-5 : (precision == Precision::kFp16 ? 5e-3 : 3e-2);
}

TEST(CpuScorer, AgreesWithLibTorchOnEachInstructionSet) {
  for (const ModelSpec& spec : AwkwardShapes()) {
    const Model model = ShakenModel(spec);
    for (const int64_t target : {HWY_SSE2, HWY_AVX2, HWY_AVX3, HWY_AVX3_DL, HWY_AVX3_ZEN4}) {
      if ((hwy::SupportedTargets() & target) == 0) continue;
      hwy::SetSupportedTargetsForTest(target);
      hwy::GetChosenTarget().Update(target);
      EXPECT_EQ(InstructionSet(), hwy::TargetName(target));
      for (const Precision precision : {Precision::kFp32, Precision::kBf16, Precision::kInt8}) {
        EXPECT_LT(LargestDifference(*Must(MakeCpuScorer(model, precision)), model),
                  Tolerance(precision))
            << InstructionSet() << " " << PrecisionName(precision) << " " << spec.size.width;
      }
      hwy::SetSupportedTargetsForTest(0);
    }
  }
}

TEST(CpuScorer, GatesHoldForExtremeSums) {
  const auto logistic = [](double x) { return 1 / (1 + std::exp(-x)); };
  const OwnedMap sums(1, 1, ptrdiff_t{4} * kBlock, OwnedMap::Border::kNone);
  const OwnedMap cell(1, 1, kBlock, OwnedMap::Border::kNone);
  const OwnedMap hidden(1, 1, kBlock, OwnedMap::Border::kNone);
  for (const float x : {-1e30F, -200.F, -20.F, -1e-3F, 0.F, 0.7F, 20.F, 200.F, 1e30F}) {
    std::fill_n(sums.data, 4 * kBlock, x);
    std::fill_n(cell.data, kBlock, 0.5F);
    StepGates(sums, /*first=*/false, cell, hidden);
    const double expected = logistic(x) * (0.5 + std::tanh(x));
    EXPECT_NEAR(cell.data[0], expected, 1e-6) << x;
    EXPECT_NEAR(hidden.data[0], logistic(x) * std::tanh(expected), 1e-6) << x;
  }
}

// On "cpu" the GPU's kernels run as plain loops.
class DeviceScorerTest : public testing::TestWithParam<const char*> {
 protected:
  void SetUp() override {
    const absl::StatusOr<Compute> chosen = ChooseCompute({.device = GetParam()});
    if (!chosen.ok()) GTEST_SKIP() << chosen.status().message();
    compute_ = *chosen;
  }

  Compute compute_;
};

TEST_P(DeviceScorerTest, AgreesWithLibTorchOnTheCpu) {
  for (const ModelSpec& spec : AwkwardShapes()) {
    const Model model = ShakenModel(spec);
    for (const Precision precision : {Precision::kFp32, Precision::kFp16, Precision::kBf16}) {
      if (precision != Precision::kFp32 && spec.window > 1 && !compute_.cuda_device.has_value())
        continue;  // Slow.
      compute_.precision = precision;
      EXPECT_LT(LargestDifference(*Must(MakeDeviceScorer(model, compute_)), model),
                Tolerance(precision))
          << PrecisionName(precision) << " " << spec.size.width;
    }
  }
}

TEST_P(DeviceScorerTest, ComparesWithTheViewsAsTheCpuDoes) {
  compute_.precision = Precision::kFp32;
  for (const auto& [size, views] : {std::pair(Size{112, 80}, 20), {{48, 32}, 3}}) {
    Model model = Must(UntrainedModel({.size = {32, 32}}, size, views));
    model.masks = {{0.9, 0.9, 1, 1}};
    const Image frame = MadeUpFrame(size, 3, 40);
    const Comparison wanted = Comparer(model, {}).Compare(frame, {});
    const Comparison got = Comparer(model, compute_).Compare(frame, {});
    EXPECT_EQ(got.match.nearest_view, wanted.match.nearest_view);
    EXPECT_LT(got.inputs.cpu().sub(wanted.inputs).abs().mean().item<float>(), 0.02);

    // The heads as a GPU runs them.
    const at::Tensor odds = FeedForward(HeadDescription(0), HeadInputs(model.appearance->Patches()),
                                        {HeadPrefix(0) + kHeadFaults}, model.weights, compute_,
                                        FeedForward::Kernels::kLibTorch)
                                .Run(wanted.inputs)[0];
    const Evidence evidence = Heads(model, {}).Judge(wanted, model.appearance->head_shares);
    EXPECT_NEAR(odds[0].item<float>(), evidence.log_odds.front(), 0.02);
    EXPECT_EQ(evidence.log_odds.back(), kMaskedLogOdds);
  }
}

TEST_P(DeviceScorerTest, MixedPrecisionTrainingLowersTheLoss) {
  const ModelSpec spec = {.size = {32, 32}};
  compute_.precision = Precision::kBf16;
  const std::unique_ptr<Trainer> trainer = Must(Trainer::Create(spec, compute_, 1, {}));
  const Image frame = MadeUpFrame(spec.size, 1, 0);
  const auto examples = [&](int) {
    return std::vector<Example>(2, {frame, {frame}, {frame}, {Image::Black(spec.size, 1)}});
  };
  const float first = Must(trainer->Step(examples, 0, 0)).loss;
  for (int step = 1; step < 20; ++step) Must(trainer->Step(examples, step, 0));
  EXPECT_LT(Must(trainer->Step(examples, 20, 0)).loss, first / 2);
}

TEST(Trainer, KeepsOneThreadForTheSecondShard) {
  const ModelSpec spec = {.size = {32, 32}};
  const std::unique_ptr<Trainer> trainer = Must(Trainer::Create(spec, {.threads = 2}, 1, {}));
  const Image frame = MadeUpFrame(spec.size, 1, 0);
  int steps_on_that_thread = 0;
  const auto examples = [&](int shard) {
    thread_local int steps = 0;
    if (shard == 1) steps_on_that_thread = ++steps;
    return std::vector<Example>(2, {frame, {frame}, {frame}, {Image::Black(spec.size, 1)}});
  };
  for (int step = 0; step < 3; ++step) Must(trainer->Step(examples, step, 0));
  EXPECT_EQ(steps_on_that_thread, 3);
}

INSTANTIATE_TEST_SUITE_P(On, DeviceScorerTest, testing::Values("cpu", "cuda"),
                         [](const auto& device) { return device.param; });

TEST(CheckAgreement, NoticesAScorerThatIsWrong) {
  Model model = ShakenModel({.size = {32, 32}});
  const std::unique_ptr<Scorer> plain = Must(MakePlainScorer(model, {}));
  Must(CheckAgreement(*Must(MakeCpuScorer(model, Precision::kFp32)), *plain, model.spec,
                      Precision::kFp32));
  model.weights.at("head.cells.bias").values[0] += 0.05F;
  EXPECT_TRUE(Fails(CheckAgreement(*Must(MakeCpuScorer(model, Precision::kFp32)), *plain,
                                   model.spec, Precision::kFp32),
                    "scores differ"));
}

// Changes each score of another scorer.
class SpoiltScorer final : public Scorer {
 public:
  SpoiltScorer(const Scorer& real, void (*spoil)(RawScore&)) : real_(real), spoil_(spoil) {}

  int largest_batch() const override { return real_.largest_batch(); }
  absl::Status Encode(std::span<CachedFrame* const> frames) const override {
    return real_.Encode(frames);
  }
  absl::StatusOr<std::vector<RawScore>> Score(std::span<const Window> windows) const override {
    std::vector<RawScore> scores = Must(real_.Score(windows));
    std::ranges::for_each(scores, spoil_);
    return scores;
  }

 private:
  const Scorer& real_;
  void (*const spoil_)(RawScore&);
};

TEST(CheckAgreement, NoticesNanAndWrongHeatMapsAndEmbeddings) {
  const Model model = ShakenModel({.size = {32, 32}, .window = 2});
  const std::unique_ptr<Scorer> plain = Must(MakePlainScorer(model, {}));
  const std::vector<std::pair<const char*, void (*)(RawScore&)>> cases = {
      {"scores", [](RawScore& score) { score.fault = NAN; }},
      {"scores", [](RawScore& score) { score.reconstruction_error = NAN; }},
      {"scores", [](RawScore& score) { score.embedding.clear(); }},
      {"heat maps", [](RawScore& score) { score.heat_map.cells.back() ^= 128; }},
      {"embeddings", [](RawScore& score) { score.embedding.front() = NAN; }},
      {"embeddings", [](RawScore& score) { score.embedding.back() += 0.2F; }}};
  for (const auto& [what, spoil] : cases) {
    const SpoiltScorer spoilt(*plain, spoil);
    EXPECT_GT(LargestDifference(spoilt, model), Tolerance(Precision::kBf16)) << what;
    for (const Precision precision : {Precision::kFp32, Precision::kBf16})
      EXPECT_TRUE(Fails(CheckAgreement(spoilt, *plain, model.spec, precision),
                        absl::StrCat(what, " differ")));
  }
}

// A device with room for only so many frames at once.
class CrampedScorer final : public Scorer {
 public:
  CrampedScorer(std::unique_ptr<Scorer> real, size_t room) : real_(std::move(real)), room_(room) {}

  int largest_batch() const override { return real_->largest_batch(); }
  absl::Status Encode(std::span<CachedFrame* const> frames) const override {
    return frames.size() > room_ ? absl::ResourceExhaustedError("out of memory")
                                 : real_->Encode(frames);
  }
  absl::StatusOr<std::vector<RawScore>> Score(std::span<const Window> windows) const override {
    if (windows.size() > room_) return absl::ResourceExhaustedError("out of memory");
    return real_->Score(windows);
  }

 private:
  const std::unique_ptr<Scorer> real_;
  const size_t room_;
};

TEST(Batcher, TakesSmallerBatchesWhenMemoryRunsOut) {
  const Model model = ShakenModel({.size = {32, 32}, .window = 1});
  for (const size_t room : {0, 1, 3}) {
    std::atomic<int> scored = 0;
    std::latch submitted(1);
    {
      Batcher batcher(
          std::make_unique<CrampedScorer>(Must(MakeCpuScorer(model, Precision::kFp32)), room), {});
      const auto queue = std::make_shared<Batcher::StreamQueue>();
      for (const CachedFrame& frame : MadeUpFrames(model.spec, 30)) {
        batcher.Submit(queue, {std::make_shared<CachedFrame>(frame)},
                       [&](const absl::StatusOr<RawScore>& score) {
                         submitted.wait();  // So that the next batch is full.
                         scored += score.ok() ? 1 : 0;
                         EXPECT_TRUE(score.ok() || Fails(score, "out of memory"));
                       });
      }
      submitted.count_down();
    }
    EXPECT_EQ(scored, room == 0 ? 0 : 30);
  }
}

}  // namespace
}  // namespace glitchwatch
