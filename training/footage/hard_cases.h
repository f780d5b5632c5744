#ifndef GLITCHWATCH_TRAINING_FOOTAGE_HARD_CASES_H_
#define GLITCHWATCH_TRAINING_FOOTAGE_HARD_CASES_H_

#include <cstdint>
#include <span>
#include <vector>

#include "base/random.h"
#include "models/arrays.h"
#include "models/networks/example.h"

namespace glitchwatch {

// The clean moments that a network takes for faulty, so that it is shown them again. They are the
// rare ones, such as deaths, menus and loading, and would otherwise set the threshold.
class HardCases {
 public:
  // Of moments that are numbered from 0.
  explicit HardCases(int64_t count);

  // One that is the likelier the more it alarmed the network when last shown. Any, at first.
  int64_t Draw(Random& random) const;
  void Note(std::span<const FalseAlarm> alarms);

  // For a checkpoint. An array of other footage is ignored.
  Array Export() const;
  void Import(const Array& array);

 private:
  std::vector<float> weights_;
  std::vector<float> showings_;
  std::vector<double> running_sums_;  // Of the weights.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FOOTAGE_HARD_CASES_H_
