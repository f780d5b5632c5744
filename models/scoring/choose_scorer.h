#ifndef GLITCHWATCH_MODELS_SCORING_CHOOSE_SCORER_H_
#define GLITCHWATCH_MODELS_SCORING_CHOOSE_SCORER_H_

#include <functional>
#include <memory>
#include <string>

#include "models/compute.h"
#include "models/model.h"
#include "models/scoring/scorer.h"

namespace glitchwatch {

struct ChosenScorer {
  std::unique_ptr<Scorer> scorer;
  std::string warning;  // Why it is the plain one, if a tuned one was tried.
};

// The tuned scorer for this model and device, if there is one and it agrees with the plain one.
absl::StatusOr<ChosenScorer> ChooseScorer(const Model& model, const Compute& compute);

using ScorerChooser = std::function<absl::StatusOr<ChosenScorer>(const Model&, const Compute&)>;

// Scores a made-up window with each, and fails if they differ by more than `precision` explains.
absl::Status CheckAgreement(const Scorer& tuned, const Scorer& plain, const ModelSpec& spec,
                            Precision precision);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_SCORING_CHOOSE_SCORER_H_
