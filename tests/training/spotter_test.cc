#include "frame/shrink.h"
#include "gmock/gmock.h"
#include "media/episodes/fault_stills.h"
#include "media/mat.h"
#include "models/appearance/heads.h"
#include "models/file/model_file.h"
#include "models/networks/colour/colour_description.h"
#include "tests/support/expect.h"
#include "tests/support/frames.h"
#include "tests/support/paths.h"
#include "training/train.h"

namespace glitchwatch {
namespace {

using testing::Each;

// The game's colours, with their red and blue exchanged, in a square that moves with `number`.
FaultStill WithColoursSwapped(const Image& clean, int number) {
  FaultStill still = {"texture_tinted", clean, clean, Image::Black(clean.size, 1)};
  const cv::Rect box(number * 37 % 200, number * 23 % 120, 120, 120);
  AsMat(still.faulty)(box).forEach<cv::Vec3b>(
      [](cv::Vec3b& pixel, const int*) { std::swap(pixel[0], pixel[2]); });
  AsMat(still.changed)(box) = 255;
  return still;
}

Arrays SpotterOf(Model model) {
  std::erase_if(model.weights,
                [](const auto& array) { return !array.first.starts_with(kSpotterPrefix); });
  return model.weights;
}

class SpotterTest : public testing::Test {
 protected:
  void SetUp() override {
    std::filesystem::create_directories(folder_ / "faults" / kFaultStillsFolder);
    FaultStillWriter writer(folder_ / "faults" / kFaultStillsFolder, {.quality = 20});
    for (int i = 0; i < 200; i += 2) Must(writer.Add(WithColoursSwapped(play_[i], i)));
    Must(writer.Finish());
  }

  TrainOptions Options(std::string_view name, int64_t steps) const {
    return {.inputs = {DemoClip("clean")},
            .output = folder_ / name,
            .faults = {folder_ / "faults"},
            .preset = kFastPreset,
            .size = Size{48, 32},
            .steps = steps,
            .compute = {.device = "cpu", .threads = 2}};
  }

  const TempFolder folder_;
  const std::vector<Image> play_ = ReadFrames(DemoClip("clean"));
};

TEST_F(SpotterTest, AddsToTheEvidenceOfFaultsLikeItsOwnAndOnlyInPlacesThatItLearned) {
  Must(Train(Options("game.gwm", 120), {}));
  const Model model = Must(LoadModel(folder_ / "game.gwm"));
  ASSERT_EQ(model.appearance->spotted.size(), model.appearance->CountViews());
  const Comparer comparer(model, {});
  const Spotter spotter(model, {});
  Model elsewhere = model;
  Appearance appearance = *model.appearance;
  std::ranges::fill(appearance.spotted, 0);
  elsewhere.appearance = std::make_shared<Appearance>(appearance);

  const FaultStill still = WithColoursSwapped(play_[251], 251);
  const auto compared = [&](const Image& picture) {
    return comparer.Compare(Shrink(picture.View(), appearance.size, 3), {});
  };
  const Comparison broken = compared(still.faulty);
  const at::Tensor known = broken.new_colours.new_zeros({1, 1});
  const at::Tensor added = spotter.AddedLogOdds(broken, known);
  const Image changed = Shrink(still.changed.View(), appearance.Patches(), 1);
  EXPECT_GT(changed.pixels[added.argmax().item<int64_t>()], 128);
  EXPECT_GT(added.max().item<float>(),
            2 + spotter.AddedLogOdds(compared(still.clean), known).max().item<float>());
  EXPECT_EQ(added.min().item<float>(), 0);
  EXPECT_EQ(spotter.AddedLogOdds(broken, known.add(1)).max().item<float>(), 0);

  const auto hottest = [&](const Model& judge) {
    return std::ranges::max(Heads(judge, {}).Judge(broken, appearance.head_shares).log_odds);
  };
  EXPECT_GT(hottest(model), hottest(elsewhere));
}

TEST_F(SpotterTest, AdaptingKeepsItForTheOldViewsOrTeachesItTheNewOnes) {
  const Model trained = Must(Train(Options("game.gwm", 4), {}));
  TrainOptions options = Options("taught.gwm", 4);
  options.inputs = {DemoClip("black_frame")};
  options.from = folder_ / "game.gwm";
  const Model taught = Must(Train(options, {}));
  EXPECT_FALSE(SpotterOf(taught) == SpotterOf(trained));
  EXPECT_THAT(taught.appearance->spotted, testing::AllOf(Each(1), testing::Contains(1)));

  options.faults.clear();
  const Model kept = Must(Train(options, {}));
  EXPECT_TRUE(SpotterOf(kept) == SpotterOf(trained));
  const Appearance& appearance = *kept.appearance;
  ASSERT_THAT(appearance.spotted, testing::IsSupersetOf({0, 1}));
  for (size_t view = 0; view < appearance.CountViews(); ++view) {
    EXPECT_EQ(appearance.spotted[view],
              std::ranges::count(trained.appearance->pictures, appearance.pictures[view]) > 0);
  }
}

TEST_F(SpotterTest, AStoppedRunGoesOnToTheSameWeightsAndAModelWithNoFaultsHasNone) {
  const Model whole = Must(Train(Options("whole.gwm", 6), {}));
  TrainOptions options = Options("stopped.gwm", 6);
  std::atomic<bool> stop = false;
  const auto at_step_3 = [&](const Progress::Update& update) {
    stop = update.text.starts_with("Training: step 3,");
  };
  ASSERT_TRUE(absl::IsCancelled(Train(options, {.update = at_step_3, .stop = &stop}).status()));
  EXPECT_TRUE(Must(Train(options, {})).weights == whole.weights);

  options.faults.clear();
  const Model plain = Must(Train(options, {}));
  EXPECT_TRUE(SpotterOf(plain).empty() && plain.appearance->spotted.empty());
}

}  // namespace
}  // namespace glitchwatch
