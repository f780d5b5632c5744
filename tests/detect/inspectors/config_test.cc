#include "detect/inspectors/config.h"

#include "absl/strings/str_replace.h"
#include "base/random.h"
#include "gtest/gtest.h"
#include "results/report/triage/known_bugs.h"
#include "scan/sidecar.h"
#include "tests/support/expect.h"
#include "tests/support/paths.h"

namespace glitchwatch {
namespace {

absl::StatusOr<Config> ParseConfig(std::string_view text) {
  absl::StatusOr<std::vector<Section>> sections = ParseSettings(text);
  return sections.ok() ? Config::From(*std::move(sections), {}) : sections.status();
}

TEST(Config, ReadsAFileAsPeopleTypeIt) {
  const Config config =
      Must(ParseConfig("\xEF\xBB\xBF; Nightly\r\n\r\n[Low Frame-Rate]  # off for now\r\n  Enabled: "
                       "Off\r\n[SKIP]\r\ninput = “boss #2 [a].mp4”\r\n"
                       "from=83,5\r\nTo\t= 1:30  # the cut scene\r\n[mask]\r\nleft = .8\r\n"));
  EXPECT_EQ(config.rules.size(), Config::Default().rules.size() - 1);
  EXPECT_EQ(config.masks, (std::vector<Region>{{0.8, 0, 1, 1}}));
  EXPECT_TRUE(config.IsSkipped("night/boss #2 [a].mp4", 83.5));
  EXPECT_TRUE(config.IsSkipped("night/Boss #2 [a].MP4", 83.5));
  EXPECT_FALSE(config.IsSkipped("night/boss #2 [a].mp4", 90.1));
  EXPECT_FALSE(config.IsSkipped("night/big boss #2 [a].mp4", 85));
}

TEST(Config, AMistakeNamesItsLineAndTheNearestWord) {
  EXPECT_TRUE(Fails(ParseConfig("\n[frozn]"),
                    "line 2: unknown inspector or section 'frozn'; the nearest is 'frozen'"));
  EXPECT_TRUE(Fails(ParseConfig("[frozen]\n\nsecnds = 2"),
                    "line 3: unknown key 'secnds'; the nearest is 'seconds'"));
  EXPECT_TRUE(Fails(ParseConfig("[regularity]\nenable = no"), "the nearest is 'enabled'"));
  EXPECT_TRUE(Fails(ParseConfig("[frozen]\nseconds = soon"),
                    "line 2: 'seconds' in [frozen] must be a time"));
  EXPECT_TRUE(Fails(ParseConfig("[frozen]\nseconds = 1\nseconds = 2"),
                    "line 3: 'seconds' in [frozen] is given twice"));
  EXPECT_TRUE(Fails(ParseConfig("[frozen]\n[frozen]"), "line 2: [frozen] is given twice"));
  EXPECT_TRUE(Fails(ParseConfig("seconds = 1"), "line 1: comes before any [section]"));
  EXPECT_TRUE(Fails(ParseConfig("[mask]\nleft = 120"), "must be a number from 0 to 1"));
  EXPECT_TRUE(Fails(ParseConfig("[mask]"), "leave nothing to watch"));
  EXPECT_TRUE(Fails(ParseConfig("[skip]\ninput =\nto = 5"), "line 2: 'input' in [skip] is empty"));
  EXPECT_TRUE(Fails(ParseConfig("[skip]"), "everything would be skipped"));
  EXPECT_TRUE(
      Fails(ParseConfig("[ignore_screen]\nscreenshot = gone.png"), "gone.png: No such file"));
}

TEST(Settings, AnyValueSurvivesBeingWritten) {
  Random random(8);
  for (int trial = 0; trial < 2000; ++trial) {
    std::string value(random.Int(0, 6), ' ');
    for (char& letter : value) letter = "a1 #;\"'=["[random.Int(0, 8)];
    EXPECT_EQ(Must(ParseSettings("[s]\nkey = " + SettingValue(value))).at(0).Text("key"), value);
  }
}

TEST(Sidecar, ValuesHoldUntilALaterRow) {
  const Sidecar sidecar =
      Must(Sidecar::Parse("Run "
                          "7;;\r\nTime;Build;Level;Position\r\n0;812;docks;\r\n;;;\r\n1:23,5;;roof;"
                          "\"4;\"\"5\"\"\"\r\n"));
  EXPECT_EQ(*sidecar.At(0, 83), (Context{{"build", "812"}, {"level", "docks"}}));
  EXPECT_EQ(*sidecar.At(0, 83.5),
            (Context{{"build", "812"}, {"level", "roof"}, {"position", "4;\"5\""}}));
  EXPECT_TRUE(Fails(Sidecar::Parse("frame,level\n9,a\n3,b"), "line 3: comes before the row above"));
}

TEST(Sidecar, ReadsQuotesAndNumbersRightlyOrNamesTheLine) {
  const auto level = [](std::string_view text, double time) {
    return Must(Sidecar::Parse(text)).At(0, time)->at("level");
  };
  EXPECT_EQ(level("time,screen,level\n0,27\" wide,docks\n1,30\" wide,roof", 0), "docks");
  EXPECT_EQ(level("time;level\n0;docks\n1,200;roof", 2), "roof");
  EXPECT_EQ(level("time\tlevel\n0,000\tdocks\n1,200\troof", 2), "roof");
  EXPECT_TRUE(
      Fails(Sidecar::Parse("time,level\n0,\"a\nb\"\n\"1,200\",c"), "line 4: '1,200' is ambiguous"));
  EXPECT_TRUE(Fails(Sidecar::Parse("frame;level\n1.200;c"), "line 2: '1.200' is ambiguous"));
  EXPECT_TRUE(
      Fails(Sidecar::Parse("time,level\n0,\"a\n1,b"), "line 2: has a quote that is never closed"));
  EXPECT_TRUE(
      Fails(Sidecar::Parse("time,level\n0,\"a\n1,\"b"), "line 2: has a quote that is not closed"));
  EXPECT_TRUE(Fails(ParseConfig("[skip]\nto = 1,200"),
                    "line 2: 'to' in [skip] is ambiguous; write 1200 or 1.2"));
  EXPECT_EQ(Must(ParseConfig("[skip]\nfrom = 0,125\nto = 1:01,200")).skips.at(0).to, 61.2);
}

TEST(Utf8, OtherBytesAreRefusedWhereTheyWouldBeUsed) {
  EXPECT_TRUE(Fails(Sidecar::Parse("time,level\n0,Caf\xe9"), "line 2: is not UTF-8 text; save it"));
  EXPECT_TRUE(Fails(ParseConfig("[skip]\ninput = Caf\xe9"), "line 2: is not UTF-8 text; save it"));
  EXPECT_TRUE(Fails(ParseConfig(std::string_view("\xFF\xFE#\0", 4)), "save it as UTF-8"));
  EXPECT_EQ(Must(ParseConfig("# Caf\xe9\n[skip] ; \xe9\nto = 5 # \xe9")).skips.at(0).to, 5);
  EXPECT_EQ(Must(Sidecar::Parse("Caf\xe9\ntime,level\n0,a")).Constants().at("level"), "a");
}

TEST(KnownBugs, AnyValueOfATagWillDoAndAnUnknownInspectorIsNamed) {
  const TempFolder folder;
  const std::string entry = "[bug]\nticket = 1\ntag = level=a\ntag = Level=b\ninspector = ";
  const KnownBug bug = Must(LoadKnownBugs(folder.Write("a.ini", entry + "Low frame rate"))).at(0);
  for (const std::string level : {"a", "b", "c"})
    EXPECT_EQ(bug.Matches("", {{.inspector = "low_frame_rate", .context = {{"level", level}}}}),
              level != "c");
  EXPECT_TRUE(Fails(LoadKnownBugs(folder.Write("b.ini", entry + "blnak")),
                    "line 5: unknown inspector 'blnak'; the nearest is 'blank'"));
}

TEST(KnownBugs, AddingKeepsTheUsersOwnText) {
  const TempFolder folder;
  const std::string mine =
      "# Ask the art team first.\r\n[bug]\r\nticket = #12\r\ninspector = hitch\r\ntag = level = "
      "docks";
  const std::filesystem::path file = folder.Write("known.ini", mine);
  Must(AddKnownBug(file, {"A # b",
                          "",
                          ParseDay("2027-01-31"),
                          "regularity",
                          {},
                          Signature{1, 2, {Thumbnail{1, 2, 3}}}}));
  EXPECT_TRUE(Contents(file).starts_with(mine));
  const std::vector<KnownBug> bugs = Must(LoadKnownBugs(file));
  EXPECT_EQ(bugs.at(0).ticket, "#12");
  EXPECT_TRUE(bugs[0].Matches("", {{.inspector = "hitch", .context = {{"level", "Docks"}}}}));
  EXPECT_FALSE(bugs[0].Matches("", {{.inspector = "hitch"}}));
  EXPECT_EQ(bugs.at(1).ticket, "A # b");
  EXPECT_EQ(bugs[1].signature->thumbnails.at(0)[2], 3);
  EXPECT_TRUE(Fails(LoadKnownBugs(folder.Write("all.ini", "[bug]\nticket = 1")),
                    "would hide every such bug"));
  EXPECT_TRUE(
      Fails(LoadKnownBugs(folder.Write("day.ini", "[bug]\nticket = 1\nexpires = 02/03/2027")),
            "day.ini: line 3"));
}

}  // namespace
}  // namespace glitchwatch
