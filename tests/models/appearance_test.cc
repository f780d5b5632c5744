#include <algorithm>
#include <cmath>

#include "detect/pipeline/local_stream.h"
#include "frame/shrink.h"
#include "models/appearance/appearance_judge.h"
#include "models/appearance/palette.h"
#include "models/file/model_file.h"
#include "tests/support/expect.h"
#include "tests/support/frames.h"
#include "tests/support/paths.h"

namespace glitchwatch {
namespace {

std::vector<Feature> RandomFeatures(size_t count, Random& random) {
  std::vector<Feature> features(count);
  for (Feature& feature : features) {
    for (float& value : feature) value = random.Signed(1);
    feature = UnitLength(feature);
  }
  return features;
}

TEST(ViewMemory, FindsTheSameViewAndTheDistancesOfAPlainSearch) {
  Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const Size patches = {random.Int(1, 11), random.Int(1, 7)};
    const size_t each = patches.Area();
    const int views = random.Int(1, 20);
    const std::vector<Feature> all = RandomFeatures(views * each, random);
    const std::string stored = ViewMemory::Quantise(all);
    const ViewMemory memory(stored, patches);
    const int own = random.Int(0, views - 1);
    const auto query = std::span(all).subspan(own * each, each);
    EXPECT_EQ(memory.Find(query).views.front(), own);

    const ViewMemory::Match match = memory.Find(query, [own](int view) { return view != own; });
    EXPECT_EQ(std::ranges::count(match.views, own), views == 1 ? 1 : 0);
    for (size_t patch = 0; patch < each; ++patch) {
      float best = -1;
      for (const int view : match.views) {
        for (const Feature& other : std::span(all).subspan(view * each, each))
          best = std::max(best, Dot(query[patch], other));
      }
      EXPECT_NEAR(match.distances[patch], 1 - best, 0.02);
    }
  }
}

TEST(Palette, KnowsAnotherGammaAndNotMagentaUnlessItIsMasked) {
  Image picture = Shrink(ReadFrames(DemoClip("clean"), 1)[0].View(), {64, 48}, 3);
  std::string palette;
  ExtendPalette(std::array<const Image*, 1>{&picture}, palette);
  std::vector<uint8_t> ignored(12);
  for (uint8_t& level : picture.pixels)
    level = static_cast<uint8_t>(255 * std::pow(level / 255.0, 0.8));
  EXPECT_EQ(NewColours(picture, palette, ignored), 0);
  for (int i = 0; i < 8 * 8; ++i)
    std::ranges::copy(std::array{255, 0, 255}, &picture.pixels[size_t{3} * (i / 8 * 64 + i % 8)]);
  EXPECT_FLOAT_EQ(NewColours(picture, palette, ignored), std::log(5.F));
  ignored[0] = 1;
  EXPECT_EQ(NewColours(picture, palette, ignored), 0);
}

TEST(ColourNetwork, OurKernelsAgreeWithLibTorch) {
  const Model model = Must(LoadModel(DemoModel()));
  const Image picture =
      Shrink(ReadFrames(DemoClip("missing_texture"), 80)[79].View(), model.InputSize(), 3);
  const auto read = [&](auto make, Precision precision) {
    return Must(Must(make(*model.appearance, model.weights, {.precision = precision}))
                    ->Read(std::array{&picture}))[0];
  };
  const PatchReading wanted = read(MakePlainColourNetwork, Precision::kFp32);
  for (const auto& [precision, tolerance] :
       {std::pair(Precision::kFp32, 1e-3), {Precision::kBf16, 0.3}, {Precision::kInt8, 0.5}}) {
    const PatchReading got = read(MakeColourNetwork, precision);
    ASSERT_EQ(got.features.size(), model.appearance->Patches().Area());
    for (size_t i = 0; i < got.features.size(); ++i) {
      EXPECT_NEAR(Dot(got.features[i], wanted.features[i]), 1, tolerance / 30);
      EXPECT_NEAR(got.verdicts[i][0], wanted.verdicts[i][0], tolerance);
    }
  }
}

TEST(Appearance, IsStoredWholeAndRefusedWhenDamaged) {
  Model model = Must(LoadModel(DemoModel()));
  model.shares_pictures = true;
  std::string bytes = EncodeModel(model);
  EXPECT_TRUE(EncodeModel(Must(DecodeModel(bytes))) == bytes);
  bytes[bytes.find(model.appearance->pictures[3]) + 900] ^= 1;
  EXPECT_TRUE(Fails(DecodeModel(bytes), "look is damaged"));

  Appearance shorter = *model.appearance;
  shorter.features.pop_back();
  model.appearance = std::make_shared<Appearance>(shorter);
  EXPECT_TRUE(Fails(DecodeModel(EncodeModel(model)), "look is damaged"));
}

TEST(Appearance, AScoreDependsOnItsHistoryAloneHoweverItsFramesCame) {
  // The drift is in the state that a stream resumes with.
  Model model = Must(LoadModel(DemoModel()));
  Appearance appearance = *model.appearance;
  appearance.norms.reset();
  model.appearance = std::make_shared<Appearance>(appearance);
  const std::unique_ptr<Engine> engine = Must(Engine::Create(model, {}));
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
