#include "results/approvals/store/upkeep.h"

#include <algorithm>
#include <map>

#include "absl/time/clock.h"
#include "base/files/beside.h"
#include "base/status.h"
#include "detect/log/log_file.h"
#include "results/approvals/noise_file.h"
#include "results/approvals/store/approval.h"
#include "results/report/test_name.h"

namespace glitchwatch {
namespace {

// With what lies beside it.
absl::Status DeleteRun(const std::filesystem::path& path) {
  std::error_code error;
  std::filesystem::remove(NoisePath(path), error);
  std::filesystem::remove(BesideRecording(path, kGameLogSuffix), error);
  std::filesystem::remove_all(path, error);
  return error ? About(path.string(), absl::ErrnoToStatus(error.value(), "cannot be deleted"))
               : absl::OkStatus();
}

}  // namespace

absl::StatusOr<std::vector<std::string>> UndoApproval(const std::filesystem::path& folder,
                                                      std::span<const std::string> tests) {
  GW_ASSIGN_OR_RETURN(const EditLock lock, LockBaselines(folder));
  GW_ASSIGN_OR_RETURN(std::vector<Approval> approvals, LoadApprovals(folder));
  std::erase_if(approvals, [](const Approval& approval) { return approval.earlier.empty(); });
  // When each test was last approved. Without tests they count as one, of no name.
  const auto group = [&tests](const Approval& approval) {
    return tests.empty() ? "" : approval.test;
  };
  std::map<std::string, std::string> latest;
  for (const std::string& test :
       tests.empty() ? std::vector<std::string>{""} : std::vector(tests.begin(), tests.end()))
    latest[AsTestName(test)];
  for (const Approval& approval : approvals) {
    if (const auto found = latest.find(group(approval)); found != latest.end())
      found->second = std::max(found->second, approval.earlier.back().until);
  }
  for (const auto& [test, when] : latest) {
    if (!when.empty()) continue;
    return About(folder.string(),
                 absl::NotFoundError(absl::StrCat("has no approval to take back",
                                                  test.empty() ? "" : " for ", test)));
  }
  std::vector<std::string> done;
  for (Approval& approval : approvals) {
    const auto found = latest.find(group(approval));
    if (found == latest.end() || found->second != approval.earlier.back().until) continue;
    approval.TakeBack(StoredTime(absl::Now()));
    GW_RETURN_IF_ERROR(approval.Save());
    done.push_back("Took back the approval of " + approval.Title());
  }
  return done;
}

absl::StatusOr<int64_t> PruneBaselines(const std::filesystem::path& folder, double days) {
  GW_ASSIGN_OR_RETURN(const EditLock lock, LockBaselines(folder));
  GW_ASSIGN_OR_RETURN(std::vector<Approval> approvals, LoadApprovals(folder));
  const std::string limit = StoredTime(absl::Now() - absl::Hours(24 * days));
  int64_t deleted = 0;
  for (Approval& approval : approvals) {
    const std::vector<std::string> files = approval.ForgetRetired(limit);
    if (files.empty()) continue;
    GW_RETURN_IF_ERROR(approval.Save());
    for (const std::string& file : files) {
      GW_RETURN_IF_ERROR(DeleteRun(approval.path.parent_path() / file));
      ++deleted;
    }
  }
  return deleted;
}

absl::Status ForgetTest(const std::filesystem::path& folder, const std::string& test) {
  GW_ASSIGN_OR_RETURN(const EditLock lock, LockBaselines(folder));
  GW_ASSIGN_OR_RETURN(std::vector<Approval> approvals, LoadApprovals(folder));
  for (Approval& approval : approvals) {
    if (approval.test != test && !(approval.still && approval.test.starts_with(test + "/")))
      continue;
    if (std::error_code error; !std::filesystem::remove(approval.path, error))
      return About(approval.path.string(), absl::ErrnoToStatus(error.value(), "cannot be deleted"));
    approval.Replace({}, "");
    for (const auto& [file, since] : approval.retired)
      GW_RETURN_IF_ERROR(DeleteRun(approval.path.parent_path() / file));
  }
  return absl::OkStatus();
}

}  // namespace glitchwatch
