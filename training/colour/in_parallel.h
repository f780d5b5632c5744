#ifndef GLITCHWATCH_TRAINING_COLOUR_IN_PARALLEL_H_
#define GLITCHWATCH_TRAINING_COLOUR_IN_PARALLEL_H_

#include <future>
#include <vector>

#include "absl/functional/function_ref.h"
#include "base/status.h"

namespace glitchwatch {

// Calls `work` with each number below `count`. A thread stops at its first failure.
inline absl::Status InParallel(size_t count, int threads,
                               absl::FunctionRef<absl::Status(size_t)> work) {
  std::vector<std::future<absl::Status>> workers(threads);
  for (int first = 0; first < threads; ++first) {
    workers[first] = std::async(std::launch::async, [=]() -> absl::Status {
      for (size_t i = first; i < count; i += threads) GW_RETURN_IF_ERROR(work(i));
      return absl::OkStatus();
    });
  }
  absl::Status status;
  for (std::future<absl::Status>& worker : workers) status.Update(worker.get());
  return status;
}

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_COLOUR_IN_PARALLEL_H_
