#ifndef GLITCHWATCH_MODELS_SCORING_EVIDENCE_H_
#define GLITCHWATCH_MODELS_SCORING_EVIDENCE_H_

#include <array>
#include <optional>
#include <span>
#include <string_view>
#include <vector>

#include "frame/result.h"

namespace glitchwatch {

// What a detector finds in one frame. It decides nothing: detect/inspectors/model/accumulator.h
// does.
struct Evidence {
  Size patches;
  std::vector<float> log_odds;  // Of a fault in each patch, row by row.
  float unknown_place = 0;      // The chance that what looks odd is merely a place never shown,
  float other_game = 0;         // and that it is not even of this game.

  // For reports.
  std::optional<int> nearest_view;               // If the detector keeps views.
  std::string_view look = "unfamiliar picture";  // Of the most suspect patches, in static text.
  std::vector<float> embedding;                  // The same, as kEvidenceEmbeddingLength numbers.

  bool IsOfAnUnknownPlace() const { return unknown_place > 0.5F; }
};

inline constexpr size_t kEvidenceEmbeddingLength = 44;
inline constexpr float kMaskedLogOdds = -30;

// What a span follows.
enum class Following : uint8_t {
  kSuspects,      // The most suspect patches, wherever they are.
  kEachOwnPatch,  // The same patches must be suspect all the while.
  kRows,          // How unevenly the rows change pace. A torn picture has no faulty patch.
};

// One way of summing evidence up.
struct Span {
  std::string_view name;  // Of its scale in a model's calibration, so it never changes meaning.
  Following following;
  // The log-odds that a signal of motion adds at its 99th percentile in clean play.
  double motion = 0;
  double share = 0;    // So much of the picture, where it is most suspect,
  double seconds = 0;  // over about so long.
};

// The first gives a frame its regularity. docs/method.md says how they were chosen.
inline constexpr std::array kSpans = {
    Span{"frame", Following::kSuspects, 2, 1.0 / 64},
    Span{"moment", Following::kSuspects, 1, 1.0 / 24, 0.4},
    Span{"lasting", Following::kSuspects, 0, 1.0 / 24, 3},
    Span{"in_one_place", Following::kEachOwnPatch, 0, 1.0 / 96, 3},
    Span{"torn", Following::kRows, 2}};

// The mean of the highest values, of which it takes that share and at least one.
float HottestMean(std::span<const float> values, double share);

// The peak stands out, however suspect the patches about it are.
HeatMap HeatOf(std::span<const float> log_odds, Size patches);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_SCORING_EVIDENCE_H_
