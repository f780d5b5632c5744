#include "results/approvals/baselines.h"

#include <algorithm>
#include <set>

#include "base/files/lfs_pointer.h"
#include "base/files/read_file.h"
#include "base/status.h"
#include "results/approvals/store/screenshots.h"
#include "results/report/test_name.h"

namespace glitchwatch {
namespace {

std::string WithoutExtension(std::filesystem::path name) { return name.replace_extension(); }

}  // namespace

absl::Status Baselines::AddFolder(const std::filesystem::path& folder, size_t inputs) {
  Source& source = sources_.emplace_back();
  GW_ASSIGN_OR_RETURN(std::vector<Approval> approvals, LoadApprovals(folder));
  std::set<std::filesystem::path> kept;  // The folders directly below that `approve` made.
  for (Approval& approval : approvals) {
    kept.insert(*approval.path.lexically_relative(folder).begin());
    if (approval.still == stills_) source.approvals.emplace(approval.test, std::move(approval));
  }
  std::error_code ignored;
  const FoundFootage found = !std::filesystem::exists(folder, ignored) ? FoundFootage()
                             : stills_ ? FindScreenshots({&folder, 1})
                                       : FindFootageByName(folder);
  for (const FoundRecording& one : found.recordings) {
    const std::filesystem::path name = one.path.lexically_relative(folder);
    if (!one.status.ok() || name.empty() || kept.contains(*name.begin())) continue;
    if (name == "." && inputs == 1 && !stills_) source.only = folder;  // A series of images.
    if (name == ".") continue;
    const std::string test = AsTestName(name.string());
    source.plain[test] = one.path;
    source.by_stem.emplace(WithoutExtension(test), test);
  }
  if (folder_.empty() && source.only.empty()) folder_ = folder;
  return absl::OkStatus();
}

absl::StatusOr<Baselines> Baselines::Open(std::span<const std::filesystem::path> paths, bool stills,
                                          size_t inputs) {
  Baselines baselines;
  baselines.stills_ = stills;
  for (const std::filesystem::path& path : paths) {
    std::error_code ignored;
    if (std::filesystem::is_directory(path, ignored) ||
        (!path.has_extension() && !std::filesystem::exists(path, ignored))) {
      GW_RETURN_IF_ERROR(baselines.AddFolder(path, inputs));
      continue;
    }
    GW_RETURN_IF_ERROR(About("--baseline", NonEmptyFileSize(path).status()));
    if (inputs > 1) {
      return absl::InvalidArgumentError(absl::StrCat(
          "--baseline: ", path.string(), " is one file, for ", inputs, " inputs; give a folder"));
    }
    baselines.sources_.push_back({.only = path});
  }
  return baselines;
}

const Approval* Baselines::Source::ApprovalOf(const std::string& test, const Context& tags) const {
  const Approval* best = nullptr;
  for (auto [at, end] = approvals.equal_range(test); at != end; ++at) {
    const Approval& one = at->second;
    if (one.AppliesTo(tags) && (best == nullptr || one.tags.size() > best->tags.size()))
      best = &one;
  }
  return best;
}

const std::string* Baselines::Source::PlainNameOf(const std::string& test, bool is_file) const {
  if (const auto exact = plain.find(test); exact != plain.end()) return &exact->first;
  const std::string stem = is_file ? WithoutExtension(test) : test;
  return by_stem.count(stem) == 1 ? &by_stem.find(stem)->second : nullptr;
}

absl::StatusOr<Baseline> Baselines::Of(const std::string& test, bool is_file,
                                       const Context& tags) const {
  Baseline baseline;
  std::vector<std::filesystem::path>& runs = baseline.runs.files;
  for (const Source& source : sources_) {
    if (!source.only.empty()) {
      runs.push_back(source.only);
    } else if (const Approval* approval = source.ApprovalOf(test, tags)) {
      for (const Approval::Run& run : approval->runs) {
        runs.push_back(approval->path.parent_path() / run.file);
        if (!run.build.empty()) baseline.builds.push_back(run.build);
      }
      baseline.runs.kept = sources_.size() == 1;
    } else if (const std::string* name = source.PlainNameOf(test, is_file)) {
      runs.push_back(source.plain.at(*name));
    }
  }
  for (const std::filesystem::path& run : runs) GW_RETURN_IF_ERROR(CheckIsFetched(run));
  return baseline;
}

std::vector<std::string> Baselines::Missing(std::span<const std::string> tests,
                                            const Context& tags) const {
  std::set<std::string> missing;
  for (const Source& source : sources_) {
    std::set<std::string> names;
    for (const auto& [name, path] : source.plain) names.insert(name);
    for (const auto& [name, approval] : source.approvals) {
      if (const Approval* taken = source.ApprovalOf(name, tags))
        taken->runs.empty() ? void(names.erase(name)) : void(names.insert(name));
    }
    for (const std::string& test : tests) {
      names.erase(test);
      for (const bool is_file : {true, false}) {
        if (const std::string* name = source.PlainNameOf(test, is_file)) names.erase(*name);
      }
    }
    missing.merge(names);
  }
  return {missing.begin(), missing.end()};
}

}  // namespace glitchwatch
