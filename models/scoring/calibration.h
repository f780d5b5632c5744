#ifndef GLITCHWATCH_MODELS_SCORING_CALIBRATION_H_
#define GLITCHWATCH_MODELS_SCORING_CALIBRATION_H_

#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "frame/frame_stream.h"
#include "frame/result.h"
#include "models/scoring/evidence.h"

namespace glitchwatch {

// How one signal counts. With z = (signal - center) * gain, strangeness is the sum of weight * z
// over the signals or, if that is higher, one signal's own z - margin_alone. So weak signs add up,
// and one strong sign needs no other. A gain of 0 leaves the signal out.
struct SignalScale {
  double center = 0;
  double gain = 0;
  double weight = 0;
  double margin_alone = 0;

  double Scaled(double signal) const { return (signal - center) * gain; }
  bool operator==(const SignalScale&) const = default;
};

// What clean play looked like. It turns signals into regularity, and a rate of false
// alarms into thresholds.
struct Calibration {
  std::map<std::string, SignalScale, std::less<>>
      scales;                 // By the names of SignalTable() or kSpans.
  double seconds = 0;         // How much clean play was scored.
  std::vector<double> peaks;  // The strangeness of its strangest separate moments, highest first.

  double blank = 0;  // The strangeness of a plain fault, such as a black frame, in that play.

  // How much stranger that play was for warming up. It is taken off such frames.
  double warm_up = 0;

  // The scale of the exponential tail that stands in for rarer peaks. With 0, it is fitted to them.
  double tail = 0;

  bool operator==(const Calibration&) const = default;
};

// The signals joined. On clean play its median is near 0 and its 99th percentile near 1.
double Strangeness(const Calibration& calibration, const Signals& signals);

// These are for a comparator's calibration, which has the scales of kSpans.

// The strangeness of one frame that has evidence.
double StrangenessOfEvidence(const Calibration& calibration, const Score& score);

// What a frame that has evidence gives to a span, as log-odds. Holes, flicker and tears show from
// frame to frame and hardly in one picture, so the frame's signals are a part of it.
struct SpanInput {
  float of_picture = 0;
  float of_motion = 0;  // It is 0 while the window is padded.

  float Sum() const { return of_picture + of_motion; }
};
SpanInput InputOf(const Span& span, const Calibration& calibration, const Score& score);

// Maps the median of what a span comes to in clean play to 0, and its 99th percentile to nearly 1.
SignalScale FitSpanScale(std::vector<float> log_odds);

// Gives `calibration` the scales of the signals that InputOf goes by.
void TakeScalesOfMotion(const Calibration& gray, Calibration& calibration);

// About the 99th percentile of the span's `of_motion` in clean play.
double SpreadOfMotion(const Span& span);

// For `blank`.
double PlainFaultStrangeness(const Calibration& calibration);

// Falls from 1 to 0 as strangeness rises, and reaches neither.
double Regularity(double strangeness);
double StrangenessOf(double regularity);

// The strangeness that clean play is expected to pass so often.
double AlarmLevel(const Calibration& calibration, double false_alarms_per_hour);

absl::StatusOr<Thresholds> ChooseThresholds(const Calibration& calibration,
                                            double false_alarms_per_hour);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_SCORING_CALIBRATION_H_
