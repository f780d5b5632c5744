#include "training/evidence_calibration.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "base/status.h"
#include "detect/inspectors/model/accumulator.h"
#include "detect/pipeline/local_stream.h"
#include "models/scoring/detectors.h"
#include "training/calibrate.h"

namespace glitchwatch {
namespace {

// Peaks that are nearer than this belong to one event.
constexpr double kEventSeconds = 3;
// The tail that further play had on five games, after at least so long a training. One that is
// fitted to a model's own dozen peaks errs by more than games differ.
constexpr double kUsualTail = 0.21;
constexpr double kSecondsForTheUsualTail = 240;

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

// Networks find what they were trained on less strange than later play. The frames that were held
// out are too few to count events in, but enough to tell by how much, and that is added.
void UndoFlattery(std::span<const JudgedFrame> frames, std::vector<float>& values) {
  std::vector<float> learned;
  std::vector<float> held_out;
  for (size_t i = 0; i < frames.size(); ++i)
    (frames[i].learned ? learned : held_out).push_back(values[i]);
  if (learned.empty() || held_out.empty()) return;
  const auto top_tenth = [](std::vector<float>& some) {
    const auto place = some.begin() + std::ssize(some) * 9 / 10;
    std::ranges::nth_element(some, place);
    return *place;
  };
  const float flattery = std::max(0.F, top_tenth(held_out) - top_tenth(learned));
  for (size_t i = 0; i < frames.size(); ++i) values[i] += frames[i].learned ? flattery : 0;
}

absl::StatusOr<std::vector<JudgedFrame>> JudgeClips(Model model, const Compute& compute,
                                                    std::span<const Clip> clips) {
  // The pipeline needs scales. Only the evidence is kept, so any will do.
  model.calibration = {};
  for (const Span& span : kSpans) model.calibration.scales[std::string(span.name)] = {.gain = 1};
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Engine> engine, EngineForClips(model, compute));
  std::vector<JudgedFrame> judged;
  const auto keep = [&judged](const Result& result) {
    const Score* score = std::get_if<Score>(&result);
    if (score != nullptr && score->evidence != nullptr)
      judged.push_back({*score, score->time == 0});
  };
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<FrameStream> stream,
                      OpenLocalStream(*engine, kDefaultFalseAlarmsPerHour, keep));
  int64_t index = 0;
  for (const Clip& clip : clips) {
    for (int t = 0; t < std::ssize(clip); ++t)
      GW_RETURN_IF_ERROR(stream->Push({index++, t * model.spec.Interval(), clip[t].View()}));
    GW_RETURN_IF_ERROR(stream->Cut());
  }
  GW_RETURN_IF_ERROR(stream->Finish());
  if (judged.empty()) return absl::InternalError("the detector gave no evidence");
  return judged;
}

}  // namespace

absl::Status CompleteDetector(const Footage& footage, const Compute& compute, Model& model) {
  std::vector<const Image*> frames;
  for (const Clip& clip : footage.training) {
    for (const Image& frame : clip) frames.push_back(&frame);
  }
  if (model.detector->learn != nullptr) GW_RETURN_IF_ERROR(model.detector->learn(frames, model));
  GW_ASSIGN_OR_RETURN(const std::vector<JudgedFrame> judged,
                      JudgeClips(model, compute, footage.held_out));
  model.calibration = CalibrateEvidence(judged, model.spec.Interval(), model.gray_calibration);
  return absl::OkStatus();
}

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
      return InputOf(kSpans[span], calibration, frame.score).Sum();
    });
    scale_of(span) = {.center = FitSpanScale(values).center, .gain = 1};
  }
  const std::vector<Accumulator::Reading> unscaled = Gather(frames, interval, calibration);
  std::vector<double> curve(frames.size(), -HUGE_VAL);
  for (size_t span = 0; span < kSpans.size(); ++span) {
    std::ranges::transform(unscaled, values.begin(), [&](const Accumulator::Reading& reading) {
      return static_cast<float>(reading.strangeness[span] + scale_of(span).center);
    });
    UndoFlattery(frames, values);
    const SignalScale& scale = scale_of(span) = FitSpanScale(values);
    for (size_t i = 0; i < curve.size(); ++i)
      curve[i] = std::max(curve[i], scale.Scaled(values[i]));
  }
  AddPeaks(curve, std::llround(kEventSeconds / interval), calibration.peaks);
  if (calibration.seconds >= kSecondsForTheUsualTail) calibration.tail = kUsualTail;
  calibration.blank = PlainFaultStrangeness(calibration);
  return calibration;
}

}  // namespace glitchwatch
