#include "capture/replay/replay_file.h"

#include "base/random.h"
#include "capture/play_test.h"
#include "gtest/gtest.h"
#include "tests/support/expect.h"

namespace glitchwatch {
namespace {

TEST(ReplayFile, AnyInputSurvivesBeingWritten) {
  Random random(5);
  Replay replay = {.rate = 60, .seed = -3, .frames = 100, .thumbnails = {{30, Thumbnail{9, 8, 7}}}};
  for (int i = 0; i < 300; ++i) {
    GwInput input = {random.Int(0, kGwInputKinds - 1)};
    for (int j = 0; j < 2 && input.kind != kGwText && input.kind != kGwQuit; ++j)
      input.values[j] = random.Int(-40000, 40000);
    for (int j = 0; j < 1 + i % 31 && input.kind == kGwText; ++j)
      input.text[j] = static_cast<char>(random.Int(1, 255));
    replay.inputs[random.Int(1, 99)].push_back(input);
  }
  const Replay read = Must(Replay::Parse(replay.Text()));
  EXPECT_EQ(std::tuple(read.rate, read.seed, read.frames, read.thumbnails),
            std::tuple(60, -3, 100, replay.thumbnails));
  for (const auto& [frame, inputs] : replay.inputs) {
    EXPECT_TRUE(std::ranges::equal(std::as_bytes(std::span(inputs)),
                                   std::as_bytes(std::span(read.inputs.at(frame)))));
  }
}

TEST(ReplayFile, ReadsAnEditedFileAndNamesMistakes) {
  const Replay replay = Must(Replay::Parse(
      "\xEF\xBB\xBFLevel 1\r\nGlitchwatch-Replay;1;;\r\n\r\n5;KEY;79;1;  # right\r\n90 End\r\n"));
  EXPECT_EQ(replay.inputs.at(5).at(0).values[0], 79);
  EXPECT_TRUE(Fails(Replay::Parse("glitchwatch-replay 1\n5 key 79 1\n"), "cut short"));
  EXPECT_TRUE(Fails(Replay::Parse("glitchwatch-replay 4\n"), "needs a newer glitchwatch"));
  EXPECT_TRUE(Fails(Replay::Parse("glitchwatch-replay 1\n5 kye 1"),
                    "line 2: unknown input 'kye'; the nearest is 'key'"));
}

TEST(TakeShard, GivesEachTestToOneShard) {
  const std::vector<PlayTest> tests = {{"a"}, {"b"}, {"c"}};
  EXPECT_EQ(Must(TakeShard(tests, "1/2")).back().name, "c");
  EXPECT_EQ(Must(TakeShard(tests, "2/2")).size(), 1);
  for (const char* shard : {"0/2", "3/2", "2", "1/0"})
    EXPECT_TRUE(Fails(TakeShard(tests, shard), "--shard"));
}

}  // namespace
}  // namespace glitchwatch
