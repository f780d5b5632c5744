#include "training/footage/sampler.h"

#include <algorithm>
#include <set>

#include "frame/shrink.h"
#include "gtest/gtest.h"
#include "media/mat.h"
#include "opencv2/core.hpp"
#include "tests/support/expect.h"
#include "tests/support/frames.h"
#include "tests/support/paths.h"
#include "training/faults/corner_text.h"
#include "training/faults/effects.h"

namespace glitchwatch {
namespace {

std::vector<Clip> Clips(const ModelSpec& spec) {
  std::vector<Clip> clips(2);
  size_t count = 0;
  for (const Image& frame : ReadFrames(DemoClip("clean"), 60))
    clips[count++ % 60 / 30].push_back(Shrink(frame.View(), spec.size, spec.channels));
  return clips;
}

TEST(Sampler, MarksExactlyWhatItsFaultsChange) {
  for (const ModelSpec& spec :
       {ModelSpec{.size = {64, 48}}, ModelSpec{.size = {33, 47}, .channels = 3, .window = 1}}) {
    const std::vector<Clip> clips = Clips(spec);
    const Sampler sampler(spec, clips, 8);
    std::set<Family> families;
    int clean_examples = 0;
    for (int step = 0; step < 80; ++step) {
      for (const Example& example : sampler.Draw(step, 0)) {
        clean_examples += example.shown == example.clean ? 1 : 0;
        for (size_t t = 0; t < example.shown.size(); ++t) {
          for (size_t i = 0; i < spec.size.Area(); ++i) {
            const auto pixel = [&](const Image& image) {
              return std::span(image.pixels).subspan(i * spec.channels, spec.channels);
            };
            const bool same = std::ranges::equal(pixel(example.shown[t]), pixel(example.clean[t]));
            const auto mark = static_cast<Mark>(example.marks[t].pixels[i]);
            if (mark == Mark::kChanged) families.insert(example.family);
            if (mark == (same ? Mark::kChanged : Mark::kClean))
              FAIL() << "step " << step << ", pixel " << i;
          }
        }
      }
    }
    EXPECT_EQ(families.size(), kFamilyCount);
    EXPECT_GT(clean_examples, 200);
  }
}

TEST(Sampler, ShowsStandingStillAsNormal) {
  const ModelSpec spec = {.size = {64, 48}};
  const std::vector<Clip> clips = Clips(spec);
  const Sampler sampler(spec, clips, 8);
  int still = 0;
  for (int step = 9; step < 1000; step += 10) {
    const Example clean = sampler.Draw(step, 0).front();
    still += std::ranges::count(clean.shown, clean.previous) == spec.window ? 1 : 0;
  }
  EXPECT_GE(still, 2);
}

TEST(CornerText, StaysInItsBoxAndTicks) {
  Random random(5);
  for (int i = 0; i < 100; ++i) {
    const Image clean =
        RandomImage({random.Int(32, 200), random.Int(32, 200)}, 1 + i % 2 * 2, random);
    CornerText text(AsMat(clean).size(), random);
    std::set<std::vector<uint8_t>> looks;
    for (int tick = 0; tick < 10; ++tick) {
      text.Tick(random);
      cv::Mat shown = AsMat(clean).clone();
      text.WriteOn(shown);
      looks.emplace(shown.datastart, shown.dataend);
      AsMat(clean)(text.box()).copyTo(shown(text.box()));
      ASSERT_EQ(cv::norm(shown, AsMat(clean)), 0) << i;
    }
    EXPECT_GT(looks.size(), 1) << i;
  }
}

TEST(CornerText, IsTheSameInGrayAsInColour) {
  Random random(7);
  for (int i = 0; i < 100; ++i) {
    cv::Mat gray(72, 96, CV_8U, cv::Scalar(random.Int(0, 100)));
    cv::Mat rgb = ToRgb(gray);
    const CornerText text(gray.size(), random);
    text.WriteOn(gray);
    text.WriteOn(rgb);
    EXPECT_LE(cv::norm(gray, ToGray(rgb), cv::NORM_INF), 3) << i;
  }
}

TEST(AddEffect, ChangesWhatItCoversAndLeavesMostOfThePicture) {
  Random random(6);
  double covered = 0;
  for (int i = 0; i < 100; ++i) {
    const Image clean = Image::Black({random.Int(32, 200), random.Int(32, 200)}, 1 + i % 2 * 2);
    Layer frames = {AsMat(clean).clone(), AsMat(clean).clone()};
    const cv::Mat cover = AddEffect(frames, random);
    EXPECT_EQ(cv::countNonZero((cover > 0.3) & (ToGray(frames.back()) == 0)), 0) << i;
    covered += cv::mean(cover)[0] / 100;
  }
  EXPECT_GT(covered, 0.01);
  EXPECT_LT(covered, 0.2);
}

TEST(Sampler, LeavesOutWhatItIsTold) {
  const ModelSpec spec = {.size = {32, 32}};
  const std::vector<Clip> clips = Clips(spec);
  std::vector<std::string> names = Omissions::Names();
  EXPECT_TRUE(Fails(Omissions::Parse(names), "at least one family"));
  std::erase(names, "tear");
  const Sampler sampler(spec, clips, 8, Must(Omissions::Parse(names)));
  for (int step = 0; step < 10; ++step) {
    const Example faulty = sampler.Draw(step, 0).at(1);
    EXPECT_EQ(faulty.family, Family::kTear);
    EXPECT_TRUE(faulty.clean.empty());
  }
}

TEST(Sampler, ShowsThePapersNetworkEachWindowOnceAnEpoch) {
  const ModelSpec spec = {.architecture = Architecture::kPaper, .size = {32, 32}};
  const std::vector<Clip> clips = Clips(spec);
  const Sampler sampler(spec, clips, 9);
  std::set<std::vector<uint8_t>> first_frames;
  ASSERT_EQ(sampler.StepsPerEpoch(), 21);
  for (int i = 0; i < 42; ++i) first_frames.insert(sampler.Draw(i / 2, i % 2)[0].shown[0].pixels);
  EXPECT_EQ(first_frames.size(), 42);
}

}  // namespace

}  // namespace glitchwatch
