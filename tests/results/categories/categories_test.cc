#include <map>
#include <set>

#include "absl/strings/str_replace.h"
#include "base/random.h"
#include "detect/clustering/features.h"
#include "detect/description/frame_description.h"
#include "detect/description/likeness.h"
#include "nlohmann/json.hpp"
#include "results/categories/catalog.h"
#include "tests/support/expect.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"

namespace glitchwatch {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::json;

Catalog::Entry Entry(const std::string& category, const std::string& picture) {
  return {.category = category,
          .curve = Point(kEventCurveLength),
          .video_curve = Point(kVideoCurveLength),
          .frames = {{0, 0.1, picture}}};
}

TEST(Catalog, AddsRenamesAndRemoves) {
  const TempFolder folder;
  Catalog catalog = Must(Catalog::LoadOrStart(folder / "bugs.gwc"));
  Must(catalog.Add({Entry("hole", "a"), Entry("hole", "b"), Entry("穴", "c")}));
  Must(catalog.Add({Entry("tear", "b")}));
  EXPECT_EQ(Must(catalog.Rename("hole", "gap")), 1);
  EXPECT_EQ(Must(catalog.Remove("#3")), 1);
  EXPECT_TRUE(Fails(catalog.Remove("hole"), "has no 'hole'"));
  EXPECT_TRUE(Fails(catalog.Rename("gap", "two\nlines"), "cannot be a category"));
  Must(catalog.Save(folder / "bugs.gwc"));

  catalog = Must(Catalog::Load(folder / "bugs.gwc"));
  Must(catalog.Add({Entry("new", "d")}));
  std::string listing;
  for (const Catalog::Entry& entry : catalog.entries)
    absl::StrAppend(&listing, entry.id, entry.category, entry.frames.at(0).jpeg, " ");
  EXPECT_EQ(listing, "1gapa 2tearb 4newd ");

  const std::string text = Contents(folder / "bugs.gwc");
  EXPECT_TRUE(Fails(Catalog::LoadOrStart(folder.Write("cut.gwc", text.substr(0, 99))),
                    "cut.gwc: is cut short"));
  EXPECT_TRUE(Fails(Catalog::Load(folder.Write(
                        "new.gwc", absl::StrReplaceAll(text, {{"\"format\":1", "\"format\":2"}}))),
                    "needs a newer"));
}

Description DescribeOne(const Image& picture, const Image* clean, const HeatMap& heat,
                        bool approved) {
  DescriptionSum sum;
  sum.Add(DescribeFrame(picture, {&clean, clean == nullptr ? 0U : 1U}, heat, approved), 1);
  return sum.Finish(Description::Source::kColour, {.end_time = 1, .curve = {0.1F, 0.2F}}, true);
}

Image NoisyPicture(Random& random, Size size, int channels, int darkest, int levels) {
  Image image = Image::Black(size, channels);
  for (uint8_t& level : image.pixels) level = darkest + random.Int(0, levels - 1);
  return image;
}

TEST(Description, OfAnyPictureIsWholeAndComesBackFromItsText) {
  Random random(1);
  const auto any_size = [&random] { return Size{random.Int(1, 150), random.Int(1, 150)}; };
  for (int i = 0; i < 24; ++i) {
    const int levels = i % 3 == 0 ? 1 : 256;
    const Image picture = NoisyPicture(random, any_size(), i % 2 == 0 ? 1 : 3, 0, levels);
    const Image clean = NoisyPicture(random, any_size(), 3, 0, levels);
    const Image heat = NoisyPicture(random, any_size(), 1, 0, levels);
    const Description made =
        DescribeOne(picture, i % 4 == 0 ? nullptr : &clean, {heat.size, heat.pixels}, i % 4 == 1);
    const Description read = Description::Parse(made.Text());
    ASSERT_EQ(read.values.size(), Description::kLength);
    for (size_t j = 0; j < Description::kLength; ++j)
      ASSERT_NEAR(read.values[j], made.values[j], 1e-3) << j;
    EXPECT_TRUE(Description::Parse(made.Text().substr(0, random.Int(0, 700))).empty());
  }
}

TEST(Description, IsOfWhatChangedAndNotOfWhere) {
  Random random(2);
  const auto patch = [&random](int darkest, std::array<uint8_t, 3> colour) {
    const Image clean = NoisyPicture(random, {128, 96}, 3, darkest, 40);
    Image broken = clean;
    for (size_t i = 0; i < broken.pixels.size() / 2; ++i) broken.pixels[i] = colour[i % 3];
    return DescribeOne(broken, &clean, {{1, 2}, {255, 0}}, false);
  };
  const Description pink = patch(40, {255, 0, 255});
  EXPECT_LT(FaultDistance(pink, patch(90, {255, 0, 255})), 1);
  EXPECT_GT(FaultDistance(pink, patch(40, {255, 255, 255})), 1);
  EXPECT_LT(Distance(KindPoint(pink), KindPoint(patch(90, {255, 0, 255}))), kSameKindDistance);
  EXPECT_EQ(BuiltInKind(pink), "missing texture");
}

class CategoriesTest : public testing::Test {
 protected:
  std::string Run(std::vector<std::string> arguments, int status = 0) const {
    const Outcome outcome = Glitchwatch(std::move(arguments), folder_.path());
    EXPECT_EQ(outcome.status, status) << outcome.error;
    return outcome.out + outcome.error;
  }
  Json Read(std::string_view name) const { return Json::parse(Contents(folder_ / name)); }

  // The values that one field takes in each clip's events.
  std::map<std::string, std::set<Json>> ByClip(std::string_view file, const char* field) const {
    std::map<std::string, std::set<Json>> values;
    for (const Json json = Read(file); const Json& event : json["events"]) {
      values[fs::path(event["input"].get<std::string>()).stem()].insert(event[field]);
    }
    return values;
  }

  const TempFolder folder_;
  const std::string model_ = ReleasedModel();
  const std::string black_ = DemoClip("black_frame");
  const std::string texture_ = DemoClip("missing_texture");
};

TEST_F(CategoriesTest, ANamedGroupNamesLiveEventsAndLeavesOthersUnknown) {
  Run({"scan", black_, "-m", model_, "-o", "monday"}, 1);
  Ffmpeg({"-i", DemoClip("clean"), "-vf",
          "drawgrid=w=24:h=24:t=12:c=white:enable='between(mod(n,100),40,60)'",
          folder_ / "grid.mp4"});
  Run({"scan", black_, "grid.mp4", "-m", model_, "-o", "tuesday"}, 1);
  EXPECT_EQ(ByClip("monday/events.json", "look")["black_frame"], std::set<Json>{"blank picture"});
  Run({"cluster", "monday", "--json", "runs/monday.json"});
  Run({"cluster", "tuesday", "--json", "runs/tuesday.json", "--earlier", "runs/monday.json"});
  auto clusters = ByClip("runs/tuesday.json", "cluster");
  ASSERT_EQ(clusters["black_frame"].size(), 1);
  ASSERT_EQ(clusters["grid"].size(), 1);
  const int black = *clusters["black_frame"].begin();
  ASSERT_EQ(*clusters["grid"].begin(), 1 - black);
  EXPECT_EQ(Read("runs/tuesday.json")["clusters"][black]["new"], false);
  EXPECT_EQ(Read("runs/tuesday.json")["clusters"][1 - black]["new"], true);
  EXPECT_TRUE(Contains(Contents(folder_ / "runs/clusters.html"), "1 new group"));

  Run({"catalog", "name", "bugs.gwc", "runs/tuesday.json", std::to_string(black), "<blackout>"});
  Process server({ProgramPath("glitchwatch"), "serve", "-m", model_, "--catalog", "bugs.gwc",
                  "--listen", "127.0.0.1:0"},
                 folder_.path());
  Run({"scan", black_, texture_, "--server", server.AwaitLine("Listening on "), "-o", "live"}, 1);
  auto categories = ByClip("live/events.json", "category");
  EXPECT_EQ(categories["black_frame"], std::set<Json>{"<blackout>"});
  EXPECT_EQ(categories["missing_texture"], std::set<Json>{Json()});
  EXPECT_GT(Read("live/events.json")["events"][0]["confidence"], 0.5);

  EXPECT_TRUE(Contains(Run({"cluster", "live"}), "<blackout>"));
  for (const char* page : {"clusters.html", "live/report.html"})
    EXPECT_FALSE(Contains(Contents(folder_ / page), "<blackout>"));
  EXPECT_TRUE(
      Contains(Run({"cluster", "tuesday", "--method", "event-curve", "--catalog", "bugs.gwc"}),
               "<blackout>"));
  Run({"cluster", "monday", "tuesday", "--method", "video-curve", "--eps", "0.001", "--json",
       "videos.json"});
  EXPECT_EQ(ByClip("videos.json", "cluster"),
            (std::map<std::string, std::set<Json>>{{"black_frame", {0}}, {"grid", {-1}}}));
}

TEST_F(CategoriesTest, ACatalogFromClipsOutlivesItsModel) {
  folder_.Write("examples/blackout/a.mp4", Contents(black_));
  folder_.Write("examples/texture/b.mp4", Contents(texture_));
  Run({"catalog", "add", "bugs.gwc", "examples", "-m", model_});
  fs::remove_all(folder_ / "examples");
  Run({"catalog", "rename", "bugs.gwc", "blackout", "black screen"});
  const std::string listing = Run({"catalog", "list", "bugs.gwc"});
  EXPECT_TRUE(Contains(listing, "black screen") && Contains(listing, "texture/b.mp4"));

  folder_.Write("buggy.mp4", Contents(black_));
  Run({"scan", "buggy.mp4", "-m", DemoModel(), "--catalog", "bugs.gwc", "-o", "new"}, 1);
  EXPECT_TRUE(ByClip("new/events.json", "category")["buggy"].contains("black screen"));

  Run({"scan", black_, "-m", model_, "-o", "old"}, 1);
  Run({"cluster", "old", "new"});
  EXPECT_TRUE(Contains(Run({"cluster", "old", "new", "--method", "embedding"}, 2),
                       "new: was scanned with another model"));
}

TEST_F(CategoriesTest, SaysWhenThereIsNothingToGroupOrAScanIsNotWhole) {
  Run({"scan", DemoClip("clean"), "-m", model_, "-o", "clean"});
  EXPECT_TRUE(Contains(Run({"cluster", "clean", "--json", "none.json"}), "no events to group"));
  EXPECT_TRUE(Read("none.json")["events"].empty());
  EXPECT_TRUE(
      Contains(Run({"catalog", "name", "bugs.gwc", "none.json", "0", "x"}, 2), "has no group 0"));
  EXPECT_TRUE(Contains(Run({"cluster", "gone"}, 2), "gone/events.json: No such file"));

  Run({"scan", black_, "-m", model_, "-o", "black"}, 1);
  folder_.Write("black/features.jsonl", Contents(folder_ / "clean/features.jsonl"));
  EXPECT_TRUE(Contains(Run({"cluster", "black"}, 2), "features.jsonl: is not of the same scan"));
}

}  // namespace

}  // namespace glitchwatch
