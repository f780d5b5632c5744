#ifndef GLITCHWATCH_RESULTS_APPROVALS_STORE_APPROVAL_H_
#define GLITCHWATCH_RESULTS_APPROVALS_STORE_APPROVAL_H_

#include <filesystem>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "absl/time/time.h"
#include "base/files/edit_lock.h"
#include "frame/result.h"

namespace glitchwatch {

inline constexpr int kApprovalFormat = 1;
inline constexpr std::string_view kApprovalSuffix = ".approval.json";

// What is approved for one test, on machines with some tags. docs/formats.md describes its file.
struct Approval {
  struct Run {
    std::string file;  // Beside the approval. A folder, for a series of images.
    uint64_t bytes = 0;
    std::string by;
    std::string when;
    std::string build;
  };

  // What one `approve` replaced.
  struct Earlier {
    std::optional<std::vector<Run>> runs;  // Nothing if there was no approval.
    std::string until;                     // The same for all the tests of that command.
  };

  std::string test;
  Context tags;  // With none, it is the general one.
  bool still = false;
  std::vector<Run> runs;  // None if the test was removed.
  std::filesystem::path path;
  // If not, the test has no approval here: there never was one, or it was taken back.
  bool in_force = true;
  std::vector<Earlier> earlier;  // Oldest first.
  // The files of runs that are no longer approved, and since when. Tickets and running scans may
  // still name them, so they stay until they are pruned.
  std::map<std::string, std::string> retired;

  // Where a new one goes in `folder`. The names are safe on any system that checks it out.
  static std::filesystem::path PathFor(const std::filesystem::path& folder, std::string_view test,
                                       const Context& tags);
  static absl::StatusOr<Approval> Load(const std::filesystem::path& path);
  absl::Status Save() const;

  // `now` is a StoredTime. These change only the object.
  void Replace(std::vector<Run> approved, const std::string& now);
  void TakeBack(const std::string& now);  // There must be an earlier one.
  // Returns the files that were retired before then, which nothing refers to afterwards.
  std::vector<std::string> ForgetRetired(const std::string& before);

  // Such as "menu.png for gpu=amd".
  std::string Title() const;

  // Whether it is in force, and a run with these tags has all of this one's.
  bool AppliesTo(const Context& run_tags) const;
};

// In UTC and to the microsecond, so that text order is time order.
std::string StoredTime(absl::Time time);

// Held by whatever changes a folder of baselines.
absl::StatusOr<EditLock> LockBaselines(const std::filesystem::path& folder);

// Every approval under a folder, in order of path. None if the folder does not exist.
absl::StatusOr<std::vector<Approval>> LoadApprovals(const std::filesystem::path& folder);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_APPROVALS_STORE_APPROVAL_H_
