#include "training/train.h"

#include <array>
#include <cmath>
#include <set>
#include <utility>

#include "detect/inspectors/picture_facts.h"
#include "frame/shrink.h"
#include "models/file/model_file.h"
#include "models/scoring/detectors.h"
#include "models/scoring/evidence.h"
#include "tests/support/expect.h"
#include "tests/support/frames.h"
#include "tests/support/paths.h"
#include "tests/support/process.h"
#include "training/footage/footage.h"
#include "training/footage/kept_footage.h"
#include "training/footage/second_reading.h"
#include "training/loop/checkpoint.h"
#include "training/loop/trainer.h"
#include "training/suspects.h"

namespace glitchwatch {
namespace {

namespace fs = std::filesystem;

class TrainTest : public testing::Test {
 protected:
  TrainOptions Options(std::string_view name) const {
    return {.inputs = {DemoClip("clean")},
            .output = folder_ / name,
            .preset = kFastPreset,
            .size = Size{48, 32},
            .steps = 12,
            .seed = 5,
            .compute = {.device = "cpu", .threads = 2}};
  }

  // Trains as far as step 5, and then asks to stop.
  static absl::Status Interrupt(const TrainOptions& options) {
    std::atomic<bool> stop = false;
    return Train(options, {.update =
                               [&](const Progress::Update& update) {
                                 stop = update.text.starts_with("Training: step 5,");
                               },
                           .stop = &stop})
        .status();
  }

  static std::string Notes(const TrainOptions& options) {
    std::string notes;
    Must(Train(options, {.note = [&](const std::string& note) { notes += note; }}));
    return notes;
  }

  const TempFolder folder_;
};

TEST_F(TrainTest, ASeedAndAStepCountGiveTheSameFile) {
  TrainOptions options = Options("a.gwm");
  const Model first = Must(Train(options, {}));
  Must(Train(Options("b.gwm"), {}));
  EXPECT_TRUE(Contents(folder_ / "a.gwm") == Contents(folder_ / "b.gwm"));
  options.compute.threads = 1;
  EXPECT_TRUE(Must(Train(options, {})).weights == first.weights);
  options.seed = 6;
  EXPECT_FALSE(Must(Train(options, {})).weights == first.weights);
}

// Suspects a picture by how much brighter it is than the footage was.
class BrightnessScorer final : public Scorer {
 public:
  BrightnessScorer(std::unique_ptr<Scorer> motion, float usual)
      : motion_(std::move(motion)), usual_(usual) {}

  int largest_batch() const override { return motion_->largest_batch(); }
  absl::Status Encode(std::span<CachedFrame* const> frames) const override {
    return motion_->Encode(frames);
  }
  absl::StatusOr<std::vector<RawScore>> Score(std::span<const Window> windows) const override {
    std::vector<RawScore> scores = Must(motion_->Score(windows));
    for (size_t i = 0; i < scores.size(); ++i) {
      const auto odds = static_cast<float>(MeanLevel(*windows[i].back()->image) - usual_) / 10 - 5;
      scores[i].evidence = std::make_shared<Evidence>(
          Evidence{.patches = {1, 1}, .log_odds = {odds}, .look = "too bright"});
    }
    return scores;
  }

 private:
  const std::unique_ptr<Scorer> motion_;
  const float usual_;
};

TEST_F(TrainTest, AnotherDetectorLearnsIsCalibratedAndRaisesEvents) {
  static constexpr Detector kBrightness = {
      .name = "brightness",
      .version = 1,
      .extend = [](std::unique_ptr<Scorer> motion, const Model& model,
                   const Compute&) -> absl::StatusOr<std::unique_ptr<Scorer>> {
        return std::make_unique<BrightnessScorer>(std::move(motion),
                                                  model.weights.at("usual").values[0]);
      },
      .learn =
          [](std::span<const Image* const> frames, Model& model) {
            model.weights["usual"] = {{1}, {static_cast<float>(MeanLevel(*frames.front()))}};
            return absl::OkStatus();
          }};
  TrainOptions options = Options("bright.gwm");
  options.detector = &kBrightness;
  const auto engine = Must(Engine::Create(Must(Train(options, {})), {}));
  std::vector<Image> frames = ReadFrames(DemoClip("clean"), 120);
  EXPECT_TRUE(ScoreLocally(*engine, frames).closed.empty());
  for (Image& frame : std::span(frames).subspan(60, 30)) {
    for (uint8_t& level : frame.pixels) level = level / 4 + 190;
  }
  const std::vector<Event> events = ScoreLocally(*engine, frames).closed;
  ASSERT_EQ(events.size(), 1);
  EXPECT_EQ(events[0].inspector, kRegularityInspector);
  EXPECT_EQ(events[0].first_frame, 60);
  EXPECT_TRUE(Fails(LoadModel(options.output), "brightness 1"));
}

TEST_F(TrainTest, AStoppedRunResumesToTheSameFile) {
  Must(Train(Options("whole.gwm"), {}));
  EXPECT_TRUE(Fails(Interrupt(Options("broken.gwm")), "stopped at step 5"));
  EXPECT_FALSE(fs::exists(folder_ / "broken.gwm"));
  EXPECT_TRUE(Contains(Notes(Options("broken.gwm")), "Resuming from step 5"));
  EXPECT_TRUE(Contents(folder_ / "broken.gwm") == Contents(folder_ / "whole.gwm"));
  EXPECT_EQ(Names(folder_.path()),
            (std::vector<std::string>{"broken.gwm", "broken.gwm.html", "broken.gwm.pictures",
                                      "whole.gwm", "whole.gwm.html", "whole.gwm.pictures"}));
}

TEST_F(TrainTest, AdaptingTakesSmallerStepsThanTraining) {
  const auto moved = [](const Arrays& before, const Arrays& after) {
    double sum = 0;
    for (const auto& [name, array] : before) {
      if (!name.ends_with(".weight") || name.starts_with("comparator.")) continue;
      for (size_t i = 0; i < array.values.size(); ++i)
        sum += std::abs(array.values[i] - after.at(name).values[i]);
    }
    return sum;
  };
  TrainOptions options = Options("game.gwm");
  options.steps = 1;
  const Model trained = Must(Train(options, {}));
  const Arrays start =
      Must(Must(Trainer::Create(trained.spec, {}, options.seed, {}, trained.appearance.get()))
               ->Weights());
  options.from = std::exchange(options.output, folder_ / "adapted.gwm");
  const double adapting = moved(trained.weights, Must(Train(options, {})).weights);
  EXPECT_GT(adapting, 0);
  EXPECT_LT(adapting, moved(start, trained.weights) / 2);
}

TEST_F(TrainTest, ACrashLosesOnlyTheStepsSinceTheLastCheckpoint) {
  TrainOptions options = Options("game.gwm");
  options.checkpoint_seconds = 0;
  const Progress crash = {.update = [](const Progress::Update& update) {
    if (update.text.starts_with("Training: step 7,")) throw std::runtime_error("crash");
  }};
  EXPECT_THROW(Train(options, crash).IgnoreError(), std::runtime_error);
  EXPECT_TRUE(Contains(Notes(options), "Resuming from step 6"));
}

TEST_F(TrainTest, ACheckpointOfAnotherRunOrADamagedOneIsKeptAside) {
  TrainOptions options = Options("game.gwm");
  ASSERT_TRUE(absl::IsCancelled(Interrupt(options)));
  options.window = 4;
  EXPECT_TRUE(Contains(Notes(options), "other footage or settings"));
  EXPECT_EQ(Must(LoadCheckpoint(folder_ / "game.gwm.checkpoint.old")).steps, 5);
  folder_.Write("game.gwm.checkpoint", "rubbish that is no checkpoint");
  EXPECT_TRUE(Contains(Notes(options), "Starting afresh"));
}

TEST_F(TrainTest, EveryShapeOfModelTrainsAndScores) {
  std::vector<TrainOptions> variants(5, Options("game.gwm"));
  variants[0].color = true;
  variants[0].size = {84, 84};
  variants[1].window = 1;
  variants[1].compute.precision = "bf16";
  variants[2].window = 32;
  variants[3].step = 2;
  variants[3].inputs.push_back(folder_ / "more.mp4");
  fs::copy_file(DemoClip("clean"), folder_ / "more.mp4");
  variants[4].preset = kPaperPreset;
  variants[4].size = {32, 32};
  variants[4].window = 2;
  variants[4].steps = 2;
  const std::vector<Image> frames = ReadFrames(DemoClip("clean"), 9);
  for (const TrainOptions& options : variants) {
    Must(Train(options, {}));
    const std::unique_ptr<Engine> engine = Must(Engine::Load(options.output, {}));
    EXPECT_EQ(engine->model().spec,
              (ModelSpec{options.preset.architecture, options.size.value_or(Size()),
                         options.color ? 3 : 1, options.window, options.step, 30}));
    const std::vector<Score> scores = ScoreLocally(*engine, frames).scores;
    ASSERT_EQ(scores.size(), 9);
    EXPECT_NE(scores[0].regularity, scores[8].regularity);
  }
}

TEST_F(TrainTest, TrainsOnCuda) {
  TrainOptions options = Options("game.gwm");
  options.compute.device = "cuda";
  if (const auto cuda = ChooseCompute(options.compute); !cuda.ok())
    GTEST_SKIP() << cuda.status().message();
  const Model model = Must(Train(options, {}));
  EXPECT_EQ(ScoreLocally(*Must(Engine::Create(model, {})), ReadFrames(DemoClip("clean"), 5))
                .scores.size(),
            5);
}

TEST_F(TrainTest, RefusesWhatCannotWorkAndLeavesNothing) {
  const TempFolder inputs;
  Ffmpeg({"-i", DemoClip("clean"), "-frames:v", "100", inputs / "short.mp4"});
  TrainOptions options = Options("game.gwm");
  options.inputs = {inputs / "short.mp4"};
  EXPECT_TRUE(
      Fails(Train(options, {}), "short.mp4: too little footage to train on: 100 usable frames"));
  options.output = inputs / "short.mp4";
  EXPECT_TRUE(Fails(Train(options, {}), "is one of the inputs"));
  options.output = inputs.path();
  EXPECT_TRUE(Fails(Train(options, {}), "cannot be written"));
  options = Options("game.gwm");
  options.inputs.push_back(inputs / "gone.mp4");
  EXPECT_TRUE(Fails(Train(options, {}), "gone.mp4: No such file"));
  EXPECT_TRUE(Names(folder_.path()).empty());
}

TEST(Footage, KeepsASampleWithinItsMemoryAndNeverTrainsOnHeldOutFrames) {
  const TempFolder folder;
  Ffmpeg({"-f", "lavfi", "-i", "color=gray:size=32x32:rate=30:duration=200,noise=alls=90:allf=t",
          "-c:v", "ffv1", folder / "long.mkv"});
  const ModelSpec spec = {.size = {32, 32}};
  const Footage footage = Must(ReadFootage(Must(SurveyRecordings(std::vector{folder.path()}, 30)),
                                           spec, 1, {.bytes = 1320 * spec.size.Area()}, {}));
  EXPECT_EQ(CountFrames(footage.training), 900);
  EXPECT_EQ(CountFrames(footage.held_out), 300);
  std::set<std::vector<uint8_t>> distinct;
  for (const auto* part : {&footage.training, &footage.held_out}) {
    for (const Clip& clip : *part) distinct.insert(clip.front().pixels);
  }
  EXPECT_EQ(distinct.size(), 8);
}

TEST(Footage, ThinsFasterRecordingsToTheModelsRate) {
  const TempFolder folder;
  Ffmpeg({"-f", "lavfi", "-i", "testsrc=size=32x32:rate=60:duration=10", folder / "fast.mkv"});
  const Footage footage = Must(ReadFootage(Must(SurveyRecordings(std::vector{folder.path()}, 30)),
                                           {.size = {32, 32}}, 1, {}, {}));
  EXPECT_EQ(CountFrames(footage.training) + CountFrames(footage.held_out), 300);
}

TEST(Footage, LeavesOutSkippedRangesAndMostOfAStillStretch) {
  const TempFolder folder;
  Ffmpeg({"-i", DemoClip("clean"), "-vf", "scale=64:48,tpad=stop_mode=clone:stop_duration=60",
          "-qp", "0", folder / "menu.mkv"});
  const Survey survey = Must(SurveyRecordings(std::vector{folder.path()}, 30));
  const Footage all = Must(ReadFootage(survey, {.size = {32, 32}}, 1, {}, {}));
  EXPECT_EQ(CountFrames(all.training) + CountFrames(all.held_out), 600);
  EXPECT_NEAR(all.rule_moments.at(0).seconds, 60, 0.1);

  FootageLimits limits;
  limits.config.skips = {{"menu.mkv", 4.01, 5.01}, {"*.mkv", 9.99, 100}, {"other.mkv", 0, 100}};
  const Footage play = Must(ReadFootage(survey, {.size = {32, 32}}, 1, limits, {}));
  EXPECT_EQ(CountFrames(play.training) + CountFrames(play.held_out), 270);
  EXPECT_TRUE(play.rule_moments.empty());
}

TEST(SecondReading, GivesTheFramesThatTheClipsWereMadeOf) {
  const TempFolder folder;
  const auto record = [&](const char* name, const char* how) {
    Ffmpeg({"-y", "-f", "lavfi", "-i", absl::StrCat("testsrc=size=64x64:", how), folder / name});
  };
  record("fast.mkv", "rate=75:duration=12");
  record("usual.mkv", "rate=30:duration=8");
  const ModelSpec spec = {.size = {32, 32}};
  FootageLimits limits = {.colour_size = Size{64, 64}};
  limits.config.skips = {{"*.mkv", 1.01, 2.51}};
  const Footage footage = Must(
      ReadFootage(Must(SurveyRecordings(std::vector{folder.path()}, 30)), spec, 1, limits, {}));
  SecondReading again(footage.reading, spec.Interval());
  Random random(1);
  for (int trial = 0; trial < 30; ++trial) {
    const Clip& clip = footage.training[random.Bits() % footage.training.size()];
    const auto number = static_cast<int>(random.Bits() % clip.size());
    const Image picture = Must(again.Picture(clip, number));
    EXPECT_EQ(Shrink(picture.View(), spec.size, 1).pixels, clip[number].pixels);
  }

  record("usual.mkv", "rate=30:duration=1");
  const Clip late = {{}, folder / "usual.mkv", 5, {}, 1, 150};
  EXPECT_TRUE(Fails(SecondReading(footage.reading, spec.Interval()).Picture(late, 0),
                    "usual.mkv: it is shorter"));
}

TEST(KeptFootage, GivesBackNearlyTheFramesThatItWasGiven) {
  for (const int channels : {1, 3}) {
    const ModelSpec spec = {.size = {65, 47}, .channels = channels};
    const Footage footage = Must(
        ReadFootage(Must(SurveyRecordings(std::vector{DemoClip("clean")}, 30)), spec, 1, {}, {}));
    const std::string memory = Must(EncodeKeptFootage(footage, {}, spec, 60));
    const Footage recalled = Must(DecodeKeptFootage(memory, spec));
    EXPECT_EQ(CountFrames(recalled.training), 150);
    EXPECT_LT(MeanChange(recalled.training.at(1).at(0), footage.training[0][15]), 2.5);
    EXPECT_LT(MeanChange(recalled.held_out.at(0).at(3), footage.held_out[0][3]), 2.5);
    EXPECT_TRUE(Fails(DecodeKeptFootage(memory.substr(0, memory.size() / 2), spec), "damaged"));
    EXPECT_EQ(Must(EncodeKeptFootage(footage, {}, spec, 0)), "");
  }
}

TEST(Suspects, AreCutOutOfEveryClipThatShowsThemAndExcuseNothing) {
  const ModelSpec spec;
  Random random(4);
  for (int trial = 0; trial < 20; ++trial) {
    // Each picture holds its frame's number.
    Footage footage;
    for (int first = 0; first < 20 * kClipFrames; first += kClipFrames) {
      Clip clip = {{}, "play.mp4", first / 30.0, {}, 6, first};
      for (int t = first; t < first + kClipFrames; ++t) {
        clip.push_back({{t, 0}});
        if (t % 6 == 0) clip.colour.push_back({{t, 0}});
      }
      footage.training.push_back(clip);
    }
    ClipSignals signals(20, std::vector<Signals>(kClipFrames - spec.Depth(), {-3, -3}));
    const std::array<MeasuredClips, 1> parts = {{{footage.training, signals}}};
    ASSERT_TRUE(FindSuspects(spec, parts).empty());
    const int clip = random.Int(1, 18);
    const int signal = random.Int(0, 90);
    std::fill_n(signals[clip].begin() + signal, 40, Signals{6, 6});
    const int bug = clip * kClipFrames + spec.Depth() + signal;
    footage.rule_moments = {{"blank", "play.mp4", bug / 30.0}, {"blank", "other.mp4", bug / 30.0}};

    CutOut(FindSuspects(spec, parts), spec, footage);
    EXPECT_GT(CountFrames(footage.training), 19 * kClipFrames);
    for (const Clip& piece : footage.training) {
      const int first = piece.front().size.width;
      EXPECT_TRUE(piece.back().size.width < bug - spec.Depth() || first >= bug + 40);
      EXPECT_DOUBLE_EQ(piece.start, first / 30.0);
      EXPECT_EQ(piece.first, first);
      EXPECT_EQ(piece.colour.front().size.width, first);
    }
    ASSERT_EQ(footage.rule_moments.size(), 1);
    EXPECT_EQ(footage.rule_moments[0].source, "other.mp4");
  }
}

TEST_F(TrainTest, TooLittleTimeGivesAnErrorAndNoModel) {
  TrainOptions options = Options("game.gwm");
  options.steps = 1'000'000;
  options.minutes = 0.1;
  EXPECT_TRUE(Fails(Train(options, {}), "--minutes"));
  options.minutes = 1e-6;
  EXPECT_TRUE(Fails(Train(options, {}), "reading the footage this far took most of --minutes"));
  EXPECT_FALSE(fs::exists(options.output));
}

TEST_F(TrainTest, ACheckpointWithOtherMasksIsNotResumed) {
  TrainOptions options = Options("game.gwm");
  ASSERT_TRUE(absl::IsCancelled(Interrupt(options)));
  options.config.masks = {{0, 0, 0.2, 0.2}};
  EXPECT_TRUE(Contains(Notes(options), "other footage or settings"));
}

TEST(DefaultInputSize, FollowsTheFootagesShape) {
  EXPECT_EQ(DefaultInputSize(kDefaultPreset, {320, 240}), (Size{128, 96}));
  EXPECT_EQ(DefaultInputSize(kDefaultPreset, {1920, 1080}), (Size{144, 80}));
  EXPECT_EQ(DefaultInputSize(kDefaultPreset, {84, 84}), (Size{84, 84}));
}

TEST(PaperPreset, HasThePublishedNumberOfParameters) {
  size_t count = 0;
  const auto trainer =
      Must(Trainer::Create({.architecture = Architecture::kPaper, .size = {256, 256}}, {}, 0, {}));
  for (const auto& [name, array] : Must(trainer->Weights())) count += array.values.size();
  EXPECT_EQ(count, 1'958'209);
}

}  // namespace

}  // namespace glitchwatch
