#include "training/footage/hard_cases.h"

#include <array>

#include "gtest/gtest.h"

namespace glitchwatch {
namespace {

int TimesDrawn(const HardCases& cases, int64_t moment) {
  Random random(1);
  int times = 0;
  for (int i = 0; i < 1000; ++i) times += cases.Draw(random) == moment ? 1 : 0;
  return times;
}

TEST(HardCases, FavoursWhatAlarmsButNotForEver) {
  HardCases cases(10);
  EXPECT_NEAR(TimesDrawn(cases, 3), 100, 40);
  cases.Note(std::to_array<FalseAlarm>({{3, 0.9F}, {7, 0.1F}}));
  EXPECT_GT(TimesDrawn(cases, 3), 950);
  for (int i = 0; i < 40; ++i) cases.Note(std::to_array<FalseAlarm>({{3, 0.9F}}));
  EXPECT_LT(TimesDrawn(cases, 3), 50);
}

TEST(HardCases, GoOnFromACheckpoint) {
  HardCases cases(10);
  cases.Note(std::to_array<FalseAlarm>({{3, 0.9F}, {3, 0.8F}, {7, 0.5F}}));
  HardCases resumed(10);
  resumed.Import(cases.Export());
  for (HardCases* one : {&cases, &resumed}) one->Note(std::to_array<FalseAlarm>({{3, 0.7F}}));
  EXPECT_EQ(TimesDrawn(resumed, 3), TimesDrawn(cases, 3));
  EXPECT_GT(TimesDrawn(resumed, 7), 300);
}

}  // namespace
}  // namespace glitchwatch
