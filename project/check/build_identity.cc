#include "project/check/build_identity.h"

#include <algorithm>
#include <cstdlib>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "project/folder/git.h"
#include "results/history/lanes.h"
#include "results/history/look_up.h"

namespace glitchwatch {
namespace {

constexpr size_t kShortCommit = 10;

// Of GitHub Actions, GitLab, Azure Pipelines, Buildkite, CircleCI, TeamCity and Jenkins. A pull
// request's own branch comes before the name of its merge.
constexpr std::array kCommitVariables = {"GITHUB_SHA",       "CI_COMMIT_SHA", "BUILD_SOURCEVERSION",
                                         "BUILDKITE_COMMIT", "CIRCLE_SHA1",   "BUILD_VCS_NUMBER",
                                         "GIT_COMMIT",       "P4_CHANGELIST"};
constexpr std::array kBranchVariables = {"GITHUB_HEAD_REF",
                                         "GITHUB_REF_NAME",
                                         "CI_MERGE_REQUEST_SOURCE_BRANCH_NAME",
                                         "CI_COMMIT_REF_NAME",
                                         "SYSTEM_PULLREQUEST_SOURCEBRANCH",
                                         "BUILD_SOURCEBRANCH",
                                         "BUILDKITE_BRANCH",
                                         "CIRCLE_BRANCH",
                                         "CHANGE_BRANCH",
                                         "BRANCH_NAME",
                                         "GIT_BRANCH"};
constexpr std::array kBaseVariables = {"GITHUB_BASE_REF", "CI_MERGE_REQUEST_TARGET_BRANCH_NAME",
                                       "SYSTEM_PULLREQUEST_TARGETBRANCH",
                                       "BUILDKITE_PULL_REQUEST_BASE_BRANCH", "CHANGE_TARGET"};

// The first that has a value, less what some services put before a branch's name.
std::string FirstVariable(std::span<const char* const> names) {
  for (const char* name : names) {
    const char* set = std::getenv(name);
    const std::string_view value = absl::StripAsciiWhitespace(set != nullptr ? set : "");
    if (!value.empty() && value != "HEAD")
      return std::string(absl::StripPrefix(absl::StripPrefix(value, "refs/heads/"), "origin/"));
  }
  return "";
}

bool IsOneBranch(const std::string& a, const std::string& b) {
  return BranchOf({{"branch", a}}) == BranchOf({{"branch", b}});
}

// Returns the build's name.
std::string FindCommit(const ProjectFolder& folder, std::string& commit) {
  const auto shortened = [&commit] {
    return std::ranges::all_of(commit, absl::ascii_isxdigit) ? commit.substr(0, kShortCommit)
                                                             : commit;
  };
  commit = FirstVariable(kCommitVariables);
  if (!commit.empty()) return shortened();
  std::string now = absl::FormatTime("%Y-%m-%dT%H:%M:%SZ", absl::Now(), absl::UTCTimeZone());
  commit = AskGit(folder, {"rev-parse", "--verify", "HEAD"}).value_or("");
  if (commit.empty()) return now;
  const std::string own = ":(exclude)" + folder.path.filename().string();
  if (AskGit(folder, {"diff", "--quiet", "HEAD", "--", ":/", own}).has_value()) return shortened();
  std::string name = absl::StrCat(shortened(), "+", now);
  commit += kUncommittedSuffix;
  return name;
}

}  // namespace

void BuildIdentity::Complete(const Project& project) {
  const std::string found = FindCommit(project.folder, commit);
  if (name.empty()) name = found;
  if (branch.empty()) branch = FirstVariable(kBranchVariables);
  if (branch.empty())
    branch = AskGit(project.folder, {"symbolic-ref", "--short", "HEAD"}).value_or("");
  if (base.empty()) {
    base = FirstVariable(kBaseVariables);
    // A fork's own main branch must not pass for the one that it is to be merged into.
    if (!base.empty() && IsOneBranch(branch, base)) branch += " (pull request)";
  }
  if (base.empty()) base = project.settings.base_branch;
  if (branch.empty() || IsOneBranch(branch, base)) base.clear();
}

Context BuildIdentity::Tags() const {
  Context tags = {{"build", name}, {"commit", commit}, {"branch", branch}};
  std::erase_if(tags, [](const auto& tag) { return tag.second.empty(); });
  return tags;
}

}  // namespace glitchwatch
