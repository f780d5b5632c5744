#include "models/scoring/look.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "models/scoring/evidence.h"
#include "models/scoring/signals.h"

namespace glitchwatch {
namespace {

// In the order of Family. Old content stays on the screen where nothing was drawn over it.
constexpr std::array<std::string_view, kFamilyCount> kLooks = {
    "flat patch",        "odd pattern",   "smeared texture", "misplaced picture",
    "hole in the world", "flicker",       "warped shapes",   "wrong lighting",
    "torn picture",      "blank picture", "wrong brightness"};

// A source's highest signal, on the scale where clean play reaches 1 in one frame of a hundred.
double Alarm(SignalSource source, const Calibration& calibration, const Signals& signals) {
  double strongest = -HUGE_VAL;
  for (const SignalRule& rule : SignalTable()) {
    const auto scale = calibration.scales.find(rule.name);
    if (rule.source == source && scale != calibration.scales.end())
      strongest = std::max(strongest, scale->second.Scaled(signals.*rule.field));
  }
  return strongest;
}

// Each network's part counts by how alarmed it is. The length stays 1.
void AppendEmbedding(const Evidence* evidence, double motion, double colour,
                     std::vector<float>& embedding) {
  const size_t first = embedding.size();
  embedding.resize(first + kEvidenceEmbeddingLength);
  if (evidence == nullptr) return;
  const auto weight = [](double alarm) { return std::clamp(alarm, 0.1, 2.0); };
  const auto share = static_cast<float>(weight(colour) / (weight(motion) + weight(colour)));
  std::ranges::copy(evidence->embedding, &embedding[first]);
  for (size_t i = 0; i < embedding.size(); ++i)
    embedding[i] *= std::sqrt(i < first ? 1 - share : share);
}

// The ConvLSTM alone knows what is wrong over time, and whole frames that are.
bool OnlyMotionTells(std::optional<Family> family) {
  return family == Family::kStale || family == Family::kFlicker || family == Family::kTear ||
         family == Family::kBlank;
}

}  // namespace

void DescribeLook(RawScore raw, const Model& model, Score& score) {
  const Calibration& gray = model.GrayCalibration();
  const double motion = Alarm(SignalSource::kFaultHead, gray, score.signals);
  const bool only_unfamiliar =
      motion < 1 && Alarm(SignalSource::kDecoder, gray, score.signals) > motion;
  score.look = !raw.family.has_value() || only_unfamiliar
                   ? "unfamiliar picture"
                   : kLooks[static_cast<size_t>(*raw.family)];
  score.heat_map = std::move(raw.heat_map);
  score.embedding = std::move(raw.embedding);
  const Evidence* evidence = score.evidence.get();
  const double strangeness = StrangenessOf(score.regularity);
  if (model.appearance != nullptr) AppendEmbedding(evidence, motion, strangeness, score.embedding);
  if (evidence == nullptr) return;
  // The picture is of whichever has risen more above clean play.
  const Span& frame = kSpans.front();
  const SpanInput input = InputOf(frame, model.calibration, score);
  const double risen = input.of_picture - model.calibration.scales.find(frame.name)->second.center;
  if (motion > 1 && input.of_motion > risen) return;
  score.heat_map = HeatOf(evidence->log_odds, evidence->patches);
  if (motion <= 1.5 || !OnlyMotionTells(raw.family) || strangeness >= motion + 2)
    score.look = evidence->look;
}

}  // namespace glitchwatch
