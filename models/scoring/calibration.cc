#include "models/scoring/calibration.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>

#include "absl/strings/str_format.h"
#include "models/scoring/signals.h"

namespace glitchwatch {
namespace {

constexpr double kMostFalseAlarmsPerHour = 3600;
// The tail is fitted to this many of the highest peaks.
constexpr size_t kTailPeaks = 24;
// With the comparator, lower peaks spread more widely than the highest do.
constexpr size_t kTailPeaksWithColour = 12;
// Keeps the threshold clear of footage that hardly varies.
constexpr double kThinnestTail = 0.05;
// Training has quietened the rare things that its footage shows, so two held-out minutes understate
// those that it does not show. This is what half an hour of further play had.
constexpr double kThinnestTailWithColour = 0.22;

// The signals of motion that a span takes in.
std::span<const std::string_view> MotionOf(const Span& span) {
  static constexpr std::array<std::string_view, 2> kSignals = {"judder", "lasting_fault"};
  return std::span(kSignals).first(span.following == Following::kRows ? 1 : kSignals.size());
}

// The scale of the excesses over `base`, taken to be exponential. The highest eighth count only as
// being above the rest, so that a stray bug among them weighs little.
double TailScale(std::span<const double> peaks, double base) {
  const size_t censored = peaks.size() / 8;
  double sum = 0;
  for (const double peak : peaks) sum += std::min(peak, peaks[censored]) - base;
  return sum / static_cast<double>(peaks.size() - censored);
}

// The strangeness that `count` peaks are expected to exceed in footage as long as the
// calibration's.
double LevelExceeded(const Calibration& calibration, double count) {
  const std::vector<double>& peaks = calibration.peaks;
  const bool with_colour = calibration.scales.contains(kSpans.front().name);
  // Longer play holds rarer effects, so the tail widens with each factor of e beyond the footage.
  constexpr double kWidening = 0.03;
  if (peaks.empty()) return 1;
  const size_t fitted = std::min(with_colour ? kTailPeaksWithColour : kTailPeaks,
                                 std::max<size_t>(1, peaks.size() / 2));
  if (count >= static_cast<double>(fitted))
    return peaks[std::min(static_cast<size_t>(count), peaks.size() - 1)];
  const double base = peaks[std::min(fitted, peaks.size() - 1)];
  const double rarity = std::log(static_cast<double>(fitted) / count);
  const double scale = calibration.tail > 0
                           ? calibration.tail
                           : std::max(TailScale(std::span(peaks).first(fitted), base),
                                      with_colour ? kThinnestTailWithColour : kThinnestTail);
  const double level = base + scale * rarity * (1 + kWidening * rarity);
  // Never so low that the footage itself would have had more alarms than were asked for. The
  // comparator is judged on all of it, where one more is well within chance.
  return std::max(
      level, peaks[std::min(static_cast<size_t>(count) + (with_colour ? 1 : 0), peaks.size() - 1)] +
                 kThinnestTail);
}

// A tail fitted to seconds of footage can run so high that nothing would ever be reported. It stops
// short of a black frame, unless clean play has shown something nearly as strange.
double Ceiling(const Calibration& calibration) {
  constexpr double kLeastMargin = 0.5;
  if (calibration.peaks.empty() || calibration.blank < calibration.peaks.front() + kLeastMargin)
    return HUGE_VAL;
  return std::lerp(calibration.peaks.front(), calibration.blank, 0.7);
}

double ExpectedAlarms(const Calibration& calibration, double false_alarms_per_hour) {
  return false_alarms_per_hour * std::max(calibration.seconds, 1e-3) / 3600;
}

}  // namespace

double Strangeness(const Calibration& calibration, const Signals& signals) {
  double sum = 0;
  double strongest = -HUGE_VAL;
  for (const SignalRule& rule : SignalTable()) {
    const auto scale = calibration.scales.find(rule.name);
    if (scale == calibration.scales.end() || scale->second.gain <= 0) continue;
    const double z = scale->second.Scaled(signals.*rule.field);
    sum += scale->second.weight * z;
    strongest = std::max(strongest, z - scale->second.margin_alone);
  }
  return std::max(sum, strongest);
}

double StrangenessOfEvidence(const Calibration& calibration, const Score& score) {
  const Span& frame = kSpans.front();
  return calibration.scales.find(frame.name)
      ->second.Scaled(InputOf(frame, calibration, score).Sum());
}

SpanInput InputOf(const Span& span, const Calibration& calibration, const Score& score) {
  SpanInput input;
  if (span.following != Following::kRows)
    input.of_picture = HottestMean(score.evidence->log_odds, span.share);
  for (const std::string_view name : MotionOf(span)) {
    const auto scale = calibration.scales.find(name);
    if (scale == calibration.scales.end() || score.warming_up) continue;
    const float signal =
        score.signals.*std::ranges::find(SignalTable(), name, &SignalRule::name)->field;
    input.of_motion += static_cast<float>(span.motion * scale->second.Scaled(signal));
  }
  return input;
}

SignalScale FitSpanScale(std::vector<float> log_odds) {
  // So that footage which hardly varies does not make noise look like bugs.
  constexpr double kLeastSpread = 1.5;
  constexpr double kMargin = 0.5;
  std::ranges::sort(log_odds);
  const double median = log_odds[log_odds.size() / 2];
  const double spread = log_odds[log_odds.size() * 99 / 100] - median;
  return {.center = median, .gain = 1 / std::max(spread + kMargin, kLeastSpread)};
}

void TakeScalesOfMotion(const Calibration& gray, Calibration& calibration) {
  for (const std::string_view name : MotionOf(kSpans.front())) {
    const auto scale = gray.scales.find(name);
    if (scale == gray.scales.end()) continue;
    calibration.scales[scale->first] = {scale->second.center, scale->second.gain};
  }
}

double SpreadOfMotion(const Span& span) { return span.motion * std::sqrt(MotionOf(span).size()); }

double PlainFaultStrangeness(const Calibration& calibration) {
  constexpr float kPlainLogOdds = 20;
  return calibration.scales.find(kSpans.front().name)->second.Scaled(kPlainLogOdds);
}

// Algebraic tails keep the order of frames however strange, where a sigmoid would round to 0 or 1.
double Regularity(double strangeness) {
  const double x = (strangeness - 1.75) * 0.7;
  const double root = std::hypot(1.0, x);
  const double tail = 0.5 / (root * (root + std::abs(x)));
  return x > 0 ? tail : 1 - tail;
}

double StrangenessOf(double regularity) {
  return 1.75 + (0.5 - regularity) / std::sqrt(regularity * (1 - regularity)) / 0.7;
}

double AlarmLevel(const Calibration& calibration, double false_alarms_per_hour) {
  return std::min(LevelExceeded(calibration, ExpectedAlarms(calibration, false_alarms_per_hour)),
                  Ceiling(calibration));
}

absl::StatusOr<Thresholds> ChooseThresholds(const Calibration& calibration,
                                            double false_alarms_per_hour) {
  if (std::isnan(false_alarms_per_hour) || false_alarms_per_hour <= 0 ||
      false_alarms_per_hour > kMostFalseAlarmsPerHour) {
    return absl::InvalidArgumentError(
        absl::StrFormat("false alarms per hour must be above 0 and at most %g, not %g",
                        kMostFalseAlarmsPerHour, false_alarms_per_hour));
  }
  const double open = AlarmLevel(calibration, false_alarms_per_hour);
  // Low enough to hold a bug together, and high enough that normal play ends it.
  const double release = std::min(open, (open + 0.6) / 2);
  return Thresholds{.false_alarms_per_hour = false_alarms_per_hour,
                    .open = Regularity(open),
                    .release = Regularity(release),
                    .extrapolated = ExpectedAlarms(calibration, false_alarms_per_hour) < 1};
}

}  // namespace glitchwatch
