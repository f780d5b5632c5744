#ifndef GLITCHWATCH_EVAL_COMPARISON_H_
#define GLITCHWATCH_EVAL_COMPARISON_H_

#include <string>
#include <vector>

#include "eval/evaluation.h"

namespace glitchwatch {

// Two models on the same clips.
struct ModelComparison {
  struct Row {
    std::string measure;
    double before = 0;
    double after = 0;
    bool worse = false;  // By more than two trainings of one model usually differ.
  };

  std::vector<Row> rows;

  bool Worse() const;
  std::vector<std::string> Table() const;
};

// Each is judged at its first rate of false alarms.
ModelComparison Compare(const Evaluation& before, const Evaluation& after);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_EVAL_COMPARISON_H_
