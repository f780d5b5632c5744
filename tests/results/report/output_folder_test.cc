#include "results/report/output_folder.h"

#include <algorithm>

#include "absl/strings/str_split.h"
#include "detect/events/event_tracker.h"
#include "media/pictures/jpeg.h"
#include "nlohmann/json.hpp"
#include "results/report/formats/quoting.h"
#include "results/report/judged/verdict.h"
#include "results/report/stored_scan.h"
#include "tests/support/expect.h"
#include "tests/support/paths.h"

namespace glitchwatch {
namespace {

using Json = nlohmann::json;

// Frame i is a plain gray of level 50 i, with a reconstruction error of 2 + i.
class OutputFolderTest : public testing::Test {
 protected:
  OutputFolderTest() { output_->SetModel({.name = "<model>", .hash = "abc"}, thresholds_); }

  void AddInput(const std::string& name, const std::vector<double>& regularities,
                const absl::Status& status = {}) {
    const std::unique_ptr<InputRecord> record = Must(InputRecord::Create(folder_.path(), {name}));
    record->SetThresholds(thresholds_);
    EventTracker tracker({});
    const ResultCallback add = [&record](const Result& result) { record->Add(result); };
    for (int i = 0; i < std::ssize(regularities); ++i) {
      record->OfferPicture({{8, 8}, 1, std::vector<uint8_t>(64, 50 * i)});
      const Score score = {.frame = i,
                           .time = i / 4.0,
                           .regularity = regularities[i],
                           .reconstruction_error = 2.0 + i,
                           .heat_map = {{1, 1}, {255}},
                           .embedding = {0.5}};
      tracker.Add(score, JudgeRegularity(score, thresholds_), nullptr, add);
      add(score);
    }
    if (status.ok()) tracker.Flush(add);
    record->End(status);
    Must(output_->Append(*record));
  }

  static int Level(const std::string& base64) { return Must(DecodeJpeg(base64)).pixels.at(0); }

  const Thresholds thresholds_ = {.open = 0.3, .release = 0.7};
  const TempFolder folder_;
  std::optional<OutputFolder> output_ = Must(OutputFolder::Create(folder_.path()));
};

TEST_F(OutputFolderTest, WritesEveryScoreWithThePapersScaling) {
  AddInput("a.mp4", {0.9, 1.25e-12, 0.99999999});
  AddInput("b, \"c\".mp4", {0.8});
  Must(output_->Commit());
  EXPECT_EQ(Contents(folder_ / "scores.csv"),
            "input,frame,time,regularity,paper_regularity,warming_up,ignored\n"
            "a.mp4,0,0.000000,0.9,1,0,0\n"
            "a.mp4,1,0.250000,1.25e-12,0.75,0,0\n"
            "a.mp4,2,0.500000,0.99999999,0.5,0,0\n"
            "\"b, \"\"c\"\".mp4\",0,0.000000,0.8,1,0,0\n");
}

TEST_F(OutputFolderTest, KeepsEachEventWithItsPictures) {
  AddInput("a.mp4", {0.9, 0.9, 0.2, 0.1, 0.5, 0.9});
  Must(output_->Commit());
  const Json events = Json::parse(Contents(folder_ / "events.json"));
  EXPECT_EQ(events["format"], 1);
  EXPECT_EQ(
      events["events"],
      Json::parse(
          R"([{"id": 1, "bug": 1, "kind": null, "severity": 0.9, "context": {}, "status": "new", "ticket": null, "also_on": null, "also_seen_by": [],
      "input": "a.mp4", "first_frame": 2, "last_frame": 4,
      "start_time": 0.5, "end_time": 1.0, "min_regularity": 0.1, "inspector": "regularity", "category": null, "confidence": null, "look": "", "causes": [], "title": "",
      "worst_frame": 3, "region": {"left": 0, "top": 0, "right": 1, "bottom": 1}}])"));
  const std::vector<std::string> lines =
      absl::StrSplit(Contents(folder_ / "evidence.jsonl"), '\n', absl::SkipEmpty());
  ASSERT_EQ(lines.size(), 2);
  EXPECT_EQ(Json::parse(lines[0])["model"]["hash"], "abc");
  const Json evidence = Json::parse(lines[1]);
  const StoredScan stored = Must(StoredScan::Load(folder_.path()));
  EXPECT_EQ(stored.events.at(0).event.embedding.size(), 1);
  EXPECT_NEAR(stored.events[0].event.curve.back(), 0.5, 1e-6);
  const std::vector<TimedJpeg> frames = Must(stored.LoadPictures(stored.events[0])).frames;
  EXPECT_EQ(frames.size(), 5);
  EXPECT_EQ(frames[3].time, 0.75);
  EXPECT_EQ(frames[3].regularity, 0.1);
  EXPECT_EQ(frames[1].regularity, 1);
  EXPECT_NEAR(Level(evidence["worst_jpeg"]), 150, 2);
  EXPECT_NEAR(Level(evidence["before_jpeg"]), 50, 2);
}

TEST_F(OutputFolderTest, ShowsAFrameFromBeforeABugThatCreptIn) {
  AddInput("a.mp4", {0.9, 0.6, 0.4, 0.1, 0.9});
  Must(output_->Commit());
  const StoredScan stored = Must(StoredScan::Load(folder_.path()));
  EXPECT_EQ(stored.events.at(0).event.first_frame, 3);
  EXPECT_NEAR(Level(Must(stored.LoadPictures(stored.events[0])).before), 0, 2);
}

TEST_F(OutputFolderTest, KeepsAnEventThatALostServerLeftOpen) {
  AddInput("a.mp4", {0.9, 0.2, 0.1}, absl::UnavailableError("lost"));
  AddInput("b.mp4", {0.1});
  AddInput("c.mp4", {0.9});
  Must(output_->Commit());
  EXPECT_EQ(output_->summary().inputs[0].events.at(0).last_frame, 2);
  EXPECT_EQ(Verdict(output_->summary()),
            "2 bugs found in 2 of 3 recordings. 1 of 3 recordings could not be scanned in full.");
  EXPECT_TRUE(Contains(Contents(folder_ / "junit.xml"), R"(tests="3" failures="1" errors="1")"));
}

TEST_F(OutputFolderTest, NamesStayText) {
  const std::string name = "<script>\"&\x01\xff.mp4";
  AddInput(name, {0.1}, absl::DataLossError(name));
  Must(output_->Commit());
  for (const char* file : {"report.html", "junit.xml"}) {
    const std::string text = Contents(folder_ / file);
    EXPECT_TRUE(Contains(text, R"(&lt;script&gt;&quot;&amp;\x01\xff.mp4)"));
    for (const char* raw : {"<script>\"&", "<model", "\x01", "\xff"})
      EXPECT_FALSE(Contains(text, raw));
  }
  EXPECT_FALSE(Contains(Contents(folder_ / "summary.md"), "<"));
  EXPECT_TRUE(Json::accept(Contents(folder_ / "events.json")));
}

TEST(EscapeMarkdown, LeavesPlainProseReadableInATrackerWithoutMarkdown) {
  EXPECT_EQ(EscapeMarkdown("the run's 0:01.80; 5%?"), "the run's 0:01.80; 5%?");
  EXPECT_EQ(EscapeMarkdown("http://a :x: @b &lt; 1:"),
            "http&#58;//a &#58;x&#58; &#64;b &#38;lt; 1&#58;");
}

TEST_F(OutputFolderTest, LeavesNothingUnlessCommitted) {
  AddInput("a.mp4", {0.1});
  output_.reset();
  EXPECT_TRUE(Names(folder_.path()).empty());
}

TEST(Curve, StaysSmallAndKeepsAOneFrameDip) {
  Curve curve;
  for (int i = 0; i < 200'000; ++i) curve.Add({i / 30.0, i == 12'345 ? 0.1F : 0.9F});
  EXPECT_LE(curve.points().size(), Curve::kMostPoints);
  EXPECT_EQ(std::ranges::min(curve.points(), {}, &Curve::Point::regularity).time, 12'345 / 30.0);
  EXPECT_GT(curve.points().back().time, 199'000 / 30.0);
}

}  // namespace

}  // namespace glitchwatch
