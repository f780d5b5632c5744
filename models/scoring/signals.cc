#include "models/scoring/signals.h"

#include <algorithm>
#include <cmath>
#include <numeric>

namespace glitchwatch {
namespace {

template <float RawScore::* kValue>
float AsScored(const RawScore& raw, RecentSignals /*recent*/) {
  return raw.*kValue;
}

// The log-odds of the mean probability, newer frames counting more. In a mean of log-odds one
// glaring frame would outweigh the clean ones after it.
template <float Signals::* kLogOdds>
float Smoothed(const RawScore& /*raw*/, RecentSignals recent) {
  constexpr double kFading = 0.85;
  double faulty = 0;
  double clean = 0;
  for (const Signals* frame : recent) {
    const double odds = std::exp(std::clamp<double>(frame->*kLogOdds, -100, 100));
    faulty = kFading * faulty + odds / (1 + odds);
    clean = kFading * clean + 1 / (1 + odds);
  }
  return static_cast<float>(std::log(faulty / clean));
}

template <float Signals::* kValue>
float Sustained(const RawScore& /*raw*/, RecentSignals recent) {
  std::vector<float> values;
  for (const Signals* frame : recent) values.push_back(frame->*kValue);
  return SustainedMean(std::move(values));
}

}  // namespace

float SustainedMean(std::vector<float> values) {
  std::ranges::sort(values);
  values.resize(values.size() - values.size() / 3);
  return std::accumulate(values.begin(), values.end(), 0.F) / static_cast<float>(values.size());
}

const std::vector<SignalRule>& SignalTable() {
  using enum Architecture;
  static const std::vector<SignalRule> kTable = {
      {.name = "fault",
       .field = &Signals::fault,
       .compute = AsScored<&RawScore::fault>,
       .source = SignalSource::kFaultHead,
       .fits = {{kV1, {.least_spread = 2, .weight = 0.15, .margin_alone = 0.8}}}},
      {.name = "lasting_fault",
       .field = &Signals::lasting_fault,
       .compute = Smoothed<&Signals::fault>,
       .source = SignalSource::kFaultHead,
       .fits = {{kV1, {.least_spread = 2, .weight = 0.3, .margin_alone = 1}}}},
      {.name = "unfamiliarity",
       .field = &Signals::unfamiliarity,
       .compute = AsScored<&RawScore::unfamiliarity>,
       .source = SignalSource::kDecoder,
       .fits = {{kV1, {.least_spread = 0.1, .weight = 0.15, .margin_alone = 1.2}},
                {kPaper, {.least_spread = 0.1, .weight = 1}}}},
      {.name = "row_jump",
       .field = &Signals::row_jump,
       .compute = AsScored<&RawScore::row_jump>,
       .source = SignalSource::kRows},
      {.name = "judder",
       .field = &Signals::judder,
       .compute = Sustained<&Signals::row_jump>,
       .source = SignalSource::kRows,
       .fits = {{kV1, {.least_spread = 0.2, .weight = 0.15, .margin_alone = 2.2}}}},
  };
  return kTable;
}

void ComputeSignals(const RawScore& raw, RecentSignals recent, Signals& signals) {
  for (const SignalRule& rule : SignalTable()) signals.*rule.field = rule.compute(raw, recent);
}

}  // namespace glitchwatch
