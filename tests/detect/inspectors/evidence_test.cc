#include <algorithm>

#include "detect/inspectors/evidence/fade.h"
#include "detect/inspectors/evidence/lasting_evidence.h"
#include "detect/inspectors/inspector_set.h"
#include "tests/support/frames.h"
#include "training/colour/steady_levels.h"

namespace glitchwatch {
namespace {

constexpr SteadyLevels kTestLevels = {.fault = {2, 1},
                                      .novelty = {0.5F, 0.4F},
                                      .chance = {0.5F, 0.25F},
                                      .place = 0.2F,
                                      .familiar = 0.1F};

class ModelInspectors : public testing::Test {
 protected:
  // Adds so many seconds of frames that score like this.
  void Play(double seconds, double regularity, AppearanceScore appearance = {}) {
    appearance.levels = kTestLevels;
    appearance.fault_heat = appearance.novelty_heat = {{2, 2}, {0, 255, 0, 0}};
    for (int i = 0; i < seconds * 30; ++i, ++frame_) {
      if (shown_ == Shown::kMoving) picture_ = RandomImage({32, 24}, 1, random_);
      inspectors_.Add(
          {.frame = frame_,
           .time = frame_ / 30.0,
           .regularity = regularity,
           .frame_seconds = 1 / 30.0,
           .heat_map = appearance.fault_heat,
           .appearance = std::make_shared<AppearanceScore>(appearance)},
          {std::make_shared<Image>(shown_ == Shown::kBlack ? Image::Black({32, 24}, 1) : picture_)},
          results_.Collector());
    }
  }

  std::vector<std::string> End() {
    inspectors_.Cut(results_.Collector());
    std::vector<std::string> names(results_.closed.size());
    std::ranges::transform(results_.closed, names.begin(), &Event::inspector);
    return names;
  }

  using Names = std::vector<std::string>;
  Random random_{3};
  enum class Shown : uint8_t { kMoving, kStill, kBlack } shown_ = Shown::kMoving;
  Image picture_;
  int frame_ = 0;
  Results results_;
  const Config config_ = Config::Default();
  const Allowances allowances_ = {.longest_seconds = {{"blank", 1}}};
  InspectorSet inspectors_{config_, allowances_, {.open = 0.2, .release = 0.5}};
};

TEST_F(ModelInspectors, AFaintFaultIsOneEventIfItLastsAndNoneIfItDoesNot) {
  Play(1, 0.9, {.small_fault = 3});
  Play(8, 0.9);
  EXPECT_TRUE(results_.opened.empty());
  Play(5, 0.9, {.small_fault = 3});
  Play(0.1, 0.1, {.small_fault = 3});
  Play(5, 0.9, {.small_fault = 3});
  ASSERT_EQ(End(), Names{"regularity"});
  EXPECT_EQ(results_.closed[0].worst_frame, 14 * 30);
  EXPECT_EQ(results_.closed[0].region, (Region{0.5, 0, 1, 0.5}));
}

TEST_F(ModelInspectors, AFrameThatOnlyHoldsAnEventOpenLeavesItsWords) {
  Play(10, 0.9, {.small_fault = 3});
  Play(0.1, 0.8);
  ASSERT_EQ(End(), Names{"regularity"});
  EXPECT_EQ(results_.closed[0].look, "flat patch");
}

TEST_F(ModelInspectors, AShallowDipIsAnEventFromItsStartIfItGoesOn) {
  Play(1, 0.9);
  Play(0.2, 0.4);
  Play(3.8, 0.9);
  EXPECT_TRUE(results_.opened.empty());
  const int start = frame_;
  Play(1, 0.4);
  ASSERT_EQ(End(), Names{"regularity"});
  EXPECT_EQ(results_.closed[0].first_frame, start);
}

TEST_F(ModelInspectors, AFainterFaultTakesLongerToBeAnEvent) {
  Play(2, 0.9, {.fault_chance = 1});
  Play(60, 0.9, {.fault_chance = 0.05F});
  Play(10, 0.9, {.fault_chance = 0.35F});
  EXPECT_TRUE(results_.opened.empty());
  Play(30, 0.9, {.fault_chance = 0.35F});
  EXPECT_EQ(End(), Names{"regularity"});
}

TEST_F(ModelInspectors, FaintEvidenceDoesNotDrawOutAPassingBug) {
  for (int i = 0; i < 40; ++i) {
    Play(0.1, 0.9, {.fault_chance = 0.3F});
    Play(0.4, 0.9, {.fault_chance = 0.12F});
  }
  Play(0.5, 0.1, {.fault_chance = 1});
  const int last = frame_ - 1;
  for (int i = 0; i < 10; ++i) {
    Play(0.4, 0.9, {.fault_chance = 0.12F});
    Play(0.1, 0.9, {.fault_chance = 0.3F});
  }
  ASSERT_EQ(End(), Names{"regularity"});
  EXPECT_EQ(results_.closed[0].last_frame, last);
}

TEST_F(ModelInspectors, FaintEvidenceGivesNeitherTheStartNorThePictureOfABugThatHidesThePlace) {
  Play(1, 0.9);
  Play(1, 0.9, {.small_fault = 3});
  const int start = frame_;
  Play(1, 0.1, {.place_distance = 0.5F});
  Play(1, 0.9, {.small_fault = 3});
  ASSERT_EQ(End(), Names{"regularity"});
  EXPECT_EQ(results_.closed[0].first_frame, start);
  EXPECT_EQ(results_.closed[0].worst_frame, start);
}

TEST_F(ModelInspectors, ACutToAStillScreenIsABugAtOnceOnlyIfItsFaultIsPlain) {
  for (const float fault : {1.F, 9.F}) {
    EXPECT_TRUE(results_.opened.empty());
    shown_ = Shown::kMoving;
    Play(1, 0.9);
    shown_ = Shown::kStill;
    Play(0.4, 0.1, {.small_fault = fault, .novelty = 0.3F});
  }
  EXPECT_EQ(End(), Names{"regularity"});
}

TEST_F(ModelInspectors, AStillPictureIsABugOnlyIfItIsUnfamiliar) {
  Play(1, 0.9);
  shown_ = Shown::kStill;
  Play(0.7, 0.1, {.novelty = 0.05F});
  EXPECT_TRUE(results_.opened.empty());
  Play(0.1, 0.1, {.novelty = 0.3F});
  EXPECT_EQ(End(), Names{"regularity"});
}

TEST_F(ModelInspectors, ABlackFrameIsABugIfTheSamePictureComesBack) {
  const auto blink = [&] {
    shown_ = Shown::kBlack;
    Play(0.03, 0.9);
    shown_ = Shown::kStill;
  };
  Play(1, 0.9);
  blink();
  for (uint8_t& level : picture_.pixels) level /= 2;
  Play(0.8, 0.9);
  shown_ = Shown::kMoving;
  Play(1, 0.9);
  EXPECT_TRUE(results_.opened.empty());
  const int black = frame_;
  blink();
  Play(0.1, 0.9);
  ASSERT_EQ(End(), Names{"regularity"});
  EXPECT_EQ(results_.closed[0].worst_frame, black);
  EXPECT_EQ(results_.closed[0].last_frame, black);
  EXPECT_EQ(results_.closed[0].look, "blank picture");
}

TEST_F(ModelInspectors, ALandmarkIsMissedOnlyWhereItIsExpected) {
  const Landmark hud = {.usual_place = {0, 0.5, 0.5, 1}, .allowed_seconds = 3};
  Play(10, 0.9, {.sightings = {{&hud, false, false}}});
  EXPECT_TRUE(results_.opened.empty());
  Play(4, 0.9, {.sightings = {{&hud, false, true}}});
  ASSERT_EQ(End(), Names{"regularity"});
  EXPECT_EQ(results_.closed[0].region, hud.usual_place);
}

TEST_F(ModelInspectors, AnUnknownPlaceIsNoBugIfItLasts) {
  Play(1, 0.9);
  Play(10, 0.1, {.place_distance = 0.5F});
  Play(10, 0.9);
  EXPECT_EQ(End(), Names{"model_fit"});
}

TEST_F(ModelInspectors, AnUnknownPlaceIsABugIfOnePlainFaultExplainsIt) {
  AppearanceScore score = {.small_fault = 9, .place_distance = 0.5F};
  score.flaws[static_cast<size_t>(Flaw::kChecks)] = score.flaws[static_cast<size_t>(Flaw::kTint)] =
      0.4F;
  Play(10, 0.1, score);
  EXPECT_EQ(End(), Names{"model_fit"});
  score.flaws = {};
  score.flaws[static_cast<size_t>(Flaw::kChecks)] = 0.8F;
  Play(10, 0.1, score);
  EXPECT_EQ(End(), (Names{"model_fit", "regularity"}));
}

TEST_F(ModelInspectors, AnUnknownPlaceIsABugIfItPasses) {
  Play(1, 0.9);
  Play(1, 0.1, {.place_distance = 0.5F});
  Play(3, 0.9);
  ASSERT_EQ(End(), Names{"regularity"});
  EXPECT_EQ(results_.closed[0].first_frame, 30);
}

TEST_F(ModelInspectors, AStreamThatEndsInAnUnknownPlaceDoesNotPass) {
  Play(2, 0.1, {.place_distance = 0.5F});
  EXPECT_EQ(End().size(), 1);
}

TEST(SteadyLevels, CleanPlayDoesNotSetOffItsOwnLevels) {
  for (int seed = 0; seed < 20; ++seed) {
    Random random(seed);
    std::vector<CleanMoment> moments;
    while (moments.size() < 1000) {
      const AppearanceScore score = {.small_fault = random.Signed(6),
                                     .fault_chance = random.Uniform(0, 1),
                                     .wide_novelty = random.Uniform(0, 0.6F)};
      moments.insert(moments.end(), random.Int(1, 30), {score, 0.2});
    }
    Appearance appearance;
    FitSteadyLevels(moments, appearance);
    EXPECT_LT(appearance.levels.fault[1], 9);
    LastingEvidence evidence = {};
    for (CleanMoment& moment : moments) {
      moment.score.levels = appearance.levels;
      ASSERT_EQ(evidence.Add(moment.score, {}, moment.seconds, false).severity, 0);
    }
  }
}

TEST(Fade, IsGradualAndShort) {
  const auto in_fade = [](const std::vector<int>& levels) {
    Fade fade = {};
    bool last = false;
    for (size_t i = 0; i < levels.size(); ++i)
      last = fade.Add({{8, 8}, 1, std::vector<uint8_t>(64, levels[i])}, i == 0, 1 / 30.0);
    return last;
  };
  std::vector<int> levels = {200, 200, 160, 120, 80, 40, 0, 0};
  EXPECT_TRUE(in_fade(levels));
  EXPECT_TRUE(in_fade({0, 40, 80}));
  EXPECT_FALSE(in_fade({200, 200, 0}));
  EXPECT_FALSE(in_fade({200, 199, 198, 197, 196, 0}));
  // A turn to a dark corner, which then flickers.
  EXPECT_FALSE(in_fade({200, 160, 120, 80, 84, 79, 83, 78, 84, 79, 83, 78, 84, 79, 83, 78, 84, 0}));
  levels.resize(200, 0);
  EXPECT_FALSE(in_fade(levels));
}

}  // namespace
}  // namespace glitchwatch
