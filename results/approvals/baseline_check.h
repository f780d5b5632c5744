#ifndef GLITCHWATCH_RESULTS_APPROVALS_BASELINE_CHECK_H_
#define GLITCHWATCH_RESULTS_APPROVALS_BASELINE_CHECK_H_

#include <memory>
#include <string>
#include <vector>

#include "detect/baseline/comparison.h"
#include "results/approvals/baselines.h"
#include "results/report/input_record.h"

namespace glitchwatch {

// All that a scan does about the baseline of one input: finds it, compares, and puts the outcome in
// the input's record.
class BaselineCheck {
 public:
  // All three must outlive it.
  BaselineCheck(const Baselines& baselines, const Config& config, InputRecord& record)
      : baselines_(baselines), config_(config), record_(record) {}

  // Call before the input is opened with `reading`, which it may change. `path` may be empty.
  absl::Status Start(const std::filesystem::path& path, ReadOptions& reading,
                     const Progress& progress);
  absl::Status Add(const DecodedFrame& decoded, const Frame& frame);

  // Call once the record has every other result but the incidents, of which it removes those that
  // the comparison knows better. `read` is how the reading of the input ended.
  absl::Status Finish(const absl::Status& read, std::vector<Incident>& incidents,
                      std::vector<std::string>& notes, std::vector<std::string>& unseen);

 private:
  void NoteNoise(const Coverage& coverage, bool whole, std::vector<std::string>& notes) const;

  const Baselines& baselines_;
  const Config& config_;
  InputRecord& record_;
  Baseline baseline_;
  std::vector<std::string> noise_notes_;
  BaselineUse use_;
  std::unique_ptr<BaselineComparison> comparison_;  // Null if there is nothing to compare with.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_APPROVALS_BASELINE_CHECK_H_
