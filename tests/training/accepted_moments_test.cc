#include "training/footage/accepted_moments.h"

#include "detect/inspectors/excuses.h"
#include "tests/support/frames.h"

namespace glitchwatch {
namespace {

TEST(AcceptMoments, APauseIsOnePictureAndWhatAGameDoesEverywhereIsAHabit) {
  Random random(2);
  std::vector<RuleMoment> moments;
  const auto add = [&](double seconds) {
    moments.push_back({"frozen", "play.mp4", 0, seconds,
                       MakeThumbnail(RandomImage(kThumbnailSize, 1, random).View())});
  };
  const auto accepted = [&moments] {
    Allowances allowances;
    AcceptMoments(moments, {}, Config::Default(), {}, allowances);
    return allowances;
  };
  add(60);
  moments.insert(moments.end(), 20, RuleMoment(moments[0]));
  EXPECT_TRUE(accepted().longest_seconds.empty());
  EXPECT_EQ(accepted().excuses.size(), 1);
  for (int i = 0; i < 12; ++i) add(1 + 0.25 * i);
  EXPECT_EQ(accepted().longest_seconds.at("frozen"), 3.75);
  EXPECT_EQ(accepted().excuses.at(0).seconds, 60);
}

TEST(AcceptMoments, ManyShortStillsMakeAHabitOfOneLongerButNotOfAPause) {
  Random random(3);
  const auto still = [&](double seconds, bool brief) {
    return RuleMoment{"frozen",
                      "play.mp4",
                      0,
                      seconds,
                      MakeThumbnail(RandomImage(kThumbnailSize, 1, random).View()),
                      brief};
  };
  std::vector<RuleMoment> moments = {still(5, false)};
  for (int i = 0; i < 10; ++i) moments.push_back(still(0.5 + 0.03 * i, true));
  Allowances with_a_pause;
  AcceptMoments(moments, {}, Config::Default(), {}, with_a_pause);
  EXPECT_TRUE(with_a_pause.longest_seconds.empty());
  EXPECT_EQ(with_a_pause.excuses.size(), 1);
  moments.push_back(still(1.1, false));
  Allowances with_a_habit;
  AcceptMoments(moments, {}, Config::Default(), {}, with_a_habit);
  EXPECT_EQ(with_a_habit.longest_seconds.at("frozen"), 1.1);
}

// Every place is another picture, and all have one HUD, which is larger than the menu.
class PauseMenuTest : public testing::TestWithParam<int> {
 protected:
  PauseMenuTest() {
    for (int t = 0; t < 200; ++t) clip_.push_back(Place());
  }

  Image Place() {
    Image place = RandomImage(kTracingSize, 1, random_);
    std::copy_n(art_.pixels.begin(), 20 * kTracingSize.width, place.pixels.begin());
    return place;
  }

  // The place shows faintly through it.
  Image Paused() {
    Image picture = Place();
    for (int y = top_; y < top_ + 32; ++y) {
      for (int i = y * kTracingSize.width + left_; i < y * kTracingSize.width + left_ + 40; ++i)
        picture.pixels[i] = (4 * art_.pixels[i] + picture.pixels[i]) / 5;
    }
    return picture;
  }

  void Hold(const Image& picture, double seconds) {
    moments_.push_back({"frozen", "other.mp4", 0, seconds, MakeThumbnail(picture.View()), false,
                        MakeTracing(picture.View())});
  }

  Allowances Accepted() const {
    Allowances allowances;
    AcceptMoments(moments_, FramesOfPlay({&clip_, 1}, 0.1, moments_), config_, {}, allowances);
    return allowances;
  }

  double Excused(const Image& picture, std::string_view rule = "frozen") const {
    return ExcusedSeconds(Accepted(), *std::ranges::find(config_.rules, rule, &Config::Named::name),
                          picture, config_.masks);
  }

  Random random_{static_cast<uint64_t>(GetParam())};
  const Image art_ = RandomImage(kTracingSize, 1, random_);
  const int left_ = random_.Int(0, 88);
  const int top_ = random_.Int(24, 64);
  Config config_ = Config::Default();
  Clip clip_;
  std::vector<RuleMoment> moments_;
};

TEST_P(PauseMenuTest, TwoPausesExcuseTheMenuAnywhereAndNoFreezeWithoutIt) {
  Hold(Paused(), 4);
  EXPECT_EQ(Excused(Paused()), 0);
  Hold(Paused(), 2);
  Hold(Place(), 9);
  EXPECT_EQ(Excused(Paused()), LongerThanNormal(4));
  EXPECT_EQ(Excused(Paused(), "nearly_frozen"), LongerThanNormal(4));
  EXPECT_EQ(Excused(Paused(), "blank"), 0);
  EXPECT_EQ(Excused(Place()), 0);
}

TEST_P(PauseMenuTest, ManyPausesMakeNoHabitThatWouldHideAFreeze) {
  for (int i = 0; i < 12; ++i) Hold(Paused(), 20 + i);
  const Allowances allowances = Accepted();
  EXPECT_TRUE(allowances.longest_seconds.empty());
  ASSERT_EQ(allowances.excuses.size(), 1);
  EXPECT_EQ(allowances.excuses[0].seconds, 31);
}

TEST_P(PauseMenuTest, WhatPlayShowsOrAMaskHidesIsNoMenu) {
  Hold(Paused(), 4);
  Hold(Paused(), 2);
  config_.masks = {{0, 0.25, 1, 1}};
  EXPECT_EQ(Excused(Paused()), 0);
  config_.masks = {};
  for (int t = 0; t < 5; ++t) clip_[t] = Paused();
  EXPECT_EQ(Excused(Paused()), 0);
  // Unless those frames are of a pause.
  clip_.source = "other.mp4";
  EXPECT_GT(Excused(Paused()), 0);
}

TEST_P(PauseMenuTest, WithTooLittlePlayTheHudIsNotTakenForAMenu) {
  Hold(Place(), 4);
  Hold(Place(), 2);
  clip_.clear();
  EXPECT_EQ(Excused(Place()), 0);
}

INSTANTIATE_TEST_SUITE_P(Seeds, PauseMenuTest, testing::Range(1, 4));

}  // namespace
}  // namespace glitchwatch
