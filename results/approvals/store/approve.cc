#include "results/approvals/store/approve.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/time/clock.h"
#include "base/files/atomic_file.h"
#include "base/status.h"
#include "detect/log/log_file.h"
#include "results/approvals/noise_learning.h"
#include "results/approvals/store/fitness.h"
#include "results/report/judged/judged.h"
#include "results/report/judged/machine_kind.h"
#include "results/report/stored_scan.h"
#include "results/report/test_name.h"

namespace glitchwatch {
namespace {

bool IsCalled(const InputSummary& input, const std::string& name) {
  return input.test_name == AsTestName(name) || input.input == name;
}

// It was compared with this approval, and was the same.
bool IsUnchanged(const InputSummary& input, const Approval& approval) {
  if (!input.baseline || input.baseline->frames == 0 || HasChanged(input) ||
      std::ranges::any_of(input.events, QuotesTheGame, &Event::inspector))
    return false;
  return std::ranges::any_of(input.baseline->runs, [&approval](const std::filesystem::path& run) {
    return std::ranges::count(approval.runs, run.filename().string(), &Approval::Run::file) > 0;
  });
}

Approval TargetOf(const InputSummary& input, const std::multimap<std::string, Approval>& existing,
                  const ApproveOptions& options) {
  const Approval* best = nullptr;
  for (auto [at, end] = existing.equal_range(input.test_name); at != end; ++at) {
    const Approval& one = at->second;
    const bool fits = options.tags.empty() ? one.tags.empty() || one.AppliesTo(input.tags)
                                           : HasTags(options.tags, one.tags) &&
                                                 one.tags.size() == options.tags.size();
    if (fits && (best == nullptr || one.tags.size() > best->tags.size())) best = &one;
  }
  return best != nullptr
             ? *best
             : Approval{.test = input.test_name,
                        .tags = options.tags,
                        .path = Approval::PathFor(options.folder, input.test_name, options.tags),
                        .in_force = false};
}

// Runs of one test in the same results, as from several machines, are approved together.
struct PlannedApproval {
  Approval approval;
  std::vector<std::pair<const InputSummary*, ReviewedRun>> runs;  // None if it is to be removed.
  // Every run is like those that are approved, which are then as right as they were.
  bool unchanged = true;
};

// Adds the input to its plan, or says why it cannot be approved.
absl::Status Plan(const InputSummary& input, const ApproveOptions& options,
                  const Progress& progress, PlannedApproval& plan) {
  const bool named = !options.tests.empty();
  if (IsMissing(input)) {
    plan.unchanged = false;
    return named ? absl::OkStatus()
                 : absl::FailedPreconditionError("it is missing; name it to remove its baseline");
  }
  GW_ASSIGN_OR_RETURN(ReviewedRun run, FindReviewed(input, progress));
  if (const std::string objection = named ? "" : ObjectionTo(input, run); !objection.empty())
    return absl::FailedPreconditionError(objection + "; name it to approve it all the same");
  for (const auto& [other, reviewed] : plan.runs) {
    if (options.add || other->tags != input.tags ||
        reviewed.content.checksum == run.content.checksum)
      continue;
    return absl::FailedPreconditionError(
        absl::StrCat(other->input, " and ", input.input,
                     " have one name and the same tags; scan them together, or give --add if they "
                     "are one test"));
  }
  plan.approval.still = input.still;
  plan.unchanged &= IsUnchanged(input, plan.approval);
  plan.runs.emplace_back(&input, std::move(run));
  return absl::OkStatus();
}

ApprovedRuns RunsBeside(const Approval& approval, std::span<const Approval::Run> runs) {
  ApprovedRuns beside = {.kept = true};
  for (const Approval::Run& run : runs)
    beside.files.push_back(approval.path.parent_path() / run.file);
  return beside;
}

// Its errors are those that the results list, so none is approved that nobody could have seen.
absl::StatusOr<GameLog> ReviewedLog(const InputSummary& input, const ReviewedRun& run) {
  GameLog log;
  if (input.log_sources.empty()) return log;
  GW_ASSIGN_OR_RETURN(const GameLog beside, LoadLogBeside(run.recording, {}));
  for (const std::string& source : input.log_sources) log.NoteSource(source);
  for (const ListedError& error : input.logged_errors) log.AddError(error.source, error.line, {});
  for (const GameLog::Asset& asset : beside.assets()) log.AddAsset(asset);
  return log;
}

// `now` is a StoredTime.
absl::StatusOr<std::string> Apply(PlannedApproval plan, const ApproveOptions& options,
                                  const std::string& now, const Progress& progress) {
  Approval& approval = plan.approval;
  std::vector<Approval::Run> runs;
  if (options.add || (plan.unchanged && approval.runs.size() > 1)) runs = approval.runs;
  for (const auto& [input, reviewed] : plan.runs) {
    GW_ASSIGN_OR_RETURN(const GameLog log, ReviewedLog(*input, reviewed));
    GW_ASSIGN_OR_RETURN(Approval::Run run,
                        CopyBeside(approval, reviewed.recording, reviewed.content, log, progress));
    if (std::ranges::count(runs, run.file, &Approval::Run::file) > 0) continue;
    run.by = options.by;
    run.when = absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::Now(), absl::UTCTimeZone());
    const auto build = input->tags.find("build");
    run.build = options.build.empty() && build != input->tags.end() ? build->second : options.build;
    runs.push_back(std::move(run));
  }
  if (runs.size() > kMostApprovedRuns) runs.erase(runs.begin(), runs.end() - kMostApprovedRuns);
  if (!approval.still && !runs.empty())
    GW_RETURN_IF_ERROR(
        CarryNoiseOver(RunsBeside(approval, approval.runs), RunsBeside(approval, runs), progress));
  approval.Replace(std::move(runs), now);
  GW_RETURN_IF_ERROR(MakeFolder(approval.path.parent_path()));
  GW_RETURN_IF_ERROR(approval.Save());
  return absl::StrCat(
      approval.runs.empty() ? "Removed " : "Approved ", approval.Title(),
      approval.runs.size() > 1 ? absl::StrCat(" (", approval.runs.size(), " runs)") : "");
}

absl::Status CheckAreInResults(std::span<const InputSummary> inputs,
                               const ApproveOptions& options) {
  for (const std::string& name : options.tests) {
    if (std::ranges::any_of(inputs, [&name](const auto& one) { return IsCalled(one, name); }))
      continue;
    return absl::NotFoundError(
        absl::StrCat(options.results.string(), ": has no test called '", name, "'",
                     inputs.empty() ? "" : "; its first is '" + inputs[0].test_name + "'"));
  }
  return absl::OkStatus();
}

// Names the tests that show those bugs. One that has changed in another way too is passed over.
absl::Status NameTestsOfBugs(std::span<const InputSummary> inputs, ApproveOptions& options,
                             Approved& approved) {
  std::set<int> unseen(options.bugs.begin(), options.bugs.end());
  const auto chosen = [&options](const KeptEvent& event) {
    return std::ranges::count(options.bugs, event.bug) > 0;
  };
  for (const InputSummary& input : inputs) {
    if (std::ranges::none_of(input.events, chosen)) continue;
    for (const KeptEvent& event : input.events) unseen.erase(event.bug);
    const auto other = std::ranges::find_if_not(input.events, chosen);
    other == input.events.end()
        ? options.tests.push_back(input.input)
        : approved.passed_over.push_back(absl::StrCat(input.test_name, ": it also shows bug ",
                                                      other->bug, " (", other->look, ")"));
  }
  if (unseen.empty()) return absl::OkStatus();
  return absl::NotFoundError(
      absl::StrCat(options.results.string(), ": has no bug ", *unseen.begin()));
}

}  // namespace

absl::StatusOr<Approved> Approve(ApproveOptions options, const Progress& progress) {
  GW_ASSIGN_OR_RETURN(const std::vector<InputSummary> inputs, LoadInputs({&options.results, 1}));
  Approved approved;
  GW_RETURN_IF_ERROR(NameTestsOfBugs(inputs, options, approved));
  if (!options.bugs.empty() && options.tests.empty()) return approved;
  GW_RETURN_IF_ERROR(CheckAreInResults(inputs, options));
  GW_ASSIGN_OR_RETURN(const EditLock lock, LockBaselines(options.folder));
  GW_ASSIGN_OR_RETURN(std::vector<Approval> approvals, LoadApprovals(options.folder));
  std::multimap<std::string, Approval> existing;
  for (Approval& approval : approvals) existing.emplace(approval.test, std::move(approval));

  std::map<std::filesystem::path, PlannedApproval> plans;
  std::set<std::filesystem::path> refused;  // No run of a test is approved if one cannot be.
  const bool named = !options.tests.empty();
  for (const InputSummary& input : inputs) {
    const auto is_it = [&input](const std::string& name) { return IsCalled(input, name); };
    if (named && std::ranges::none_of(options.tests, is_it)) continue;
    const Approval target = TargetOf(input, existing, options);
    // Its next run would play another way.
    if (!named && target.runs.empty() && FindGap(input.gaps, Gap::Cause::kByShots) != nullptr)
      continue;
    if (!named && !options.add && IsUnchanged(input, target)) {
      ++approved.unchanged;
      continue;
    }
    PlannedApproval& plan = plans.try_emplace(target.path, target).first->second;
    const absl::Status fit = About(input.test_name, Plan(input, options, progress, plan));
    if (progress.StopRequested()) return absl::CancelledError("stopped; nothing was approved");
    if (named) GW_RETURN_IF_ERROR(fit);
    if (!fit.ok()) {
      approved.passed_over.emplace_back(fit.message());
      refused.insert(target.path);
    }
    if (plan.runs.size() + (options.add ? plan.approval.runs.size() : 0) > kMostApprovedRuns) {
      return absl::ResourceExhaustedError(
          absl::StrCat(input.test_name, ": a test can have ", kMostApprovedRuns, " approved runs"));
    }
  }
  const std::string now = StoredTime(absl::Now());
  for (auto& [path, plan] : plans) {
    if (refused.contains(path)) continue;
    const absl::StatusOr<std::string> done = progress.StopRequested()
                                                 ? absl::CancelledError("stopped")
                                                 : Apply(std::move(plan), options, now, progress);
    approved.status = done.status();
    if (!done.ok()) break;
    approved.done.push_back(*done);
  }
  return approved;
}

}  // namespace glitchwatch
