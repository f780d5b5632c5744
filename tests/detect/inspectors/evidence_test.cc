#include <algorithm>

#include "detect/inspectors/fade.h"
#include "detect/inspectors/inspector_set.h"
#include "tests/support/frames.h"
#include "training/evidence_calibration.h"

namespace glitchwatch {
namespace {

constexpr Size kTestPatches = {8, 6};
constexpr float kCleanOdds = -4;

// One frame is an event above log-odds of 4, a moment above 1, seconds above -1, and judder
// above 6.
Calibration TestScales() {
  return {.scales = {{"judder", {0, 0.5}},
                     {"frame", {kCleanOdds, 2 / 8.0}},
                     {"moment", {kCleanOdds, 2 / 5.0}},
                     {"lasting", {kCleanOdds, 2 / 3.0}},
                     {"in_one_place", {kCleanOdds, 2 / 2.0}},
                     {"torn", {0, 2 / 6.0}}}};
}

struct Seen {
  float odds = kCleanOdds;  // Of two patches side by side,
  int patch = 0;            // from this one on. Below 0, they are elsewhere in each frame.
  float unknown = 0;
  float judder = 0;
};

class ModelInspectors : public testing::Test {
 protected:
  // Adds so many seconds of frames with such evidence.
  void Play(double seconds, Seen seen = {}) {
    for (int i = 0; i < seconds * 30; ++i, ++frame_) {
      if (shown_ == Shown::kMoving) picture_ = RandomImage({32, 24}, 1, random_);
      Evidence evidence = {kTestPatches, std::vector(kTestPatches.Area(), kCleanOdds),
                           seen.unknown};
      std::fill_n(&evidence.log_odds[seen.patch < 0 ? 2 * random_.Int(0, 23) : seen.patch], 2,
                  seen.odds);
      Score score = {.frame = frame_,
                     .time = frame_ / 30.0,
                     .frame_seconds = 1 / 30.0,
                     .signals = {.judder = seen.judder},
                     .heat_map = HeatOf(evidence.log_odds, kTestPatches),
                     .evidence = std::make_shared<Evidence>(evidence)};
      score.regularity = Regularity(StrangenessOfEvidence(TestScales(), score));
      inspectors_->Add(
          std::move(score),
          {std::make_shared<Image>(shown_ == Shown::kBlack ? Image::Black({32, 24}, 1) : picture_)},
          results_.Collector());
    }
  }

  std::unique_ptr<InspectorSet> Start(const WatchState& from) const {
    const Thresholds thresholds = {.open = Regularity(2), .release = Regularity(1.3)};
    return std::make_unique<InspectorSet>(config_, allowances_, thresholds, from,
                                          Accumulator(TestScales(), thresholds));
  }

  std::vector<std::string> End() {
    inspectors_->Cut(results_.Collector());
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
  std::unique_ptr<InspectorSet> inspectors_ = Start({});
};

TEST_F(ModelInspectors, TheFainterAFaultTheLongerItMustLast) {
  size_t events = 0;
  for (const auto [odds, too_short, long_enough] :
       {std::array{5.F, 0.F, 0.03F}, {3, 0.2F, 0.8F}, {0, 2, 6}}) {
    Play(too_short, {odds, -1});
    Play(15);
    EXPECT_EQ(results_.closed.size(), events) << odds;
    Play(long_enough, {odds, -1});
    Play(15);
    EXPECT_EQ(results_.closed.size(), ++events) << odds;
  }
}

TEST_F(ModelInspectors, TheFaintestFaultIsAnEventOnlyIfItStaysInOnePlace) {
  Play(30, {-1.4F, -1});
  EXPECT_TRUE(results_.opened.empty());
  Play(10, {-1.4F, 6});
  ASSERT_EQ(End(), Names{"regularity"});
  EXPECT_EQ(results_.closed[0].region, (Region{0.75, 0, 1, 1.0 / 6}));
}

TEST_F(ModelInspectors, WeakSignsInThePictureAndInItsMotionAddUp) {
  for (const Seen seen : {Seen{.odds = -0.5F, .patch = -1}, Seen{.judder = 5}}) {
    Play(2, seen);
    Play(10);
  }
  EXPECT_TRUE(results_.opened.empty());
  Play(1, {.odds = -0.5F, .patch = -1, .judder = 5});
  EXPECT_EQ(End(), Names{"regularity"});
}

TEST_F(ModelInspectors, ATearNeedsNoFaultyPatch) {
  Play(1);
  Play(0.5, {.judder = 7});
  Play(3);
  ASSERT_EQ(End(), Names{"regularity"});
  EXPECT_EQ(results_.closed[0].look, "torn picture");
}

TEST_F(ModelInspectors, WhatWasGatheredInAFadeRaisesNothingAfterIt) {
  Play(1);
  shown_ = Shown::kStill;
  const Image bright = picture_;
  for (int step = -30; step <= 30; ++step) {
    std::ranges::transform(bright.pixels, picture_.pixels.begin(),
                           [&](int level) { return level * std::abs(step) / 30; });
    Play(step == 0 ? 1.5 : 0.03, {.odds = std::abs(step) < 20 ? 20 : kCleanOdds});
  }
  shown_ = Shown::kMoving;
  Play(3);
  EXPECT_EQ(End(), Names{});
}

TEST_F(ModelInspectors, AFaultThatComesBackIntoViewIsOneEvent) {
  Play(8, {3, -1});
  for (int i = 0; i < 5; ++i) {
    Play(1.2);
    Play(3, {3, -1});
  }
  EXPECT_EQ(End(), Names{"regularity"});
}

TEST_F(ModelInspectors, AGlaringBugsEventEndsWhenItDoes) {
  Play(1);
  Play(1.9, {25});
  const int last = frame_ - 1;
  Play(10);
  ASSERT_EQ(End(), Names{"regularity"});
  EXPECT_EQ(results_.closed[0].first_frame, 30);
  EXPECT_NEAR(results_.closed[0].last_frame, last + 5, 5);
}

TEST_F(ModelInspectors, EvidenceMovesWithTheStreamButNotAcrossACut) {
  for (const bool cut : {true, false}) {
    EXPECT_TRUE(End().empty());
    Play(3, {-1.4F});
    if (cut) End();
    inspectors_ = Start(inspectors_->State());
    Play(3, {-1.4F});
  }
  EXPECT_EQ(End(), Names{"regularity"});
}

TEST_F(ModelInspectors, ABlackFrameIsABugIfTheSamePictureComesBack) {
  const auto blink = [&] {
    shown_ = Shown::kBlack;
    Play(0.03);
    shown_ = Shown::kStill;
  };
  Play(1);
  blink();
  for (uint8_t& level : picture_.pixels) level /= 2;
  Play(0.8);
  shown_ = Shown::kMoving;
  Play(1);
  EXPECT_TRUE(results_.opened.empty());
  const int black = frame_;
  blink();
  Play(0.1);
  ASSERT_EQ(End(), Names{"regularity"});
  EXPECT_EQ(results_.closed[0].worst_frame, black);
  EXPECT_EQ(results_.closed[0].last_frame, black);
  EXPECT_EQ(results_.closed[0].look, "blank picture");
}

TEST_F(ModelInspectors, AnUnknownPlaceIsNoBugIfItLasts) {
  Play(1);
  Play(10, {.odds = 9, .unknown = 0.9F});
  Play(10);
  EXPECT_EQ(End(), Names{"model_fit"});
}

TEST_F(ModelInspectors, APlainFaultInAnUnknownPlaceIsStillABug) {
  Play(10, {.odds = 5, .unknown = 0.9F});
  Play(2, {.odds = 20, .patch = 6});
  Play(5, {.unknown = 0.9F});
  ASSERT_EQ(End(), (Names{"regularity", "model_fit"}));
  EXPECT_EQ(results_.closed[0].region.left, 0.75);
}

TEST_F(ModelInspectors, AnUnknownPlaceIsABugIfItPasses) {
  Play(1);
  Play(1, {.odds = 9, .unknown = 0.9F});
  Play(3);
  ASSERT_EQ(End(), Names{"regularity"});
  EXPECT_EQ(results_.closed[0].first_frame, 30);
}

TEST_F(ModelInspectors, WhatIsFoundInAPlaceThatMayBeUnknownNeverPasses) {
  Random random(5);
  for (int trial = 0; trial < 30; ++trial) {
    results_.closed.clear();
    const float unknown = random.Uniform(0, 1);
    Play(random.Uniform(5, 12), {.odds = random.Uniform(0.5F, 9), .unknown = unknown});
    Play(random.Uniform(0, 3), {.unknown = unknown});
    EXPECT_FALSE(End().empty()) << unknown;
  }
}

TEST(CalibrateEvidence, GivesAboutTheRateThatIsAskedForOnFurtherPlay) {
  // The networks take the first minutes, which they were trained on, for cleaner than they are.
  const auto play = [](int minutes, int learned_minutes, uint64_t seed) {
    Random random(seed);
    std::vector<JudgedFrame> frames;
    while (std::ssize(frames) < minutes * 300L) {
      const bool learned = std::ssize(frames) < learned_minutes * 300L;
      Evidence evidence = {{2, 2}, std::vector(4, kCleanOdds - (learned ? 2.F : 0.F))};
      evidence.log_odds[random.Int(0, 3)] -= std::log(1 - random.Uniform(0, 1));
      frames.insert(
          frames.end(), random.Int(1, 5),
          {.score = {.evidence = std::make_shared<Evidence>(evidence)}, .learned = learned});
    }
    return frames;
  };
  const Calibration calibration = CalibrateEvidence(play(40, 32, 1), 0.2, {});
  const Thresholds thresholds = *ChooseThresholds(calibration, 60);
  Accumulator accumulator(calibration, thresholds);
  int events = 0;
  double time = 0;
  double last = -HUGE_VAL;
  for (const JudgedFrame& frame : play(60, 0, 2)) {
    time += 0.2;
    if (Regularity(accumulator.Add({.time = time, .evidence = frame.score.evidence})->Highest()) >=
        thresholds.open)
      continue;
    events += time - std::exchange(last, time) > kQuietSeconds ? 1 : 0;
  }
  EXPECT_GT(events, 30);
  EXPECT_LT(events, 120);
}

TEST(Fade, IsGradualAndShort) {
  const auto in_fade = [](const std::vector<int>& levels) {
    Fade fade = {};
    for (int i = 0; i < std::ssize(levels); ++i)
      fade.Add({{8, 8}, 1, std::vector<uint8_t>(64, levels[i])}, nullptr, i / 30.0);
    return fade.HidesThePicture();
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
