#ifndef GLITCHWATCH_DETECT_INSPECTORS_MODEL_ACCUMULATOR_H_
#define GLITCHWATCH_DETECT_INSPECTORS_MODEL_ACCUMULATOR_H_

#include <array>
#include <optional>
#include <vector>

#include "frame/frame_stream.h"
#include "models/scoring/calibration.h"
#include "models/scoring/evidence.h"

namespace glitchwatch {

// Gathers one stream's evidence over each of kSpans. All of them are put on one scale, on which
// clean play is near 0 and seldom above 1, so that one threshold decides.
class Accumulator {
 public:
  struct Reading {
    std::array<double, kSpans.size()> strangeness = {};  // What each span comes to.
    size_t strangest = 0;                                // Which of them is highest.
    // One of them is past the level that holds an event open, and this frame adds to it.
    bool holds = false;
    // The chance of an unknown place, over the last moment and the last seconds.
    double unknown_now = 0;
    double unknown_lately = 0;

    double Highest() const { return strangeness[strangest]; }
  };

  // One that finds nothing, for a model that gives no evidence.
  Accumulator() = default;
  Accumulator(const Calibration& calibration, const Thresholds& thresholds);

  // Nothing if the score has no evidence.
  std::optional<Reading> Add(const Score& score);
  // Where the evidence of that span lies, after Add with that score.
  HeatMap Heat(size_t span, const Score& score) const;
  void Forget() { state_.reset(); }
  // What is known of the place stays.
  void ForgetFaults();

  // The state as plain numbers, with which the stream can move to another server.
  std::vector<double> Save() const;
  void Restore(const std::vector<double>& numbers);

 private:
  struct State {
    double time = 0;
    double unknown_now = 0;
    double unknown_lately = 0;
    std::array<double, kSpans.size()> means = {};
    std::vector<float> patches;  // Each one's own mean, for the span that is in one place.
  };

  double Scaled(size_t span, float log_odds) const;

  Calibration calibration_;
  std::array<SignalScale, kSpans.size()> scales_ = {};
  double holding_level_ = 0;
  double most_of_a_frame_ = 0;
  std::optional<State> state_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_INSPECTORS_MODEL_ACCUMULATOR_H_
