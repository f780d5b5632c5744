#ifndef GLITCHWATCH_RESULTS_APPROVALS_BASELINES_H_
#define GLITCHWATCH_RESULTS_APPROVALS_BASELINES_H_

#include <filesystem>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "results/approvals/noise_learning.h"
#include "results/approvals/store/approval.h"

namespace glitchwatch {

// What one test is compared with.
struct Baseline {
  ApprovedRuns runs;
  std::vector<std::string> builds;  // That they are of, where that is known.
};

// What --baseline names, and which of it goes with each test. Each path is one recording, a folder
// of them, or a folder that `approve` keeps. Several paths give a test several approved runs.
class Baselines {
 public:
  // A folder that does not exist yet has no baseline. `inputs` is how many are to be compared.
  static absl::StatusOr<Baselines> Open(std::span<const std::filesystem::path> paths, bool stills,
                                        size_t inputs);

  // Tests are named as by AsTestName.

  // It has no run if the test has no baseline. In a kept folder, the approval that has the most of
  // `tags` and no other tag is taken. `is_file` says that the test's name ends in an extension.
  absl::StatusOr<Baseline> Of(const std::string& test, bool is_file, const Context& tags) const;
  // The tests that have a baseline, and that none of these files stands for.
  std::vector<std::string> Missing(std::span<const std::string> tests, const Context& tags) const;

  bool stills() const { return stills_; }
  // Where `approve` would keep them. Empty if no folder was given.
  const std::filesystem::path& folder() const { return folder_; }

 private:
  struct Source {
    std::filesystem::path only;  // One recording, for the one input.
    std::multimap<std::string, Approval> approvals;
    std::map<std::string, std::filesystem::path> plain;  // By path below the folder.
    std::multimap<std::string, std::string> by_stem;     // The same names, without extensions.

    const Approval* ApprovalOf(const std::string& test, const Context& tags) const;
    // Null if there is none.
    const std::string* PlainNameOf(const std::string& test, bool is_file) const;
  };

  absl::Status AddFolder(const std::filesystem::path& folder, size_t inputs);

  std::vector<Source> sources_;
  std::filesystem::path folder_;
  bool stills_ = false;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_APPROVALS_BASELINES_H_
