#include "training/footage/sampler.h"

#include <algorithm>
#include <cmath>
#include <numeric>

#include "media/mat.h"
#include "opencv2/core.hpp"
#include "training/faults/corner_text.h"
#include "training/faults/effects.h"
#include "training/faults/overlay.h"
#include "training/faults/window_faults.h"
#include "training/loop/trainer.h"

namespace glitchwatch {
namespace {

// Short windows show a step more scenes for the same work. A few full ones teach the ConvLSTM to
// hold its state for as long as scoring asks.
constexpr int kShortLength = 2;
constexpr int kShortExamples = 10;
constexpr int kFullExamples = 3;
constexpr int kFullEvery = 10;

// Of a short step's examples, the clean ones among the first so many are hard cases.
constexpr size_t kHardExamples = 3;

constexpr int kEarlierFrames = 3;

int ShortLength(const ModelSpec& spec) { return std::min(kShortLength, spec.window); }
int FramesNeeded(int length) { return kEarlierFrames + length + 1; }

// Varies clean frames as recorders and display settings do.
void Vary(Layer& frames, bool mirror, Random& random) {
  const double gain = random.LogUniform(0.85F, 1.18F);
  const double offset = random.Signed(2);
  for (cv::Mat& frame : frames) {
    cv::Mat varied;
    frame.convertTo(varied, -1, gain, offset);
    if (mirror) cv::flip(varied, varied, 1);
    frame = varied;
  }
}

// It lies over the fault too, and hides that part of it.
void WriteInACorner(Layer& clean, Faulty& faulty, Random& random) {
  CornerText text(clean.front().size(), random);
  for (size_t t = 0; t < clean.size(); ++t) {
    text.Tick(random);
    faulty.shown[t] = faulty.shown[t].clone();
    faulty.marks[t] = faulty.marks[t].clone();
    text.WriteOn(faulty.shown[t]);
    text.WriteOn(clean[t]);
    cv::Mat hidden = faulty.marks[t](text.box());
    if (cv::countNonZero(hidden) > 0) hidden.setTo(static_cast<int>(Mark::kTouched));
  }
}

std::vector<Image> ToImages(std::span<const cv::Mat> pictures) {
  std::vector<Image> images(pictures.size());
  std::ranges::transform(pictures, images.begin(), ToImage);
  return images;
}

}  // namespace

Sampler::Sampler(const ModelSpec& spec, std::span<const Clip> clips, uint64_t seed,
                 const Omissions& omissions)
    : spec_(spec),
      omissions_(omissions),
      clips_(clips),
      frames_(CountFrames(clips)),
      random_(seed),
      overlay_(FindOverlay(clips)),
      hard_cases_(CountRuns(FramesNeeded(ShortLength(spec)))) {}

int64_t Sampler::CountRuns(int count) const { return frames_ - std::ssize(clips_) * (count - 1); }

std::span<const Image> Sampler::Run(int64_t number, int count) const {
  const Clip* clip = clips_.data();
  while (number > std::ssize(*clip) - count) number -= std::ssize(*clip++) - (count - 1);
  return std::span(*clip).subspan(number, count);
}

int64_t Sampler::StepsPerEpoch() const { return (CountRuns(spec_.window) + kShards - 1) / kShards; }

std::vector<Example> Sampler::Draw(int64_t step, int shard) const {
  if (!spec_.architecture_info().judges_faults) return {PaperExample(step * kShards + shard)};
  DrawWithoutIpp();
  const bool full = step % kFullEvery == kFullEvery - 1;
  const int length = full ? spec_.window : ShortLength(spec_);
  std::vector<Example> examples(full ? kFullExamples : kShortExamples);
  for (size_t i = 0; i < examples.size(); ++i) {
    Random random = random_.Fork(step).Fork(shard).Fork(i);
    const bool faulty = (i + shard) % 2 == 1;
    const int64_t run = !faulty && !full && i < kHardExamples
                            ? hard_cases_.Draw(random)
                            : static_cast<int64_t>(random.Bits() % CountRuns(FramesNeeded(length)));
    examples[i] = VariedExample(run, length, faulty, random);
    if (faulty || full) examples[i].moment.reset();
  }
  return examples;
}

// A stride coprime to the number of windows visits each once in an epoch.
Example Sampler::PaperExample(int64_t number) const {
  const int64_t windows = CountRuns(spec_.window);
  Random epoch = random_.Fork(number / windows);
  auto stride = static_cast<int64_t>(epoch.Bits() % windows);
  while (std::gcd(stride, windows) != 1) ++stride;
  const auto start = static_cast<int64_t>(epoch.Bits() % windows);
  const std::span<const Image> run =
      Run((start + number % windows * stride) % windows, spec_.window);
  return {.previous = run.front(), .shown = {run.begin(), run.end()}};
}

Layer Sampler::Frames(int64_t run, int count) const {
  Layer frames;
  for (const Image& image : Run(run, count)) frames.push_back(AsMat(image));
  return frames;
}

Layer Sampler::RandomFrames(int count, Random& random) const {
  return Frames(static_cast<int64_t>(random.Bits() % CountRuns(count)), count);
}

Example Sampler::VariedExample(int64_t run, int length, bool faulty, Random& random) const {
  const int count = length + 1;
  Example example;
  Layer frames = Frames(run, FramesNeeded(length));
  Scene scene{.elsewhere = RandomFrames(1, random).front()};
  if (random.Chance(0.03F)) {  // A cut, as on respawning, is no fault.
    const int cut = random.Int(1, length);
    const Layer after = RandomFrames(count - cut, random);
    std::ranges::copy(after, frames.begin() + kEarlierFrames + cut);
  } else if (random.Chance(0.02F)) {  // Nor is the still start of a padded window.
    const int start = kEarlierFrames + random.Int(1, length);
    std::fill_n(frames.begin(), start, frames[start]);
  } else if (random.Chance(0.05F)) {  // Nor is standing still, in footage that seldom does.
    std::ranges::fill(frames, cv::Mat(frames.front()));
  } else {
    example.moment = run;
  }
  const bool mirror = random.Chance(0.3F);
  Vary(frames, mirror, random);
  if (random.Chance(kEffectShare)) {
    AddEffect(frames, random);
    example.moment.reset();
  }
  scene.earlier = {frames.begin(), frames.begin() + kEarlierFrames};
  scene.frames = {frames.begin() + kEarlierFrames, frames.end()};

  Faulty result = {scene.frames, Layer(count, cv::Mat::zeros(scene.size(), CV_8U))};
  if (faulty) {
    cv::Mat overlay = overlay_.clone();
    if (mirror) cv::flip(overlay, overlay, 1);
    do {
      example.family = PickFamily(random);
    } while (omissions_.families[static_cast<size_t>(example.family)]);
    result = AddFault(example.family, scene, overlay, random);
  }
  if (random.Chance(0.12F)) {
    WriteInACorner(scene.frames, result, random);
    example.moment.reset();
  }
  example.previous = ToImage(result.shown.front());
  example.shown = ToImages(std::span(result.shown).subspan(1));
  if (!omissions_.reconstruction) example.clean = ToImages(std::span(scene.frames).subspan(1));
  example.marks = ToImages(std::span(result.marks).subspan(1));
  return example;
}

}  // namespace glitchwatch
