#include "training/calibrate.h"

#include <algorithm>
#include <cmath>
#include <functional>
#include <ranges>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "base/stopwatch.h"
#include "detect/events/event_tracker.h"
#include "detect/pipeline/local_stream.h"
#include "models/scoring/signals.h"

namespace glitchwatch {
namespace {

constexpr size_t kMostPeaks = 1024;
// The signals' weights are scaled to a sum in this range, so that regularity means about the same
// in every model.
constexpr double kLeastTotalWeight = 1;
constexpr double kMostTotalWeight = 1.3;

// Maps the signal's median to 0 and its 99th percentile to 1.
SignalScale FitScale(const ClipSignals& clips, float Signals::* signal, const SignalFit& fit) {
  std::vector<float> values;
  for (const std::vector<Signals>& clip : clips) {
    for (const Signals& signals : clip) values.push_back(signals.*signal);
  }
  std::ranges::sort(values);
  SignalScale scale = {.weight = fit.weight, .margin_alone = fit.margin_alone};
  scale.center = values[values.size() / 2];
  scale.gain = 1 / std::max(values[values.size() * 99 / 100] - scale.center, fit.least_spread);
  return scale;
}

// A padded window stands still, which is strange in a game that never does. It is judged by the
// median start, since some clip may begin in a bug, against as long a stretch of the play after.
double WarmUpExcess(const ModelSpec& spec, const Calibration& calibration,
                    std::span<const Signals> warming_up, const ClipSignals& warm) {
  const auto median_peak = [&](std::span<const Signals> frames) {
    std::vector<double> peaks;
    for (size_t i = 0; i < frames.size(); ++i) {
      if (i % spec.Depth() == 0) peaks.push_back(-HUGE_VAL);
      peaks.back() = std::max(peaks.back(), Strangeness(calibration, frames[i]));
    }
    std::ranges::sort(peaks);
    return peaks[peaks.size() / 2];
  };
  if (warming_up.empty()) return 0;
  const auto all = warm | std::views::join;
  return std::max(0.0, median_peak(warming_up) - median_peak(std::vector(all.begin(), all.end())));
}

}  // namespace

void AddPeaks(const std::vector<double>& curve, int64_t radius, std::vector<double>& peaks) {
  for (int64_t t = 0; t < std::ssize(curve); ++t) {
    const auto begin = curve.begin() + std::max<int64_t>(0, t - radius);
    const auto end = curve.begin() + std::min(std::ssize(curve), t + radius + 1);
    if (std::max_element(begin, end) == curve.begin() + t) peaks.push_back(curve[t]);
  }
  std::ranges::sort(peaks, std::greater());
  peaks.resize(std::min(peaks.size(), kMostPeaks));
}

Model MotionAlone(Model model) {
  model.calibration = model.GrayCalibration();
  model.detector = &MotionDetector();
  model.appearance = nullptr;
  return model;
}

absl::StatusOr<std::unique_ptr<Engine>> EngineForClips(Model model, const Compute& compute) {
  model.spec.frame_rate /= std::exchange(model.spec.step, 1);
  Config config = {.masks = model.masks};
  return Engine::Create(std::move(model), compute, std::move(config));
}

absl::StatusOr<ClipSignals> MeasureSignals(const Model& model, const Compute& compute,
                                           std::span<const Clip> clips,
                                           std::optional<double> seconds, const Progress& progress,
                                           std::vector<Signals>* warming_up) {
  const Stopwatch stopwatch;
  const ModelSpec& spec = model.spec;
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Engine> engine,
                      EngineForClips(MotionAlone(model), compute));

  ClipSignals signals;
  const auto keep = [&](const Result& result) {
    const Score* score = std::get_if<Score>(&result);
    if (score == nullptr) return;
    if (score->frame % kClipFrames == 0) signals.emplace_back();
    if (!score->warming_up) signals.back().push_back(score->signals);
    if (score->warming_up && warming_up != nullptr) warming_up->push_back(score->signals);
  };
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<FrameStream> stream,
                      OpenLocalStream(*engine, kDefaultFalseAlarmsPerHour, keep));
  int64_t pushed = 0;
  const auto out_of_time = [&] {
    return seconds.has_value() && stopwatch.Seconds() > *seconds && pushed > spec.Depth() + 1;
  };
  for (int64_t clip = 0; clip < std::ssize(clips) && !out_of_time(); ++clip) {
    progress.update({absl::StrFormat("Scoring clean clip %d of %d", clip + 1, clips.size())});
    for (int64_t t = 0; t < std::ssize(clips[clip]) && !out_of_time(); ++t, ++pushed) {
      if (progress.StopRequested()) return absl::CancelledError("stopped");
      GW_RETURN_IF_ERROR(
          stream->Push({clip * kClipFrames + t, static_cast<double>(t) * spec.Interval(),
                        clips[clip][t].View()}));
    }
    GW_RETURN_IF_ERROR(stream->Cut());
  }
  GW_RETURN_IF_ERROR(stream->Finish());
  return signals;
}

std::vector<Clip> EndInBlack(const ModelSpec& spec, std::span<const Clip> clips) {
  constexpr size_t kMostBlanks = 4;
  std::vector<Clip> blanks;
  if (!spec.architecture_info().judges_faults) return blanks;  // Black is rebuilt with ease.
  for (const Clip& clip : clips.last(std::min(clips.size(), kMostBlanks))) {
    Clip& blank = blanks.emplace_back();
    for (int t = 0; t < std::min<ptrdiff_t>(spec.Depth(), std::ssize(clip)); ++t)
      blank.push_back(clip[t]);
    blank.push_back(Image::Black(spec.size, spec.channels));
  }
  return blanks;
}

Calibration FitCalibration(const ModelSpec& spec, const ClipSignals& signals,
                           const ClipSignals& blanks, std::span<const Signals> warming_up,
                           const Omissions& omissions) {
  Calibration calibration;
  double total_weight = 0;
  for (const SignalRule& rule : SignalTable()) {
    const auto fit = rule.fits.find(spec.architecture);
    if (fit == rule.fits.end() ||
        (omissions.reconstruction && rule.source == SignalSource::kDecoder))
      continue;
    calibration.scales.emplace(rule.name, FitScale(signals, rule.field, fit->second));
    total_weight += fit->second.weight;
  }
  for (auto& [name, scale] : calibration.scales)
    scale.weight *= std::clamp(total_weight, kLeastTotalWeight, kMostTotalWeight) / total_weight;
  const int64_t radius = std::llround(kQuietSeconds / spec.Interval());
  for (const std::vector<Signals>& clip : signals) {
    std::vector<double> curve(clip.size());
    std::ranges::transform(clip, curve.begin(),
                           [&](const Signals& frame) { return Strangeness(calibration, frame); });
    AddPeaks(curve, radius, calibration.peaks);
    calibration.seconds += static_cast<double>(clip.size()) * spec.Interval();
  }
  std::vector<double> levels;
  for (const std::vector<Signals>& clip : blanks) {
    if (!clip.empty()) levels.push_back(Strangeness(calibration, clip.back()));
  }
  if (!levels.empty()) calibration.blank = std::ranges::min(levels);
  calibration.warm_up = WarmUpExcess(spec, calibration, warming_up, signals);
  return calibration;
}

Calibration Lenient(const Calibration& earlier, Calibration later) {
  for (auto& [name, scale] : later.scales) {
    const auto before = earlier.scales.find(name);
    if (before == earlier.scales.end()) continue;
    scale.center = std::max(scale.center, before->second.center);
    scale.gain = std::min(scale.gain, before->second.gain);
  }
  later.peaks.insert(later.peaks.end(), earlier.peaks.begin(), earlier.peaks.end());
  std::ranges::sort(later.peaks, std::greater());
  later.peaks.resize(std::min(later.peaks.size(), kMostPeaks));
  later.seconds += earlier.seconds;
  later.blank = std::min(later.blank, earlier.blank);
  later.warm_up = std::max(later.warm_up, earlier.warm_up);
  later.tail = std::max(later.tail, earlier.tail);
  return later;
}

}  // namespace glitchwatch
