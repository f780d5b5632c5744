#include <algorithm>
#include <csignal>
#include <set>

#include "absl/strings/numbers.h"
#include "absl/strings/str_split.h"
#include "nlohmann/json.hpp"
#include "tests/support/expect.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"

namespace glitchwatch {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

// One column of a CSV file with no quoted fields.
std::vector<double> Column(const fs::path& file, size_t column) {
  std::vector<double> values;
  for (const std::string_view line : absl::StrSplit(Contents(file), '\n', absl::SkipEmpty())) {
    const std::vector<std::string> fields = absl::StrSplit(line, ',');
    if (double value = 0; absl::SimpleAtod(fields.at(column), &value)) values.push_back(value);
  }
  return values;
}

Json Events(const fs::path& folder) {
  return Json::parse(Contents(folder / "events.json"))["events"];
}

testing::AssertionResult IsOneError(const Outcome& outcome, std::string_view message) {
  if (outcome.status != 2 || std::ranges::count(outcome.error, '\n') != 1) {
    return testing::AssertionFailure() << "status " << outcome.status << " with: " << outcome.error;
  }
  return Contains(outcome.error, message);
}

class CliTest : public testing::Test {
 protected:
  Outcome Run(std::vector<std::string> arguments) const {
    return Glitchwatch(std::move(arguments), folder_.path());
  }

  const TempFolder folder_;
};

TEST_F(CliTest, TrainsServesAndScans) {
  TrainOnALoop(folder_.path());
  Process server({ProgramPath("glitchwatch"), "serve", "-m", "game.gwm", "--listen", "127.0.0.1:0",
                  "--precision", "fp32"},
                 folder_.path());
  const std::string address = server.AwaitLine("Listening on ");
  EXPECT_EQ(Run({"scan", "clean.mp4", "--server", address, "-o", "clean"}).status, 0);
  EXPECT_EQ(Run({"scan", "buggy.mp4", "--server", address, "-o", "remote"}).status, 1);
  EXPECT_EQ(
      Run({"scan", "buggy.mp4", "-m", "game.gwm", "-o", "local", "--precision", "fp32"}).status, 1);
  server.Signal(SIGTERM);
  EXPECT_EQ(server.Wait().status, 0);

  const Json events = Events(folder_ / "remote");
  ASSERT_EQ(events.size(), 2) << events;
  EXPECT_EQ(events[0]["first_frame"], 100);
  EXPECT_EQ(events[1]["first_frame"], 200);
  const std::vector<double> local = Column(folder_ / "local/scores.csv", 3);
  const std::vector<double> remote = Column(folder_ / "remote/scores.csv", 3);
  ASSERT_EQ(local.size(), 300);
  ASSERT_EQ(remote.size(), 300);
  for (size_t i = 0; i < local.size(); ++i) ASSERT_NEAR(remote[i], local[i], 1e-4) << i;

  EXPECT_TRUE(IsOneError(Run({"scan", "buggy.mp4", "--server", address, "-o", "none"}),
                         "no server answers at " + address));
  EXPECT_FALSE(fs::exists(folder_ / "none"));
}

TEST_F(CliTest, TheDemoFindsItsLabelledBugsAndNothingElse) {
  const Outcome demo =
      Process({SourcePath("examples/demo/demo.sh"), ProgramPath("glitchwatch"), folder_.path()})
          .Wait();
  ASSERT_EQ(demo.status, 0) << demo.error;
  EXPECT_TRUE(Contains(demo.out, (folder_ / "report.html").string()));
  std::set<std::string> flagged;
  for (const Json& event : Events(folder_.path())) {
    const std::string name = fs::path(event["input"].get<std::string>()).stem();
    flagged.insert(name);
    const std::vector<double> changed = Column(DemoClip(name).replace_extension("csv"), 2);
    ASSERT_EQ(changed.size(), 300) << name;
    EXPECT_GT(changed[event["first_frame"]], 0) << event;
  }
  EXPECT_EQ(flagged,
            (std::set<std::string>{"black_frame", "hole_in_the_world", "missing_texture"}));
}

TEST_F(CliTest, TheExampleClientStreamsWithoutLibTorchOrOpenCv) {
  Process server(
      {ProgramPath("glitchwatch"), "serve", "-m", ReleasedModel(), "--listen", "127.0.0.1:0"});
  const Outcome client =
      Process({"sh", "-c",
               R"("$0" -v error -i "$1" -f rawvideo -pix_fmt rgb24 - | "$2" "$3" 320 240)",
               FfmpegPath(), DemoClip("black_frame"), ProgramPath("stream_frames"),
               server.AwaitLine("Listening on ")})
          .Wait();
  const std::vector<double> bug = Column(DemoClip("black_frame").replace_extension("csv"), 1);
  EXPECT_TRUE(Contains(
      client.out, absl::StrCat("bug in frames ", std::ranges::find(bug, 1) - bug.begin(), " to")));
  const std::string libraries = Process({"ldd", ProgramPath("stream_frames")}).Wait().out;
  EXPECT_TRUE(Contains(libraries, "libgrpc"));
  EXPECT_FALSE(Contains(libraries, "torch") || Contains(libraries, "opencv"));
}

TEST_F(CliTest, CtrlCSavesTrainingAndARerunGoesOn) {
  const std::vector<std::string> train = {"train",  DemoClip("clean"), "-o",       "game.gwm",
                                          "--size", "32x32",           "--preset", "fast"};
  std::vector<std::string> endless = train;
  endless.insert(endless.begin(), ProgramPath("glitchwatch"));
  Process first(endless, folder_.path());
  EXPECT_TRUE(Contains(first.AwaitLine("Training: step"), "min left"));
  first.Signal(SIGINT);
  const Outcome stopped = first.Wait();
  EXPECT_EQ(stopped.status, 2);
  EXPECT_TRUE(Contains(stopped.error, "run the same command to go on"));
  EXPECT_EQ(Names(folder_.path()), std::vector<std::string>{"game.gwm.checkpoint"});

  std::vector<std::string> brief = train;
  brief.insert(brief.end(), {"--steps", "100"});
  EXPECT_TRUE(Contains(Run(brief).error, "Resuming from step"));
  EXPECT_EQ(Names(folder_.path()),
            (std::vector<std::string>{"game.gwm", "game.gwm.html", "game.gwm.pictures"}));
}

TEST_F(CliTest, OneUnreadableInputDoesNotStopTheOthers) {
  folder_.Write("empty.mp4", "");
  fs::copy_file(DemoClip("black_frame"), folder_ / "=1+1.mp4");
  const Outcome outcome =
      Run({"scan", "empty.mp4", "=1+1.mp4", "-m", ReleasedModel(), "-o", "out"});
  EXPECT_EQ(outcome.status, 2);
  EXPECT_TRUE(Contains(outcome.error, "error: empty.mp4: the file is empty\n"));
  EXPECT_EQ(Column(folder_ / "out/scores.csv", 1).size(), 300);
  EXPECT_EQ(Events(folder_ / "out").at(0)["input"], "./=1+1.mp4");
  EXPECT_EQ(Names(folder_ / "out"),
            (std::vector<std::string>{"diagrams", "events.json", "evidence.jsonl", "features.jsonl",
                                      "junit.xml", "report.html", "scores.csv", "summary.md"}));
}

TEST_F(CliTest, EachMistakeGetsOneClearLine) {
  const std::string clip = DemoClip("clean");
  const std::string model = ReleasedModel();
  folder_.Write("cut.gwm", Contents(model).substr(0, 100'000));
  folder_.Write("text.mp4", "not a video at all");
  const std::vector<std::pair<std::vector<std::string>, std::string>> cases = {
      {{"scan", "gone.mp4", "-m", model, "-o", "out"}, "gone.mp4: No such file"},
      {{"scan", "text.mp4", "-m", model, "-o", "out"}, "text.mp4: is not a video"},
      {{"scan", clip, "-m", "cut.gwm", "-o", "out"}, "cut.gwm: the file is cut short"},
      {{"scan", clip, "-m", model, "-o", "text.mp4"}, "text.mp4: cannot be made a folder"},
      {{"scan", clip, "-m", model, "-o", "out", "--device", "cuda:99"}, "--device cuda:99: "},
      {{"scan", clip, "-m", model, "-o", "out", "--device", "gpu"}, "--device must be"},
      {{"scan", clip, "-m", model, "-o", "out", "--false-alarms-per-hour", "nan"},
       "not a number above 0"},
      {{"scan", clip, "-m", "", "-o", "out"}, "the name is empty"},
      {{"serve", "-m", "gone.gwm"}, "gone.gwm: No such file"},
      {{"train", "text.mp4", "-o", "game.gwm"}, "text.mp4: is not a video"},
      {{"train", clip, "-o", "game.gwm", "--size", "big"}, "is not WIDTHxHEIGHT"},
      {{"train", clip, "-o", "game.gwm", "--window", "0"}, "the window must be from 1 to 32"},
      {{"scna"}, "scna"}};
  for (const auto& [arguments, message] : cases) EXPECT_TRUE(IsOneError(Run(arguments), message));
  EXPECT_EQ(Names(folder_.path()), (std::vector<std::string>{"cut.gwm", "out", "text.mp4"}));
}

}  // namespace

}  // namespace glitchwatch
