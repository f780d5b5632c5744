#include "training/heads/evidence_calibration.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "detect/inspectors/evidence/accumulator.h"
#include "training/calibrate.h"

namespace glitchwatch {
namespace {

// Peaks that are nearer than this belong to one event.
constexpr double kEventSeconds = 3;

std::vector<Accumulator::Reading> Gather(std::span<const JudgedFrame> frames, double interval,
                                         const Calibration& calibration) {
  // No threshold is known yet, so none bounds what a frame counts for.
  Accumulator accumulator(calibration, {.open = Regularity(100), .release = Regularity(100)});
  std::vector<Accumulator::Reading> readings;
  for (const JudgedFrame& frame : frames) {
    if (frame.after_cut) accumulator.Forget();
    Score score = frame.score;
    score.time = static_cast<double>(readings.size()) * interval;
    readings.push_back(accumulator.Add(score).value_or(Accumulator::Reading()));
  }
  return readings;
}

}  // namespace

Calibration CalibrateEvidence(std::span<const JudgedFrame> frames, double interval,
                              const Calibration& gray) {
  Calibration calibration = {.seconds = static_cast<double>(frames.size()) * interval};
  TakeScalesOfMotion(gray, calibration);
  const auto scale_of = [&](size_t span) -> SignalScale& {
    return calibration.scales[std::string(kSpans[span].name)];
  };
  std::vector<float> values(frames.size());
  // Each span starts from what it is usually fed.
  for (size_t span = 0; span < kSpans.size(); ++span) {
    std::ranges::transform(frames, values.begin(), [&](const JudgedFrame& frame) {
      return kSpans[span].Fed(*frame.score.evidence, MotionLogOdds(calibration, frame.score));
    });
    scale_of(span) = {.center = FitSpanScale(values).center, .gain = 1};
  }
  const std::vector<Accumulator::Reading> unscaled = Gather(frames, interval, calibration);
  for (size_t span = 0; span < kSpans.size(); ++span) {
    std::ranges::transform(unscaled, values.begin(), [&](const Accumulator::Reading& reading) {
      return static_cast<float>(reading.strangeness[span] + scale_of(span).center);
    });
    scale_of(span) = FitSpanScale(values);
  }

  std::vector<double> curve(frames.size());
  std::ranges::transform(Gather(frames, interval, calibration), curve.begin(),
                         &Accumulator::Reading::Highest);
  AddPeaks(curve, std::llround(kEventSeconds / interval), calibration.peaks);
  calibration.blank = PlainFaultStrangeness(calibration);
  return calibration;
}

}  // namespace glitchwatch
