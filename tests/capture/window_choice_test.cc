#include "capture/link/window_choice.h"

#include <random>

#include "gtest/gtest.h"

namespace glitchwatch {
namespace {

struct Chooser {
  bool Swap(uint64_t window, int64_t area) {
    return gw_choose_window(&choice, window, area, seconds += 0.002, patience);
  }
  // Until it is watched, or 0 if that takes over a thousand.
  int SwapsToTakeOver(uint64_t window, int64_t area) {
    for (int swaps = 1; swaps < 1000; ++swaps) {
      if (Swap(window, area)) return swaps;
    }
    return 0;
  }

  GwPatience patience = kGwForAMoment;
  GwWindowChoice choice = {};
  double seconds = 1;
};

TEST(WindowChoice, NoPanelTakesTheGamesPlaceHoweverManyAndFast) {
  for (int round = 0; round < 200; ++round) {
    std::mt19937 random(round);
    Chooser chooser = {static_cast<GwPatience>(round % 3)};
    const uint64_t panels = 1 + random() % 5;
    const uint64_t swaps = 1 + random() % 4;
    for (int frame = 0; frame < 50; ++frame) {
      ASSERT_TRUE(chooser.Swap(100, 1000));
      for (uint64_t i = 0; i < panels * swaps; ++i) {
        const bool taken = chooser.Swap(1 + i % panels, 10);
        // With a fixed clock, it must first have seen them drawn by turns.
        ASSERT_FALSE(taken && (chooser.patience == kGwForAMoment || frame > 1)) << round;
      }
    }
    EXPECT_TRUE(chooser.choice.had_rivals);
    // The game hangs, and a panel goes on.
    EXPECT_EQ(chooser.SwapsToTakeOver(1, 10), 0);
    gw_forget_window(&chooser.choice, 100);
    EXPECT_EQ(chooser.SwapsToTakeOver(1, 10), 1);
  }
}

TEST(WindowChoice, WindowsThatFollowEachOtherAreAllWatchedEvenWithOldIds) {
  for (const auto& [patience, swaps] : {std::pair(kGwForOneSwap, 1), std::pair(kGwForSomeSwaps, 4),
                                        std::pair(kGwForAMoment, 126)}) {
    Chooser chooser = {patience};
    ASSERT_TRUE(chooser.Swap(2, 1000));
    for (const uint64_t window : {1, 2, 1}) {
      EXPECT_NEAR(chooser.SwapsToTakeOver(window, 500), swaps, patience == kGwForAMoment ? 1 : 0);
      for (int frame = 0; frame < 60; ++frame) ASSERT_TRUE(chooser.Swap(window, 500));
    }
    EXPECT_FALSE(chooser.choice.had_rivals);
  }
}

}  // namespace
}  // namespace glitchwatch
