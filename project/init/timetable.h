#ifndef GLITCHWATCH_PROJECT_INIT_TIMETABLE_H_
#define GLITCHWATCH_PROJECT_INIT_TIMETABLE_H_

#include <optional>
#include <string>
#include <vector>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "base/progress.h"
#include "base/stopwatch.h"

namespace glitchwatch {

// Shares the time that is left among the steps of a long job that are still to come, and tells how
// far the whole has got.
class Timetable {
 public:
  struct Step {
    std::string name;
    double weight = 1;
    bool fills_its_time = false;  // If not, it takes as long as its work does.
  };

  struct Begun {
    double seconds = 0;  // That it should take.
    Progress progress;   // It is good for as long as the Timetable is.

    // For work that keeps what it has when it is asked to stop: asks it when its time is up. The
    // user's own request is still an error.
    absl::Status InTime(absl::FunctionRef<absl::Status(const Progress&)> work) const;
  };

  // `progress` must outlive it.
  Timetable(std::vector<Step> steps, double seconds, const Progress& progress)
      : steps_(std::move(steps)), seconds_(seconds), progress_(progress) {}

  // However late it is, each gets at least half of the share that it had at first.
  Begun Next();

 private:
  const std::vector<Step> steps_;
  const double seconds_;
  const Progress& progress_;
  const Stopwatch stopwatch_;
  size_t next_ = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_INIT_TIMETABLE_H_
