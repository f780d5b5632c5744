#include "base/random.h"
#include "capture/explore/endings.h"
#include "capture/explore/motion.h"
#include "capture/explore/shorten.h"
#include "capture/explore/steering.h"
#include "gtest/gtest.h"
#include "media/mat.h"
#include "opencv2/imgproc.hpp"
#include "tests/support/expect.h"

namespace glitchwatch {
namespace {

TEST(MeasureMotion, TellsWalkingFromSliding) {
  Random random(1);
  Image coarse = Image::Black({40, 30}, 3);
  for (uint8_t& level : coarse.pixels) level = random.Int(0, 255);
  cv::Mat world;
  cv::resize(AsMat(coarse), world, {kMotionSize.width, kMotionSize.height}, 0, 0, cv::INTER_CUBIC);
  const auto after = [&world](double scale, double right) {
    cv::Mat1d move = cv::getRotationMatrix2D({80, 60}, 0, scale);
    move(0, 2) -= right;
    cv::Mat moved;
    cv::warpAffine(world, moved, move, world.size(), cv::INTER_LINEAR, cv::BORDER_REFLECT);
    return MeasureMotion(ToImage(world), ToImage(moved));
  };
  EXPECT_EQ(after(1.03, 0).advance, 1);
  EXPECT_EQ(after(0.97, 0).advance, -1);
  EXPECT_EQ(after(1, 4).advance, 0);
  EXPECT_NEAR(after(1, 4).right, 4.0 / kMotionSize.width, 0.002);
  EXPECT_FALSE(after(1, 0).of_camera);
}

TEST(Steering, GivesNoCreditToAKeyThatIsHeldBesideOneThatWorks) {
  Random random(2);
  Steering steering(3);
  for (int leg = 0; leg < 60; ++leg) {
    const Step step = {.main = random.Int(0, 2), .second = random.Int(kNoControl, 0)};
    const bool walks = step.main == 0 || step.second == 0;
    for (int i = 0; i < 4; ++i) steering.Learn(step, {.right = walks ? 0.05F : 0});
  }
  EXPECT_TRUE(steering.PushOf(0).IsSure());
  EXPECT_GT(steering.PushOf(0).way[0], 0.7);
  EXPECT_FALSE(steering.PushOf(1).IsSure() || steering.PushOf(2).IsSure());
}

TEST(Endings, KeepsReturnForAMenusOtherLinesAndNeverRepeatsEscape) {
  const std::vector<Control> controls = Must(ParseControls("return,escape"));
  Endings endings(controls);
  for (const int control : {0, 1}) {
    endings.Add({.main = control}, /*scene=*/0, /*place=*/1);
    endings.EndRun(/*game_ended=*/true);
  }
  EXPECT_FALSE(endings.Allows({.control = 0, .scene = 0, .place = 1}));
  EXPECT_TRUE(endings.Allows({.control = 0, .scene = 0, .place = 2}));
  EXPECT_FALSE(endings.Allows({.control = 1, .scene = 0, .place = 2}));
  EXPECT_FALSE(endings.Allows({.control = 1, .scene = 5, .place = 9}));
}

TEST(Shorten, KeepsOnlyTheStepsThatTheBugNeeds) {
  Trail trail;
  for (int i = 0; i < 40; ++i) {
    trail.steps.push_back({.main = i == 7 ? 1 : (i == 39 ? 2 : 0)});
    trail.places.push_back(i);
    trail.idle.push_back(false);
  }
  const StepTrial needs_one_then_two = [](std::span<const Step> some) -> std::optional<size_t> {
    const auto two =
        std::ranges::find(std::ranges::find(some, 1, &Step::main), some.end(), 2, &Step::main);
    return two == some.end() ? std::nullopt : std::optional<size_t>(two - some.begin() + 1);
  };
  const auto shortest = [&](size_t budget) {
    return Shorten(trail, 40, budget, needs_one_then_two).value_or(std::vector<Step>()).size();
  };
  EXPECT_EQ(shortest(1000), 2);
  EXPECT_EQ(shortest(0), 40);
  trail.steps[7].main = 0;
  EXPECT_EQ(shortest(1000), 0);
}

}  // namespace
}  // namespace glitchwatch
