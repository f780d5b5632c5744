#include "capture/script/script.h"

#include "capture/replay/replay_player.h"
#include "gtest/gtest.h"
#include "tests/support/expect.h"

namespace glitchwatch {
namespace {

TEST(Script, ReadsLinesAsPeopleTypeThem) {
  const Script script = Must(Script::Parse(
      "\xEF\xBB\xBFglitchwatch-script 1\r\n# Past the menu\r\n  Wait 1,5 seconds\r\n\r\n"
      "PRESS Enter 2 times # twice\r\nhold Shift+W for 2s\r\ntype \"a # b\"\r\n"
      "click at 10, 20\r\nshot main  menu\r\nexplore\r\n",
      "."));
  ASSERT_EQ(script.lines.size(), 7);
  EXPECT_EQ(script.lines[0].seconds, 1.5);
  EXPECT_EQ(
      std::tuple(script.lines[1].keys[0]->name, script.lines[1].times, script.lines[1].number),
      std::tuple("return", 2, 5));
  EXPECT_EQ(script.lines[2].keys, (std::vector{KeyNamed("shift"), KeyNamed("w")}));
  EXPECT_EQ(script.lines[3].text, "a # b");
  EXPECT_EQ(script.lines[4].point, (WindowPoint{10, 20}));
  EXPECT_EQ(script.lines[5].text, "main  menu");
  EXPECT_NE(script.exploring(), nullptr);
}

TEST(Script, NamesEachMistake) {
  for (const auto& [text, cause] :
       {std::pair("wait 1\npres a", "line 2: unknown word 'pres'; the nearest is 'press'"),
        {"press retrun", "unknown key 'retrun'; the nearest is 'return'"},
        {"press a b", "'b' is a word too many"},
        {"press 1 2", "needs 'times'"},
        {"hold a", "needs a number of seconds"},
        {"wait -1", "needs a number of seconds"},
        {"wait 1,000", "needs a number of seconds"},
        {"wait for missing.png", "missing.png"},
        {"type \"open", "a quote is not closed"},
        {"explore\nwait 1", "line 2: comes after 'explore'"},
        {"# nothing", "has no line"},
        {"glitchwatch-script 2\nwait 1", "needs a newer glitchwatch"}})
    EXPECT_TRUE(Fails(Script::Parse(text, ".").status(), cause));
}

TEST(ReplayPlayer, WaitsForAnAwaitedViewThatComesLate) {
  const Image loading = Image::Black({32, 24}, 3);
  Image menu = loading;
  std::ranges::fill(menu.pixels, 200);
  Replay replay = {.frames = 3, .thumbnails = {{1, MakeThumbnail(menu.View())}}, .awaited = {1}};
  replay.inputs[2] = {{kGwKey, {40, 1}}};
  replay.shots[2] = "main menu";
  ReplayPlayer player(Must(Replay::Parse(replay.Text())));
  for (int i = 0; i < 20; ++i) EXPECT_EQ(player.Follow(loading).inputs.count, 0);
  EXPECT_EQ(player.ShotDue(), nullptr);
  EXPECT_EQ(player.Follow(menu).inputs.count, 1);
  EXPECT_EQ(*player.ShotDue(), "main menu");
}

}  // namespace
}  // namespace glitchwatch
