#ifndef GLITCHWATCH_MODELS_SCORING_SIGNALS_H_
#define GLITCHWATCH_MODELS_SCORING_SIGNALS_H_

#include <map>
#include <span>
#include <string_view>
#include <vector>

#include "frame/result.h"
#include "models/networks/architecture.h"
#include "models/scoring/scorer.h"

namespace glitchwatch {

// How training makes a signal's SignalScale.
struct SignalFit {
  double least_spread = 0;  // Keeps footage that hardly varies from making noise look like bugs.
  double weight = 0;
  double margin_alone = 0;
};

// The part of a model that a signal comes from.
enum class SignalSource : uint8_t { kFaultHead, kDecoder, kRows };

// The signals of the last ModelSpec::Smoothing() frames, oldest first. The last are the frame's
// own, of which only those higher in the table are set.
using RecentSignals = std::span<const Signals* const>;

struct SignalRule {
  std::string_view name;  // Stored in model files, so it never changes meaning.
  float Signals::* field;
  float (*compute)(const RawScore& raw, RecentSignals recent);
  SignalSource source;
  std::map<Architecture, SignalFit> fits;  // It does not count in other architectures.
};

// The mean without the highest third, which a cut or a sudden start accounts for.
float SustainedMean(std::vector<float> values);

// Every signal of the gray frames.
const std::vector<SignalRule>& SignalTable();

// Sets `signals`, to which the last of `recent` points.
void ComputeSignals(const RawScore& raw, RecentSignals recent, Signals& signals);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_SCORING_SIGNALS_H_
