#include "models/scoring/calibration.h"

#include <algorithm>
#include <cmath>
#include <functional>

#include "base/random.h"
#include "tests/support/expect.h"

namespace glitchwatch {
namespace {

TEST(Regularity, KeepsItsOrderAtBothEnds) {
  double before = 1;
  for (const double strangeness : {-1e4, -50.0, -1.0, 0.0, 1.0, 1.75, 3.0, 50.0, 1e4, 1e12}) {
    const double regularity = Regularity(strangeness);
    EXPECT_LT(regularity, before) << strangeness;
    EXPECT_GT(regularity, 0);
    before = regularity;
  }
}

TEST(Thresholds, ReachRatesBeyondTheFootage) {
  // Five minutes with a peak every two seconds, exponential with a mean of 0.5. At 2 an hour the
  // true level is 0.5 ln(900).
  Random random(5);
  double mean_miss = 0;
  constexpr int kTrials = 200;
  for (int trial = 0; trial < kTrials; ++trial) {
    Calibration calibration = {.seconds = 300, .peaks = std::vector<double>(150)};
    for (double& peak : calibration.peaks) peak = -0.5 * std::log(1 - random.Uniform(0, 1));
    std::ranges::sort(calibration.peaks, std::greater());
    const Thresholds rare = Must(ChooseThresholds(calibration, 2));
    const Thresholds often = Must(ChooseThresholds(calibration, 60));
    ASSERT_TRUE(rare.extrapolated);
    ASSERT_FALSE(often.extrapolated);
    ASSERT_LT(rare.open, often.open);
    ASSERT_LE(often.open, often.release);
    mean_miss += (rare.open - Regularity(0.5 * std::log(900))) / kTrials;
  }
  EXPECT_NEAR(mean_miss, 0, 0.03);
}

TEST(Thresholds, WithAGivenTailDoNotRiseForAStrayBugInTheFootage) {
  Calibration calibration = {.scales = {{"frame", {}}}, .seconds = 360, .tail = 0.26};
  for (int i = 1; i <= 60; ++i) calibration.peaks.push_back(2 - 0.26 * std::log(i));
  const double level = AlarmLevel(calibration, 2);
  EXPECT_NEAR(level, 2 + 0.26 * std::log(5), 0.3);
  calibration.peaks[0] = 9;
  EXPECT_EQ(AlarmLevel(calibration, 2), level);
}

TEST(Thresholds, StopShortOfABlackFrameUnlessCleanPlayHasOne) {
  Calibration brief = {.seconds = 2, .peaks = {1, 0.2}};
  const double unbounded = Must(ChooseThresholds(brief, 2)).open;
  EXPECT_LT(unbounded, Regularity(3));
  brief.blank = 3;
  EXPECT_GT(Must(ChooseThresholds(brief, 2)).open, Regularity(3));
  EXPECT_LT(Must(ChooseThresholds(brief, 2)).open, Regularity(1));
  brief.blank = 1.1;
  EXPECT_EQ(Must(ChooseThresholds(brief, 2)).open, unbounded);
}

TEST(Thresholds, RefuseRatesThatMeanNothing) {
  for (const double rate : {0.0, -1.0, 1e9, std::nan("")}) {
    EXPECT_TRUE(Fails(ChooseThresholds({}, rate), "false alarms per hour must be"));
  }
}

}  // namespace

}  // namespace glitchwatch
