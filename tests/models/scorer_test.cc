// tools/gpu builds this too.

#include <atomic>
#include <cmath>
#include <latch>
#include <ranges>

#include "ATen/ops/tensor.h"
#include "base/random.h"
#include "eval/timing/network_speed.h"
#include "frame/shrink.h"
#include "gmock/gmock.h"
#include "gtest/gtest.h"
#include "hwy/targets.h"
#include "media/recording.h"
#include "models/appearance/appearance_scorer.h"
#include "models/appearance/device_comparator.h"
#include "models/appearance/palette.h"
#include "models/backends/cpu/cpu_scorer.h"
#include "models/backends/cpu/kernels.h"
#include "models/backends/cuda/device_scorer.h"
#include "models/backends/torch/plain_scorer.h"
#include "models/file/model_file.h"
#include "models/scoring/batcher.h"
#include "models/scoring/choose_scorer.h"
#include "models/scoring/made_up_frames.h"
#include "tests/support/expect.h"
#include "tests/support/paths.h"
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

TEST_P(DeviceScorerTest, MakesTheColourPlanesAndFindsNewColoursAsTheCpuDoes) {
  Model model = Must(UntrainedModel({.size = {32, 32}}, {112, 80}, 2));
  model.masks = {{0.9, 0.9, 1, 1}};
  Image image = Image::Black(model.InputSize(), 3);
  Random random(1);
  for (size_t i = 0; i < image.pixels.size(); ++i)
    image.pixels[i] = random.Int(0, 60) + i / 60 % 4 * (i % 3) * 30;
  const SplitPicture picture = SplitPicture::Of(image.View());
  const auto sent = [this](const ImageView& part) {
    return at::tensor(at::ArrayRef(part.bytes.data(), part.bytes.size()))
        .view({1, part.size.height, part.size.width, -1})
        .to(DeviceOf(compute_));
  };
  const DevicePlanes device(model, DeviceOf(compute_));
  EXPECT_TRUE(device.Planes(sent(picture.gray).squeeze(3), sent(picture.colours))
                  .cpu()
                  .allclose(PlanesOf(picture), 0, 1e-4));
  const std::vector<float> wanted =
      NewColours(picture.colours, model.appearance->palette, model.IgnoredPatches());
  EXPECT_GT(std::ranges::max(wanted), 0);
  EXPECT_EQ(ToArray(device.NewColours(sent(picture.colours))).values, wanted);
}

// Only every other frame's turn has come.
std::vector<CachedFrame> FramesInColour(const Model& model, std::span<const Image> pictures) {
  std::vector<CachedFrame> frames;
  for (const Image& picture : pictures) {
    const auto small = std::make_shared<Image>(Shrink(picture.View(), model.spec.size, 1));
    frames.push_back({.image = small,
                      .previous = frames.empty() ? small : frames.back().image,
                      .colour = std::make_shared<SplitPicture>(
                          SplitPicture::Of(Shrink(picture.View(), model.InputSize(), 3).View())),
                      .due = frames.size() % 2 == 0});
  }
  return frames;
}

TEST_P(DeviceScorerTest, GivesEveryFrameOfABatchTheEvidenceThatTheCpuGivesItAlone) {
  Model model = Must(LoadModel(DemoModel()));
  model.masks = {{0.9, 0.9, 1, 1}};
  // A spotter that has learned nothing, for every other view.
  Appearance appearance = *model.appearance;
  for (size_t view = 0; view < appearance.CountViews(); ++view)
    appearance.spotted.push_back(view % 2);
  model.appearance = std::make_shared<Appearance>(appearance);
  model.weights.merge(
      Must(Must(Trainer::Create(model.spec, {}, 1, {}, &appearance, true))->Weights()));
  model.weights.at("spotter.faults.bias").values = {1};
  const auto recording = Must(Recording::Open(DemoClip("missing_texture")));
  std::vector<Image> pictures;
  for (int i = 0; i < 80; ++i) {
    const Image picture = Must(recording->Next())->image;
    if (i % 5 == 4) pictures.push_back(picture);
  }
  std::vector<CachedFrame> frames = FramesInColour(model, pictures);
  const auto motion = [&model] { return Must(MakeCpuScorer(model, Precision::kFp32)); };
  std::vector<CachedFrame> all_due = frames;
  for (CachedFrame& frame : all_due) frame.due = true;
  const std::vector<RawScore> wanted =
      Must(ScoreAll(*Must(WithComparator(motion(), model, {})), all_due, model.spec.window, 1));
  for (const auto& [precision, tolerance] :
       {std::pair(Precision::kFp32, 0.02), {Precision::kFp16, 0.2}}) {
    compute_.precision = precision;
    const std::vector<RawScore> got = Must(ScoreAll(
        *Must(WithDeviceComparator(motion(), model, compute_)), frames, model.spec.window, 8));
    ASSERT_EQ(got.size(), 7);
    for (size_t i = 0; i < got.size(); ++i) {
      ASSERT_NE(got[i].evidence, nullptr);
      const Evidence& a = *got[i].evidence;
      const Evidence& b = *wanted[i].evidence;
      EXPECT_LT(at::tensor(a.log_odds).sub(at::tensor(b.log_odds)).abs().mean().item<float>(),
                tolerance);
      EXPECT_EQ(a.log_odds.back(), kMaskedLogOdds);
      EXPECT_NEAR(a.unknown_place, b.unknown_place, tolerance);
      EXPECT_EQ(a.nearest_view, b.nearest_view);
    }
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

TEST(Batcher, KeepsEachStreamInOrderAndLetsNoneWaitForAnothersDelivery) {
  constexpr int kStreams = 5;
  constexpr int kFrames = 40;
  const Model model = ShakenModel({.size = {32, 32}, .window = 2});
  std::array<std::vector<int>, kStreams> delivered;
  std::latch others_done(ptrdiff_t{kStreams - 1} * kFrames);
  {
    Batcher batcher(Must(MakeCpuScorer(model, Precision::kFp32)), {.threads = 3});
    std::array<std::shared_ptr<Batcher::StreamQueue>, kStreams> queues;
    std::ranges::generate(queues, [] { return std::make_shared<Batcher::StreamQueue>(); });
    std::array<Batcher::Window, kStreams> windows;
    const std::vector<CachedFrame> frames = MadeUpFrames(model.spec, kFrames);
    Random random(1);
    for (int t = 0; t < kFrames; ++t) {
      for (int stream = 0; stream < kStreams; ++stream) {
        const bool skipped = random.Chance(0.2F);
        const auto frame = std::make_shared<CachedFrame>(frames[t]);
        if (!skipped)
          windows[stream] = {windows[stream].empty() ? frame : windows[stream].back(), frame};
        batcher.Submit(queues[stream], skipped ? Batcher::Window() : windows[stream],
                       [&, stream, t](const absl::StatusOr<RawScore>& score) {
                         stream == 0 ? others_done.wait() : others_done.count_down();
                         if (score.ok()) delivered[stream].push_back(t);
                       });
      }
    }
  }
  for (const std::vector<int>& order : delivered)
    EXPECT_TRUE(std::ranges::equal(order, std::views::iota(0, kFrames)));
}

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
