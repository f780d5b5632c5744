#include <algorithm>
#include <cmath>

#include "ATen/ops/from_blob.h"
#include "detect/pipeline/local_stream.h"
#include "detect/pipeline/shrunk_frame.h"
#include "frame/shrink.h"
#include "models/appearance/palette.h"
#include "models/appearance/view_memory.h"
#include "models/file/model_file.h"
#include "models/networks/colour/colour_description.h"
#include "tests/support/expect.h"
#include "tests/support/frames.h"
#include "tests/support/paths.h"

namespace glitchwatch {
namespace {

// Views of random bytes.
struct RandomViews {
  RandomViews(Size patches, int views, Random& random)
      : appearance{.size = {patches.width * kPatchSide, patches.height * kPatchSide}} {
    const auto fill = [&](std::string& bytes, size_t each) {
      bytes.resize(views * each);
      for (char& byte : bytes) byte = static_cast<char>(random.Int(-20, 20));
    };
    fill(appearance.keys, kKeyLength);
    fill(appearance.descriptors, patches.Area() * kDescriptorLength);
    fill(appearance.summaries, patches.Area() * kSummaryLength);
  }

  DescribedPatches View(int number) {
    const auto part = [&](std::string& bytes, int64_t length) {
      return at::from_blob(bytes.data(), {std::ssize(bytes)}, at::kChar)
          .view({static_cast<int64_t>(appearance.CountViews()), 1, -1, length})[number]
          .to(at::kFloat);
    };
    return {part(appearance.keys, kKeyLength).flatten(1),
            part(appearance.descriptors, kDescriptorLength),
            part(appearance.summaries, kSummaryLength)};
  }

  Appearance appearance;
};

TEST(ViewMemory, FindsTheSameViewUnlessItIsHiddenAndThenThePatchesOfAPlainSearch) {
  Random random(1);
  for (int trial = 0; trial < 20; ++trial) {
    const int count = random.Int(9, 9 + trial % 2 * 10);
    RandomViews views({random.Int(2, 11), random.Int(2, 7)}, count, random);
    const ViewMemory memory(views.appearance, at::kCPU);
    const int own = random.Int(0, count - 1);
    const DescribedPatches picture = views.View(own);
    const ViewMatch same = memory.Find(picture);
    EXPECT_EQ(same.nearest_view.item<int>(), own);
    EXPECT_FALSE(same.difference.any().item<bool>());
    EXPECT_TRUE(same.expected.equal(picture.summaries.div(kLevelsInASummary)));

    const ViewMatch other = memory.Find(picture, {.numbers = {own}});
    EXPECT_NE(other.nearest_view.item<int>(), own);
    EXPECT_TRUE(
        memory.Find(picture, {.nearest_share = 0.01}).nearest_view.equal(other.nearest_view));
    EXPECT_GT(other.to_same_spot.min().item<float>(), 0);
    if (count > 9) continue;
    at::Tensor least = other.to_most_like[0].add(1e9);
    for (int view = 0; view < count; ++view) {
      const at::Tensor gaps = picture.descriptors[0].unsqueeze(1).sub(views.View(view).descriptors);
      if (view != own) least = least.minimum(gaps.square().sum(2).amin(1));
    }
    EXPECT_TRUE(other.difference[0].square().sum(1).equal(least));
  }
}

TEST(ViewMemory, KnowsWhatOughtToBeAtAPatchByItsNeighbours) {
  Random random(2);
  RandomViews views({8, 6}, 3, random);
  DescribedPatches picture = views.View(1);
  constexpr int kSwapped = 27;
  picture.descriptors[0][kSwapped].copy_(picture.descriptors[0][3]);
  const ViewMatch match = ViewMemory(views.appearance, at::kCPU).Find(picture);
  const at::Tensor summaries = picture.summaries[0].div(kLevelsInASummary);
  EXPECT_TRUE(match.most_like[0][kSwapped].equal(summaries[3]));
  EXPECT_TRUE(match.expected[0][kSwapped].equal(summaries[kSwapped]));
  EXPECT_EQ(match.to_same_spot.argmax().item<int>(), kSwapped);
}

TEST(Palette, KnowsAnotherGammaAndNotMagentaUnlessItIsMasked) {
  Image picture = Shrink(ReadFrames(DemoClip("clean"), 1)[0].View(), {64, 48}, 3);
  std::string palette;
  ExtendPalette(std::array<const Image*, 1>{&picture}, palette);
  std::vector<uint8_t> ignored(12);
  for (uint8_t& level : picture.pixels)
    level = static_cast<uint8_t>(255 * std::pow(level / 255.0, 0.8));
  EXPECT_EQ(
      std::ranges::max(NewColours(SplitPicture::Of(picture.View()).colours, palette, ignored)), 0);
  for (int i = 0; i < 8 * 8; ++i)
    std::ranges::copy(std::array{255, 0, 255}, &picture.pixels[size_t{3} * (i / 8 * 64 + i % 8)]);
  EXPECT_FLOAT_EQ(NewColours(SplitPicture::Of(picture.View()).colours, palette, ignored)[0], 0.25F);
  ignored[0] = 1;
  EXPECT_EQ(
      std::ranges::max(NewColours(SplitPicture::Of(picture.View()).colours, palette, ignored)), 0);
}

TEST(ColourNetwork, OurKernelsAgreeWithLibTorch) {
  const Model model = Must(LoadModel(DemoModel()));
  const Image picture =
      Shrink(ReadFrames(DemoClip("missing_texture"), 80)[79].View(), model.InputSize(), 3);
  const Appearance& appearance = *model.appearance;
  const auto read = [&](Precision precision) {
    return ColourNetwork(appearance, model.weights, {.precision = precision}).Read(picture);
  };
  const at::Tensor wanted =
      FeedForward(appearance.layers, ColourInputs(appearance.size), {kColourVerdicts},
                  model.weights, {}, FeedForward::Kernels::kLibTorch)
          .Run(read(Precision::kFp32).planes)[0];
  for (const auto& [precision, tolerance] :
       {std::pair(Precision::kFp32, 1e-3), {Precision::kBf16, 0.3}, {Precision::kInt8, 0.5}})
    EXPECT_LT(read(precision).verdicts.sub(wanted).select(2, 0).abs().max().item<float>(),
              tolerance);
}

TEST(Appearance, IsStoredWholeAndRefusedWhenDamaged) {
  Model model = Must(LoadModel(DemoModel()));
  model.shares_pictures = true;
  std::string bytes = EncodeModel(model);
  EXPECT_TRUE(EncodeModel(Must(DecodeModel(bytes))) == bytes);
  bytes[bytes.find(model.appearance->pictures[3]) + 900] ^= 1;
  EXPECT_TRUE(Fails(DecodeModel(bytes), "look is damaged"));

  Appearance shorter = *model.appearance;
  shorter.descriptors.pop_back();
  model.appearance = std::make_shared<Appearance>(shorter);
  EXPECT_TRUE(Fails(DecodeModel(EncodeModel(model)), "look is damaged"));
}

TEST(Appearance, AScoreDependsOnItsHistoryAloneHoweverItsFramesCame) {
  const std::unique_ptr<Engine> engine = Must(Engine::Load(DemoModel(), {}));
  std::vector<Image> frames = ReadFrames(DemoClip("missing_texture"), 90);
  const std::vector<Score> whole = ScoreLocally(*engine, frames).scores;
  // As a client would that shrinks its frames, and resumes.
  for (Image& frame : frames) frame = Shrink(frame.View(), engine->model().InputSize(), 3);
  Results late;
  const auto stream = Must(OpenLocalStream(*engine, kDefaultFalseAlarmsPerHour, late.Collector()));
  PushAll(*stream, std::span(frames).subspan(41), 41);
  Must(stream->Finish());
  const int history = engine->model().Info().history;
  EXPECT_LT(
      LargestGap(std::span(late.scores).subspan(history), std::span(whole).subspan(41 + history)),
      1e-4);
}

TEST(Appearance, AFrameInTheModelsFormIsKeptWithoutACopyIfItHasAnOwner) {
  const Model model = Must(LoadModel(DemoModel()));
  Random random(4);
  const HeldPixels rgb = HeldPixels::Of(RandomImage(model.InputSize(), 3, random));
  EXPECT_EQ(ShrunkFrame::Of({.image = rgb, .owner = rgb.owner}, model).rgb->Row(0), rgb.Row(0));
  EXPECT_NE(ShrunkFrame::Of({.image = rgb}, model).rgb->Row(0), rgb.Row(0));

  const auto split = std::make_shared<SplitPicture>(SplitPicture::Of(rgb));
  Frame frame = {.image = split->gray, .colours = split->colours, .owner = split};
  EXPECT_EQ(ShrunkFrame::Of(frame, model).colour->gray.Row(0), split->gray.Row(0));
  frame.owner = nullptr;
  EXPECT_NE(ShrunkFrame::Of(frame, model).colour->gray.Row(0), split->gray.Row(0));
  EXPECT_EQ(*ShrunkFrame::Of(frame, model).picture, Shrink(rgb, model.spec.size, 1));
}

TEST(Appearance, RegularityDoesNotDependOnTheRateThatWasAskedFor) {
  const std::unique_ptr<Engine> engine = Must(Engine::Load(DemoModel(), {}));
  std::vector<Image> frames = ReadFrames(DemoClip("missing_texture"), 80);
  for (Image& frame : std::span(frames).last(20)) frame = Shrink(frame.View(), frame.size, 1);
  Results eager;
  const auto stream = Must(OpenLocalStream(*engine, 600, eager.Collector()));
  PushAll(*stream, frames, 0);
  Must(stream->Finish());
  EXPECT_EQ(LargestGap(eager.scores, ScoreLocally(*engine, frames).scores), 0);
}

TEST(Appearance, AMomentOfGarbageInPlaceOfATextureIsAnEvent) {
  const std::unique_ptr<Engine> engine = Must(Engine::Load(DemoModel(), {}));
  Random random(1);
  for (const int texel : {2, 6, 16}) {
    std::vector<Image> frames = ReadFrames(DemoClip("clean"), 80);
    const Image garbage = RandomImage({64, 64}, 3, random);
    for (Image& frame : std::span(frames).subspan(40, 15)) {
      for (int i = 0; i < std::ssize(frame.pixels); ++i) {
        const int x = i / 3 % frame.size.width;
        const int y = i / 3 / frame.size.width;
        if (x < 100 && y < 120)
          frame.pixels[i] = garbage.View().Row(y / texel)[3 * (x / texel) + i % 3];
      }
    }
    const Results results = ScoreLocally(*engine, frames);
    ASSERT_EQ(results.closed.size(), 1) << texel;
    EXPECT_NEAR(results.closed[0].worst_frame, 47, 8) << texel;
  }
}

TEST(Appearance, SmallGrayFramesAreJudgedByMotionAloneAndMarked) {
  const std::unique_ptr<Engine> engine = Must(Engine::Load(DemoModel(), {}));
  const auto gray = [&](std::string_view name) {
    std::vector<Image> frames = ReadFrames(DemoClip(name));
    for (Image& frame : frames) frame = Shrink(frame.View(), engine->model().spec.size, 1);
    return ScoreLocally(*engine, frames);
  };
  const Results clean = gray("clean");
  EXPECT_TRUE(clean.closed.empty());
  EXPECT_TRUE(std::ranges::all_of(clean.scores, &Score::gray_only));
  EXPECT_FALSE(gray("black_frame").closed.empty());
  EXPECT_FALSE(ScoreLocally(*engine, ReadFrames(DemoClip("clean"), 1)).scores[0].gray_only);
}

}  // namespace
}  // namespace glitchwatch
