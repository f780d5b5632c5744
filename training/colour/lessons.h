#ifndef GLITCHWATCH_TRAINING_COLOUR_LESSONS_H_
#define GLITCHWATCH_TRAINING_COLOUR_LESSONS_H_

#include <cstdint>
#include <optional>
#include <vector>

#include "base/progress.h"
#include "base/random.h"
#include "models/networks/example.h"
#include "training/faults/picture_faults.h"
#include "training/footage/hard_cases.h"
#include "training/teacher/teacher.h"

namespace glitchwatch {

// Makes the colour network's examples. Over half have a made-up fault, and half are of the few that
// the teacher had time to describe. What is drawn depends only on the seed, on how many those are,
// and on the hard cases.
class Lessons {
 public:
  // The pictures must outlive it. `compressed` are some of them after a poor video codec.
  Lessons(std::vector<const Image*> pictures, std::vector<Image> compressed, uint64_t seed);

  // Has the teacher describe up to `most` examples, and fewer once `seconds` have passed. An empty
  // `projection` is set to one that suits them.
  absl::Status Prepare(const Teacher& teacher, const Compute& compute, int64_t most,
                       std::optional<double> seconds, Array& projection, const Progress& progress);

  int64_t described() const { return std::ssize(features_); }

  HardCases& hard_cases() { return hard_cases_; }

  // Some are hard cases, and some are compressed. Thread-safe.
  const Image& AnyCleanPicture(Random& random) const;

  // After Prepare. Thread-safe.
  std::vector<ColourExample> Draw(int64_t step, int shard) const;

 private:
  ColourExample Make(const Image& picture, bool faulty, Random& random) const;
  ColourExample Make(int64_t moment, bool faulty, Random& random) const;
  int64_t AnyMoment(Random& random) const;
  // One of those that the teacher is shown.
  ColourExample Shown(int64_t number) const;
  ColourExample Described(Random& random) const;
  ColourExample Undescribed(Random& random) const;
  absl::StatusOr<Array> DescribeBatch(const Teacher& teacher, int64_t batch) const;

  std::vector<const Image*> pictures_;  // Shuffled.
  const std::vector<Image> compressed_;
  const Random random_;
  const AssetFaultMaker faults_;
  HardCases hard_cases_;
  std::vector<std::vector<Feature>> features_;
};

// Draws a made-up effect, which hides some of the fault that it lies over.
void AddEffectTo(ColourExample& example, Random& random);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_COLOUR_LESSONS_H_
