#include "project/check/check.h"

#include <algorithm>
#include <set>

#include "base/files/atomic_file.h"
#include "base/files/edit_lock.h"
#include "base/status.h"
#include "base/text/text.h"
#include "project/check/conclusion.h"
#include "project/play/project_tests.h"
#include "results/history/add.h"
#include "results/report/formats/quoting.h"
#include "results/report/judged/judged.h"
#include "results/report/merge.h"
#include "results/report/output_folder.h"
#include "results/report/stored_scan.h"

namespace glitchwatch {
namespace {

// First of all, so that no failure leaves an earlier verdict where a CI job looks for this one.
absl::Status SetResultsAside(const ProjectFolder& folder) {
  if (!folder.HasFinishedCheck()) return RemoveWhole(folder.latest());
  GW_RETURN_IF_ERROR(RemoveWhole(folder.previous()));
  return MoveWhole(folder.latest(), folder.previous());
}

absl::Status ChooseTests(const ProjectTests& tests, const CheckOptions& options,
                         ProjectTests::Round& round) {
  std::vector<PlayTest> chosen;
  for (const std::string& name : options.tests.empty() ? tests.names() : options.tests) {
    const std::string* test = options.tests.empty() ? &name : tests.Find(name);
    if (test == nullptr) {
      return absl::NotFoundError(
          absl::StrCat("there is no test called '", name, "'",
                       tests.names().empty() ? "" : "; the first is '" + tests.names()[0] + "'"));
    }
    chosen.push_back({*test});
  }
  if (chosen.empty()) return absl::NotFoundError("there is no test; glitchwatch init finds some");
  GW_ASSIGN_OR_RETURN(const std::vector<PlayTest> shard, TakeShard(chosen, options.shard));
  if (shard.empty())
    return absl::InvalidArgumentError("--shard: there are fewer tests than shards");
  std::set<std::string> own;
  for (const PlayTest& test : shard) own.insert(test.name);
  for (const PlayTest& test : chosen)
    (own.contains(test.name) ? round.tests : round.other_shards).push_back(test.name);
  round.looks_for_missing = options.tests.empty() && own.contains(chosen[0].name);
  return absl::OkStatus();
}

// One at a time, in case the tests got in each other's way.
absl::Status PlayFailedTestsAgain(const ProjectTests& tests, ProjectTests::Round round,
                                  Summary& summary, const Progress& progress) {
  std::set<std::string> failed;
  for (const InputSummary& input : summary.inputs) {
    const std::string* test = tests.Find(input.test_name);
    if (test != nullptr && JudgementOf(input) == Judgement::kFailed) failed.insert(*test);
  }
  if (failed.empty()) return absl::OkStatus();
  progress.note(
      absl::StrCat("Playing ", Counted(std::ssize(failed), "failed test"), " once more."));
  round = {{failed.begin(), failed.end()},
           round.output / kSecondPlayFolder,
           round.tags,
           round.policy,
           /*jobs=*/1};
  GW_ASSIGN_OR_RETURN(const Summary second, tests.Judge(round, progress));
  for (InputSummary& input : summary.inputs) {
    const auto again = std::ranges::find(second.inputs, input.test_name, &InputSummary::test_name);
    if (again == second.inputs.end() || JudgementOf(input) != Judgement::kFailed) continue;
    if (JudgementOf(*again) == Judgement::kPassed) input.second_play = SecondPlay::kPassed;
    if (JudgementOf(*again) == Judgement::kFailed) input.second_play = SecondPlay::kFailed;
  }
  return absl::OkStatus();
}

// Those of a scan's own are written with no folder.
absl::Status WriteOwnVerdict(Summary& summary, const std::filesystem::path& folder) {
  for (InputSummary& input : summary.inputs) input.folder.clear();
  return WriteVerdict(summary, folder);
}

absl::StatusOr<Summary> PlayTests(const Project& project, CheckOptions options,
                                  const Policy& policy, const Progress& progress) {
  options.build.Complete(project);
  GW_RETURN_IF_ERROR(CheckBuildName(options.build.name));
  GW_ASSIGN_OR_RETURN(const ProjectTests tests, ProjectTests::Load(project, progress));
  ProjectTests::Round round = {.output = options.OutputFor(project),
                               .tags = options.build.Tags(),
                               .policy = policy,
                               .jobs = options.jobs};
  round.tags.insert(options.tags.begin(), options.tags.end());
  GW_RETURN_IF_ERROR(ChooseTests(tests, options, round));
  GW_ASSIGN_OR_RETURN(Summary summary, tests.Judge(round, progress));
  if (project.settings.subject.IsGame() && options.plays_twice && !progress.StopRequested())
    GW_RETURN_IF_ERROR(PlayFailedTestsAgain(tests, round, summary, progress));
  if (progress.StopRequested()) return summary;
  if (!project.settings.subject.recordings.empty() &&
      std::ranges::any_of(summary.inputs, [](const InputSummary& input) {
        return input.baseline.has_value() && input.baseline->runs.empty();
      }))
    summary.notes.emplace_back("if these recordings are free play, set compare = false");
  for (InputSummary& input : summary.inputs) {
    input.folder = round.output;
    std::vector<std::string> words = {"glitchwatch", "check", "--test=" + input.test_name, "-o",
                                      "again"};
    if (!options.folder.empty()) words.push_back("." / options.folder);
    input.command = ShellLine(words);
  }
  GW_RETURN_IF_ERROR(
      Conclude(project, options.build, policy, options.output.empty(), summary, progress));
  GW_RETURN_IF_ERROR(WriteOwnVerdict(summary, round.output));
  return summary;
}

// They are copied in, so that the project's results are whole by themselves.
absl::StatusOr<std::vector<std::filesystem::path>> CopyShards(
    std::span<const std::filesystem::path> given, const std::filesystem::path& to) {
  std::vector<std::filesystem::path> copies;
  for (const std::filesystem::path& folder : FindScans(given)) {
    GW_RETURN_IF_ERROR(StoredScan::Load(folder).status());
    GW_RETURN_IF_ERROR(
        CopyWhole(folder, copies.emplace_back(to / absl::StrCat("shard-", copies.size() + 1))));
  }
  return copies;
}

absl::Status TakeBuildOfShards(const Summary& summary, BuildIdentity& build) {
  for (const InputSummary& input : summary.inputs) {
    const Context::value_type* name = FindTag(input.tags, "build");
    if (name == nullptr) continue;
    if (!build.name.empty() && build.name != name->second) {
      return absl::InvalidArgumentError(absl::StrCat("the shards are of two builds, ", build.name,
                                                     " and ", name->second,
                                                     "; give each the same --build"));
    }
    build.name = name->second;
    if (const Context::value_type* branch = FindTag(input.tags, "branch"))
      build.branch = branch->second;
  }
  return absl::OkStatus();
}

// So that `approve --bug` and `known`, which read a shard's own files, go by the same numbers.
absl::Status RenumberShard(const Summary& whole, const std::filesystem::path& shard) {
  GW_ASSIGN_OR_RETURN(StoredScan scan, StoredScan::Load(shard));
  Summary own = std::move(scan).TakeSummary();
  own.numbered_by_history = whole.numbered_by_history;
  own.inputs.clear();
  std::ranges::copy_if(whole.inputs, std::back_inserter(own.inputs),
                       [&shard](const InputSummary& input) { return input.folder == shard; });
  return WriteOwnVerdict(own, shard);
}

absl::StatusOr<Summary> JoinShards(const Project& project, CheckOptions options,
                                   const Policy& policy, const Progress& progress) {
  const std::filesystem::path output = project.folder.latest();
  GW_ASSIGN_OR_RETURN(const auto copies, CopyShards(options.shards, output));
  GW_ASSIGN_OR_RETURN(Summary summary, Gather({copies}));
  GW_RETURN_IF_ERROR(TakeBuildOfShards(summary, options.build));
  options.build.Complete(project);
  GW_RETURN_IF_ERROR(Conclude(project, options.build, policy, /*keeps=*/true, summary, progress));
  for (const std::filesystem::path& copy : copies) GW_RETURN_IF_ERROR(RenumberShard(summary, copy));
  GW_RETURN_IF_ERROR(WriteVerdict(summary, output));
  return summary;
}

}  // namespace

absl::StatusOr<Summary> Check(Project project, CheckOptions options, const Progress& progress) {
  Subject& subject = project.settings.subject;
  if (!options.folder.empty()) {
    if (subject.IsGame())
      return absl::InvalidArgumentError("this project plays a game, and takes no folder");
    std::error_code ignored;
    (subject.recordings.empty() ? subject.screenshots : subject.recordings) =
        proximate(options.folder, project.folder.FromRoot(), ignored);
  }
  const auto run = [&]() -> absl::StatusOr<Summary> {
    GW_ASSIGN_OR_RETURN(const Policy policy, project.LoadPolicy());
    return options.shards.empty() ? PlayTests(project, options, policy, progress)
                                  : JoinShards(project, options, policy, progress);
  };
  if (!options.output.empty()) return run();
  GW_ASSIGN_OR_RETURN(const EditLock lock, EditLock::Take({project.folder.latest()}));
  GW_RETURN_IF_ERROR(SetResultsAside(project.folder));
  GW_RETURN_IF_ERROR(WriteFileAtomically(project.folder.unfinished(), ""));
  GW_ASSIGN_OR_RETURN(Summary summary, run());
  GW_RETURN_IF_ERROR(RemoveWhole(project.folder.unfinished()));
  return summary;
}

}  // namespace glitchwatch
