#include "training/loop/schedule.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"

namespace glitchwatch {
namespace {

// A step's shards wait for one another, so an idle machine gives them less than all of its cores.
constexpr double kLeastUseOfACore = 0.7;
constexpr double kLeastShareOfWork = 0.5;
// Past this, more steps add little.
constexpr int64_t kPlentyOfSteps = 2000;

}  // namespace

void Schedule::NoteStep(double wall_seconds, double cpu_seconds) {
  const double work =
      options_.cores == 0
          ? wall_seconds
          : std::min(wall_seconds, cpu_seconds / (kLeastUseOfACore * options_.cores));
  ++steps_;
  work_seconds_ += work;
  last_step_ = options_.deadline ? wall_seconds : work;
  spent_ += last_step_;
}

double Schedule::ShareOfTime() const {
  if (!options_.seconds.has_value()) return 0;
  const double share = (spent_ + last_step_) / std::max(*options_.seconds, 1e-9);
  if (options_.deadline) return share;
  return std::min(share, static_cast<double>(steps_) / static_cast<double>(options_.fewest_steps));
}

double Schedule::ShareDone() const {
  if (!options_.steps.has_value()) return std::min(ShareOfTime(), 1.0);
  return static_cast<double>(steps_) / static_cast<double>(*options_.steps);
}

bool Schedule::IsOver() const { return steps_ > 0 && std::max(ShareDone(), ShareOfTime()) >= 1; }

double Schedule::SecondsLeft() const {
  const double by_clock = options_.seconds.value_or(HUGE_VAL) - spent_;
  const double by_steps = options_.steps.has_value() ? spent_ * (1 / ShareDone() - 1) : HUGE_VAL;
  return std::max(0.0, std::min(by_clock, by_steps));
}

absl::Status Schedule::CheckEnough() const {
  if (options_.steps.has_value() && steps_ >= *options_.steps) return absl::OkStatus();
  if (steps_ < options_.fewest_steps) {
    return absl::DeadlineExceededError(
        absl::StrFormat("--minutes ran out after %d of the %d steps that are needed", steps_,
                        options_.fewest_steps));
  }
  const double share = work_seconds_ / spent_;
  if (share >= kLeastShareOfWork || steps_ >= kPlentyOfSteps) return absl::OkStatus();
  return absl::UnavailableError(absl::StrFormat(
      "the machine is busy: training had %.0f%% of its time, and --minutes ran out after %d steps",
      100 * share, steps_));
}

}  // namespace glitchwatch
