#include "eval/evaluation.h"

#include <set>

#include "detect/description/description.h"
#include "eval/data/split.h"
#include "eval/metrics/stretches.h"
#include "nlohmann/json.hpp"
#include "tests/support/expect.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"

namespace glitchwatch {
namespace {

namespace fs = std::filesystem;
using Range = std::pair<int, int>;

constexpr Thresholds kThresholds = {.open = 0.3, .release = 0.5};

// The expected values are scikit-learn's roc_auc_score and average_precision_score of the negated
// regularities, the last with the counts as sample weights.
TEST(Ranking, AgreesWithScikitLearnOnTies) {
  std::vector<Ranking::Item> items(200);
  for (size_t i = 0; i < items.size(); ++i)
    items[i] = {static_cast<double>(i * 37 % 23 + (i % 3 == 0 ? 0 : 5)) / 30, i % 3 == 0, i % 4};
  const Ranking ranking(items);
  EXPECT_NEAR(ranking.Auc().value(), 0.679665581865, 1e-11);
  EXPECT_NEAR(ranking.AveragePrecision().value(), 0.573358784718, 1e-11);
  EXPECT_NEAR(ranking.Auc(std::vector{2, 0, 1, 3}).value(), 0.666047732224, 1e-11);
  EXPECT_EQ(Ranking({{0.5, true}}).Auc(), std::nullopt);
}

// The expected values are scikit-learn's homogeneity_completeness_v_measure.
TEST(CompareLabels, AgreesWithScikitLearn) {
  const std::vector<std::string> kinds = {"a", "a", "a", "b", "b", "b", "b", "c", "c", "c"};
  const Agreement agreement = CompareLabels(kinds, std::vector{0, 0, 1, 1, 1, -1, 2, -1, 3, 3});
  EXPECT_NEAR(agreement.homogeneity, 0.697324185818, 1e-11);
  EXPECT_NEAR(agreement.completeness, 0.487643633396, 1e-11);
  EXPECT_NEAR(agreement.v_measure, 0.573932378776, 1e-11);
  EXPECT_EQ(CompareLabels(kinds, std::vector<int>(10, kNoise)).homogeneity, 0);
}

// Twenty seconds at 30 frames a second.
ScoredClip MakeClip(const std::string& kind, const std::vector<Range>& bugs,
                    const std::vector<Range>& dips) {
  ScoredClip clip = {.kind = kind, .seconds = 20, .frames = std::vector<ScoredFrame>(600)};
  for (int i = 0; i < 600; ++i) clip.frames[i] = {.time = i / 30.0, .regularity = 0.9};
  for (const auto& [first, last] : bugs) {
    for (int i = first; i <= last; ++i) clip.frames[i] = {i / 30.0, 0.9, true, 0.1};
  }
  for (const auto& [first, last] : dips) {
    for (int i = first; i <= last; ++i) clip.frames[i].regularity = 0.1;
  }
  return clip;
}

std::string Caught(const std::vector<Range>& bugs, const std::vector<Range>& dips) {
  const ScoredClip clip = MakeClip("kind", bugs, dips);
  std::string caught;
  for (const Stretch& stretch : FindStretches(clip, ReportedEvents(clip, kThresholds)))
    caught += stretch.caught ? 'y' : 'n';
  return caught;
}

TEST(Stretches, FollowTheirDefinition) {
  EXPECT_EQ(Caught({{10, 20}, {56, 60}}, {}), "n");
  EXPECT_EQ(Caught({{10, 20}, {57, 60}}, {}), "nn");
  EXPECT_EQ(Caught({{100, 120}}, {{130, 130}}), "y");
  EXPECT_EQ(Caught({{100, 120}}, {{131, 131}}), "n");
  EXPECT_EQ(Caught({{100, 120}}, {{90, 99}}), "n");
  EXPECT_EQ(Caught({{100, 120}}, {{0, 200}}), "n");
  EXPECT_EQ(Caught({{100, 400}}, {{100, 410}}), "y");
}

TEST(Evaluate, PoolsFramesAndCountsAlarmsInCleanClipsAlone) {
  std::vector<ScoredClip> clips = {MakeClip("a", {{100, 129}}, {{115, 129}}),
                                   MakeClip("a", {{100, 129}}, {}), MakeClip("b", {}, {{300, 300}}),
                                   MakeClip("", {}, {{0, 2}, {300, 302}}), MakeClip("", {}, {})};
  clips[2].frames_labelled = false;
  const Evaluation evaluation = Evaluate(clips, {&kThresholds, 1});
  EXPECT_EQ(evaluation.kinds.at(0).auc, 0.625);
  EXPECT_EQ(evaluation.kinds[0].auc_interval.value().low, 0.5);
  EXPECT_EQ(evaluation.kinds[0].auc_interval.value().high, 0.75);
  EXPECT_NEAR(evaluation.kinds[0].delay_seconds.value(), 0.5, 1e-9);
  EXPECT_EQ(evaluation.kinds.at(1).auc, 0.75);
  EXPECT_EQ(evaluation.mean_auc, 0.6875);
  EXPECT_EQ(evaluation.sizes.at(0).name, "3% to 20%");
  EXPECT_NEAR(evaluation.rates.at(0).caught.value(), 2.0 / 3, 1e-9);
  EXPECT_NEAR(evaluation.rates[0].false_alarms_per_minute.value(), 3, 1e-9);
  EXPECT_EQ(evaluation.rates[0].clean_share_in_events, 0.005);
}

ScoredClip Reported(ScoredClip clip, std::vector<ScoredEvent> events) {
  clip.events = std::move(events);
  clip.false_alarms_per_hour = kThresholds.false_alarms_per_hour;
  return clip;
}

TEST(ReportedEvents, KeepsThoseOfSlowEvidenceAtAHigherRate) {
  const ScoredClip clip = Reported(MakeClip("", {}, {{10, 12}, {300, 302}}),
                                   {{"regularity", 10, 12}, {"regularity", 100, 200}});
  Thresholds other = kThresholds;
  other.false_alarms_per_hour += 1;
  EXPECT_EQ(ReportedEvents(clip, other).size(), 3);
}

TEST(ReportedEvents, KeepsBugsBesideANewPlaceAsAScanDoes) {
  ScoredClip clip =
      Reported(MakeClip("", {}, {}), {{"model_fit", 0, 599}, {"regularity", 100, 200}});
  EXPECT_EQ(ReportedEvents(clip, kThresholds).size(), 1);
  clip.events[0].new_place = true;
  EXPECT_EQ(ReportedEvents(clip, kThresholds).size(), 2);
}

TEST(Evaluate, SortsBrokenBuildsByWhatTheyGot) {
  const ScoredClip broken = MakeClip("lasting_a", {{0, 20}, {100, 120}}, {{0, 20}, {100, 120}});
  const std::vector<ScoredClip> clips = {
      Reported(broken, {{"any rule", 0, 599, true}, {"model_fit", 0, 599, true}}),
      Reported(broken, {{"regularity", 0, 20, false}}),
      Reported(broken, {{"regularity", 0, 20, true}, {"model_fit", 0, 599, true}}),
      Reported(broken, {}),
      Reported(MakeClip("b", {{100, 120}, {400, 420}}, {}),
               {{"any rule", 0, 300, true}, {"freeze", 400, 410, false}})};
  const Evaluation evaluation = Evaluate(clips, {&kThresholds, 1});
  const RateFigures& rate = evaluation.rates.at(0);
  EXPECT_EQ(std::tuple(rate.lasting.all.bugs, rate.lasting.all.caught, rate.lasting_elsewhere,
                       rate.lasting_only_model_fit),
            std::tuple(4, 1, 1, 1));
  EXPECT_EQ(rate.lasting.sizes[1].bugs, 4);
  EXPECT_EQ(rate.passing.all.Share(), 0.5);
  EXPECT_EQ(evaluation.lasting_auc, 1);
  EXPECT_EQ(evaluation.passing_auc, 0.5);
}

TEST(Evaluate, RanksABuildThatIsAlwaysBrokenAgainstCleanPlay) {
  const std::vector<ScoredClip> clips = {MakeClip("lasting_a", {{0, 599}}, {{0, 299}}),
                                         MakeClip("", {}, {})};
  const Evaluation evaluation = Evaluate(clips, {&kThresholds, 1});
  EXPECT_EQ(evaluation.lasting_auc, 0.75);
  EXPECT_EQ(evaluation.passing_auc, std::nullopt);
}

TEST(Evaluate, CountsOverlappingAlarmsOnceAndModelFitApart) {
  const ScoredClip clean = Reported(
      MakeClip("", {}, {{500, 509}}),
      {{"freeze", 10, 39}, {"regularity", 0, 19}, {"blank", 20, 25}, {"model_fit", 100, 119}});
  Thresholds other = kThresholds;
  other.false_alarms_per_hour += 1;
  const Evaluation evaluation = Evaluate({&clean, 1}, std::array{kThresholds, other});
  EXPECT_EQ(evaluation.rates.at(0).false_alarms, 1);
  EXPECT_EQ(evaluation.rates[0].clean_with_model_fit, 1);
  EXPECT_EQ(evaluation.rates[0].clean_share_in_events, 0.1);
  EXPECT_EQ(evaluation.rates.at(1).false_alarms, 2);
}

TEST(MeasureCategories, NamesEachEventFromOtherClipsAlone) {
  std::vector<ScoredClip> clips;
  for (const auto& [kind, seen] :
       {std::pair("hole", 1.F), {"hole", 1.F}, {"CameraClipping", -1.F}}) {
    clips.push_back(MakeClip(kind, {{100, 120}, {300, 320}}, {{100, 120}, {300, 320}, {500, 500}}));
    const Description description = {Description::Source::kColour,
                                     std::vector(Description::kLength, seen)};
    for (const int first : {100, 300, 500}) {
      clips.back().events.push_back({.first_frame = first,
                                     .last_frame = first + 20,
                                     .description = description.Text(),
                                     .curve = {0.1F}});
    }
  }
  const CategoryFigures figures = MeasureCategories(clips);
  EXPECT_EQ(figures.confusion.at("hole").at("hole"), 4);
  EXPECT_EQ(figures.confusion.at("CameraClipping").at(""), 2);
  EXPECT_EQ(figures.named_rightly, 4.0 / 6);
  EXPECT_NEAR(figures.clusterings.at(0).agreement.v_measure, 1, 1e-9);
  EXPECT_EQ(figures.clusterings.at(1).points, 4);
}

TEST(Split, PutsEachRecordingOnOneSideAndNoBugInTraining) {
  const TempFolder folder;
  for (int i = 0; i < 10; ++i) {
    folder.Write(absl::StrCat("all/Normal/player", i, "/run.mp4"), "x");
    folder.Write(absl::StrCat("all/hole/", i, ".mp4"), "x");
    folder.Write(absl::StrCat("all/hole/", i, ".csv"), "frame,bug\n");
  }
  const SplitCounts counts = Must(SplitDataSet(folder / "all", folder / "a/", 1));
  EXPECT_EQ(std::tuple(counts.train, counts.examples, counts.test), std::tuple(7, 7, 6));
  std::set<fs::path> targets;
  for (const fs::directory_entry& entry : fs::recursive_directory_iterator(folder / "a")) {
    if (entry.is_symlink()) targets.insert(fs::read_symlink(entry));
  }
  EXPECT_EQ(targets.size(), 30);
  for (const std::string& name : Names(folder / "a/train")) EXPECT_TRUE(name.ends_with("run.mp4"));
  EXPECT_TRUE(Must(FindDataSet(folder / "a")).at(0).labels.has_value());

  Must(SplitDataSet(folder / "all", folder / "same", 1));
  Must(SplitDataSet(folder / "all", folder / "other", 2));
  EXPECT_EQ(Names(folder / "a/train"), Names(folder / "same/train"));
  EXPECT_NE(Names(folder / "a/train"), Names(folder / "other/train"));
  EXPECT_TRUE(Fails(SplitDataSet(folder / "all", folder / "a", 2), "already exists"));
}

TEST(EvalCommand, ReadsEveryKindOfLabel) {
  const TempFolder folder;
  const auto place = [&](const std::string& name, const fs::path& file) {
    folder.Write("set/TEST/" + name, Contents(file));
  };
  place("normal/a.mp4", DemoClip("clean"));
  place("by frame/a.mp4", DemoClip("missing_texture"));
  place("by frame/a.csv", DemoClip("missing_texture").replace_extension("csv"));
  place("by folder/a.mp4", DemoClip("black_frame"));
  place("by mask/ep-0000/ep-0000.tar.gz", SourcePath("tests/data/numpy2.tar.gz"));
  const auto evaluate = [&](const std::string& mask_threshold) {
    const Outcome outcome =
        Glitchwatch({"eval", "set", "-m", ReleasedModel(), "--json", "out/eval.json", "--roc",
                     "roc.svg", "--mask-threshold", mask_threshold},
                    folder.path());
    EXPECT_EQ(outcome.status, 0) << outcome.error;
    return nlohmann::json::parse(Contents(folder / "out/eval.json"));
  };
  nlohmann::json figures = evaluate("5");
  EXPECT_GT(figures["kinds"]["by frame"]["auc"], 0.9);
  EXPECT_GT(figures["kinds"]["by frame"]["located"], 0.7);
  EXPECT_EQ(figures["kinds"]["by folder"]["ranked"], "clips");
  EXPECT_EQ(figures["kinds"]["by folder"]["auc"], 1);
  EXPECT_EQ(figures["kinds"]["by mask"]["stretches"], 1);
  EXPECT_EQ(figures["false_alarms_per_minute"], 0);
  EXPECT_TRUE(Contains(Contents(folder / "roc.svg"), "by frame"));
  EXPECT_EQ(evaluate("6")["kinds"]["by mask"]["stretches"], 0);
}

TEST(EvalCommand, MeasuresAnotherToolsFindings) {
  const TempFolder folder;
  for (const std::string name : {"normal/a", "dark/a"})
    folder.Write("set/" + name + ".mp4", Contents(DemoClip("clean")));
  folder.Write("set/dark/a.csv", "first_frame,last_frame\n30,59\n200,229\n");
  folder.Write("found/dark/a.csv", "start_time,end_time\n1,1.98\n");
  const std::vector<std::string> command = {"eval",  "set",    "--findings",
                                            "found", "--json", "e.json"};
  EXPECT_TRUE(Contains(Glitchwatch(command, folder.path()).error, "found/normal/a.csv"));
  folder.Write("found/normal/a.csv", "first_frame,last_frame\n5,6\n");
  ASSERT_EQ(Glitchwatch(command, folder.path()).status, 0);
  const auto figures = nlohmann::json::parse(Contents(folder / "e.json"));
  EXPECT_EQ(figures["mean_auc"], 0.75);
  EXPECT_EQ(figures["caught"], 0.5);
  EXPECT_NEAR(figures["false_alarms_per_minute"], 6, 1e-3);
}

TEST(EvalCommand, AgreesWithAScanOnWhereALastingFaultIs) {
  const TempFolder folder;
  const std::string header = "frame,bug,changed_share,left,top,right,bottom\n";
  std::string corner = header;
  for (int i = 0; i < 300; ++i) absl::StrAppend(&corner, i, ",1,0.001,0,0,3,3\n");
  folder.Write("set/lasting_a/right.csv",
               Contents(DemoClip("missing_texture").replace_extension("csv")));
  folder.Write("set/lasting_a/wrong.csv", corner);
  for (const std::string name : {"right", "wrong"})
    folder.Write("set/lasting_a/" + name + ".mp4", Contents(DemoClip("missing_texture")));
  const auto lasting = [&](const std::string& flag, const std::string& source) {
    const Outcome outcome =
        Glitchwatch({"eval", "set", flag, source, "--json", "e.json"}, folder.path());
    EXPECT_EQ(outcome.status, 0) << outcome.error;
    return nlohmann::json::parse(Contents(folder / "e.json"))["lasting"];
  };
  const nlohmann::json figures = lasting("-m", ReleasedModel());
  EXPECT_EQ(figures["caught"], 0.5);
  EXPECT_EQ(figures["elsewhere"], 1);
  ASSERT_EQ(Glitchwatch({"scan", "set", "-m", ReleasedModel(), "-o", "out"}, folder.path()).status,
            1);
  EXPECT_EQ(lasting("--findings", "out"), figures);
  folder.Write("set/normal/new.mp4", Contents(DemoClip("clean")));
  EXPECT_TRUE(Contains(Glitchwatch({"eval", "set", "--findings", "out"}, folder.path()).error,
                       "has no recording normal/new.mp4"));
}

}  // namespace

}  // namespace glitchwatch
