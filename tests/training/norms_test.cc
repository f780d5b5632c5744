#include <algorithm>
#include <cmath>

#include "detect/inspectors/inspector_set.h"
#include "frame/shrink.h"
#include "models/appearance/appearance_judge.h"
#include "models/file/model_file.h"
#include "tests/support/expect.h"
#include "tests/support/frames.h"
#include "tests/support/paths.h"
#include "training/colour/drift_norms.h"
#include "training/flaws/other_captures.h"

namespace glitchwatch {
namespace {

// A made-up game of many places, as the colour network would read it. One patch is its HUD.
class DriftingGame : public testing::Test {
 protected:
  static constexpr Size kPatches = {12, 8};
  static constexpr int kPlaces = 60;
  static constexpr int kHud = 7 * 12 + 2;
  static constexpr int kBrokenZone = 6 + 4;
  static constexpr size_t kCaptureTraits = 32;  // Another capture changes the first so many.

  using Change = std::function<void(PatchReading&)>;

  DriftingGame() {
    appearance_.size = {kPatches.width * kPatchSide, kPatches.height * kPatchSide};
    appearance_.levels = {{9, 9}, {9, 9}, {9, 9}, 9, 0};
    for (size_t i = 0; i < kFeatureLength; ++i) appearance_.whitening.rows[i][i] = 1;
    std::vector<PatchReading> views;
    for (int view = 0; view < 8 * kPlaces; ++view) {
      appearance_.features += ViewMemory::Quantise(views.emplace_back(Look(view / 8)).features);
      appearance_.landmarks_shown.push_back(0);
    }
    const ViewMemory memory(appearance_.features, kPatches);
    std::vector<PatchReading> play(700);
    std::vector<MatchedMoment> moments;
    for (PatchReading& reading : play) {
      reading = Look(random_.Int(0, kPlaces - 1));
      moments.push_back({&reading, memory.Find(reading.features).views, 0.2});
    }
    std::vector<const PatchReading*> pointers(views.size());
    std::ranges::transform(views, pointers.begin(), [](const auto& view) { return &view; });
    Traits shift = {};
    std::fill_n(shift.begin(), kCaptureTraits, 0.1F);
    FitNorms(pointers, moments, {{shift}}, {}, appearance_);
  }

  // Each place has its own layout and traits, and is a little different each time.
  PatchReading Look(int place) {
    Random own(place);
    PatchReading reading = {std::vector<Feature>(kPatches.Area()),
                            std::vector(kPatches.Area(), Verdicts{-5}),
                            std::vector<Traits>(kZoneCount)};
    const float haze = random_.Uniform(0.2F, 0.6F);
    for (Feature& feature : reading.features) {
      for (float& value : feature) value = own.Signed(1) + random_.Signed(haze);
      feature = UnitLength(feature);
    }
    reading.features[kHud] = {1};
    for (Traits& zone : reading.traits) {
      for (float& trait : zone) trait = own.Uniform(0.8F, 1.2F) + random_.Signed(0.4F);
    }
    return reading;
  }

  // Walks through `places` places from the first, or stays in it.
  void Play(double seconds, const Change& change = {}, int first = 0, int places = kPlaces) {
    const ViewMemory memory(appearance_.features, kPatches);
    const AppearanceJudge judge(appearance_, masks_);
    for (int i = 0; i < seconds * 10; ++i, ++frame_) {
      PatchReading reading = Look(first + frame_ / 2 % places);
      if (change) change(reading);
      // Each frame is on another server, which has only the state.
      InspectorSet inspectors(config_, allowances_, {.open = 0.2, .release = 0.5}, state_);
      inspectors.Add({.frame = frame_,
                      .time = frame_ / 10.0,
                      .regularity = 0.9,
                      .frame_seconds = 0.1,
                      .appearance = std::make_shared<AppearanceScore>(
                          judge.Judge(reading, memory.Find(reading.features)))},
                     {std::make_shared<Image>(RandomImage({32, 24}, 1, random_))},
                     results_.Collector());
      state_ = inspectors.State();
    }
  }

  // In one zone only.
  static void Retexture(PatchReading& reading) {
    for (size_t i = kCaptureTraits; i < kTraitCount; i += 2) reading.traits[kBrokenZone][i] += 2;
  }

  Random random_{1000};
  Appearance appearance_;
  std::vector<Region> masks_;
  const Config config_ = Config::Default();
  const Allowances allowances_;
  WatchState state_;
  int frame_ = 0;
  Results results_;
};

TEST_F(DriftingGame, CleanPlayRaisesNothing) {
  Play(120);
  EXPECT_TRUE(results_.opened.empty());
}

TEST_F(DriftingGame, ATextureThatIsAlwaysALittleWrongIsOneEventWhereItIs) {
  Play(5);
  Play(15, Retexture);
  EXPECT_LT(results_.scores.back().regularity, 0.85);
  EXPECT_GT(results_.scores.back().regularity, 0.5);
  Play(15);
  ASSERT_EQ(results_.closed.size(), 1);
  const Event& event = results_.closed[0];
  EXPECT_EQ(event.look, "changed scenery");
  EXPECT_GE(event.start_time, 5);
  EXPECT_EQ(event.region, (Region{4 / 6.0, 0.25, 5 / 6.0, 0.5}));
}

TEST_F(DriftingGame, TheSameViewAgainIsNoMoreEvidence) {
  Play(30, Retexture, 0, 1);
  EXPECT_TRUE(results_.opened.empty());
}

TEST_F(DriftingGame, AnotherCaptureIsNoDrift) {
  Play(30, [](PatchReading& reading) {
    for (Traits& zone : reading.traits) {
      for (float& trait : std::span(zone).first(kCaptureTraits)) trait += 0.2F;
    }
  });
  EXPECT_TRUE(results_.opened.empty());
}

TEST_F(DriftingGame, ADriftInAnotherLayoutIsANewPlace) {
  Play(20, Retexture, kPlaces);
  ASSERT_EQ(results_.opened.size(), 1);
  EXPECT_EQ(results_.opened[0].look, kNewPlaceLook);
}

TEST_F(DriftingGame, AFixtureThatIsGoneIsAnEventWhereItWas) {
  Play(6, [](PatchReading& reading) { reading.features[kHud] = reading.features[kHud + 1]; });
  ASSERT_EQ(results_.opened.size(), 1);
  EXPECT_EQ(results_.opened[0].look, "something is missing");
  EXPECT_EQ(results_.opened[0].region, (Region{2 / 12.0, 7 / 8.0, 3 / 12.0, 1}));
}

TEST_F(DriftingGame, WhatIsMaskedDoesNotCount) {
  masks_ = {{0.7, 0.3, 0.8, 0.45}, {0.15, 0.85, 0.25, 1}};
  Play(20, [](PatchReading& reading) {
    Retexture(reading);
    reading.features[kHud] = reading.features[kHud + 1];
  });
  EXPECT_TRUE(results_.opened.empty());
}

TEST(Norms, AreRefusedWhenTheyDoNotFitTheViews) {
  const Model whole = Must(LoadModel(DemoModel()));
  ASSERT_TRUE(whole.appearance->norms.has_value());
  const std::vector<void (*)(Norms&)> damages = {
      [](Norms& norms) { norms.whitening.pop_back(); },
      [](Norms& norms) { norms.view_traits += norms.view_traits; },
      [](Norms& norms) { norms.level = 0; },
      [](Norms& norms) { norms.fixtures = {{.patch = -1, .level = 1}}; }};
  for (const auto damage : damages) {
    Appearance appearance = *whole.appearance;
    damage(*appearance.norms);
    Model model = whole;
    model.appearance = std::make_shared<Appearance>(appearance);
    EXPECT_TRUE(Fails(DecodeModel(EncodeModel(model)), "look is damaged"));
  }
}

TEST(OtherCapture, ChangesEachPictureALittle) {
  std::vector<Image> frames = ReadFrames(DemoClip("clean"), 4);
  std::vector<const Image*> pictures;
  pictures.reserve(frames.size());
  for (Image& frame : frames) pictures.push_back(&(frame = Shrink(frame.View(), {128, 96}, 3)));
  for (int number = 0; number < OtherCaptureCount(); ++number) {
    const std::vector<Image> changed = Must(OtherCapture(number, pictures));
    ASSERT_EQ(changed.size(), frames.size());
    ASSERT_EQ(changed[3].pixels.size(), frames[3].pixels.size());
    double change = 0;
    for (size_t i = 0; i < frames[3].pixels.size(); ++i)
      change += std::abs(changed[3].pixels[i] - frames[3].pixels[i]);
    EXPECT_GT(change, 0) << number;
    EXPECT_LT(change / static_cast<double>(frames[3].pixels.size()), 25) << number;
  }
}

}  // namespace
}  // namespace glitchwatch
