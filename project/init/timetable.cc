#include "project/init/timetable.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "base/work_queue.h"

namespace glitchwatch {

absl::Status Timetable::Begun::InTime(absl::FunctionRef<absl::Status(const Progress&)> work) const {
  constexpr double kLookSeconds = 0.1;
  constexpr double kSecondsToStart = 20;  // A game takes some before any of its play counts.
  std::atomic<bool> over = false;
  const Stopwatch stopwatch;
  const std::jthread timer = Periodically(kLookSeconds, [&] {
    over = progress.StopRequested() || stopwatch.Seconds() > seconds + kSecondsToStart;
  });
  Progress limited = progress;
  limited.stop = &over;
  limited.update = [&](const Progress::Update& update) {
    const double left = std::max(0.0, seconds - stopwatch.Seconds());
    progress.update({update.text, std::min(left, update.seconds_left.value_or(left))});
  };
  const absl::Status status = work(limited);
  return progress.StopRequested() ? absl::CancelledError("stopped") : status;
}

Timetable::Begun Timetable::Next() {
  double all = 0;
  double to_come = 0;
  bool fills = false;
  for (size_t i = 0; i < steps_.size(); ++i) {
    all += steps_[i].weight;
    if (i >= next_) to_come += steps_[i].weight;
    if (i >= next_) fills |= steps_[i].fills_its_time;
  }
  const double start = stopwatch_.Seconds();
  const double for_each_weight = std::max((seconds_ - start) / to_come, seconds_ / all / 2);
  const Step& step = steps_.at(next_++);
  const std::string label = absl::StrCat("Step ", next_, " of ", steps_.size());
  progress_.note(absl::StrCat(label, ": ", step.name, "."));
  Begun begun = {step.weight * for_each_weight, progress_};
  begun.progress.update = [=, this, share = begun.seconds,
                           later = to_come / step.weight - 1](const Progress::Update& update) {
    const double spent = stopwatch_.Seconds() - start;
    std::optional<double> left = update.seconds_left;
    if (fills) {
      left = left.value_or(std::max(0.0, share - spent)) + later * share;
    } else if (left.has_value()) {
      *left += later * (spent + *left);
    }
    progress_.update({absl::StrCat(label, ": ", update.text), left});
  };
  return begun;
}

}  // namespace glitchwatch
