#include "results/approvals/store/approval.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_join.h"
#include "absl/strings/str_split.h"
#include "base/files/atomic_file.h"
#include "base/keys/sha256.h"
#include "results/report/formats/json.h"
#include "results/report/judged/machine_kind.h"
#include "results/report/summary.h"
#include "results/report/test_name.h"

namespace glitchwatch {
namespace {

constexpr uint64_t kLargestApproval = 1 << 20;
constexpr size_t kLongestFileName = 160;
constexpr size_t kMostUndone = 50;

// No two texts give the same name, and none leaves its folder or is hidden.
std::string SafeName(std::string_view text) {
  std::string name;
  for (size_t i = 0; i < text.size(); ++i) {
    const auto letter = static_cast<unsigned char>(text[i]);
    const bool at_end = i == 0 || i + 1 == text.size();
    const bool unsafe = absl::ascii_iscntrl(letter) || absl::StrContains("%/\\:*?\"<>|", text[i]) ||
                        (at_end && (letter == '.' || letter == ' '));
    unsafe ? void(absl::StrAppendFormat(&name, "%%%02X", letter)) : name.push_back(text[i]);
  }
  if (name.size() > kLongestFileName) return "%" + Sha256(text).substr(0, 32);
  return name.empty() ? "%" : name;
}

std::vector<Approval::Run> RunsFrom(const OrderedJson& json) {
  std::vector<Approval::Run> runs;
  for (const OrderedJson& run : json)
    runs.push_back(
        {run.at("file"), run.at("bytes"), run.at("by"), run.at("when"), run.at("build")});
  return runs;
}

OrderedJson RunsJson(const std::vector<Approval::Run>& runs) {
  OrderedJson listed = OrderedJson::array();
  for (const Approval::Run& run : runs) {
    listed.push_back({{"file", run.file},
                      {"bytes", run.bytes},
                      {"by", run.by},
                      {"when", run.when},
                      {"build", run.build}});
  }
  return listed;
}

// Pruning deletes them.
absl::Status CheckFilesAreBeside(const Approval& approval) {
  std::vector<std::string_view> files;
  files.reserve(approval.runs.size() + approval.retired.size());
  for (const Approval::Run& run : approval.runs) files.push_back(run.file);
  for (const auto& [file, since] : approval.retired) files.push_back(file);
  for (const std::string_view file : files) {
    if (file.empty() || file[0] == '.' || absl::StrContains(file, '/'))
      return absl::DataLossError("names a file that is not beside it");
  }
  return absl::OkStatus();
}

void SetRuns(std::vector<Approval::Run> runs, const std::string& now, Approval& approval) {
  for (const Approval::Run& run : approval.runs) approval.retired[run.file] = now;
  approval.runs = std::move(runs);
  for (const Approval::Run& run : approval.runs) approval.retired.erase(run.file);
}

}  // namespace

std::filesystem::path Approval::PathFor(const std::filesystem::path& folder, std::string_view test,
                                        const Context& tags) {
  std::filesystem::path path =
      folder /
      (tags.empty() ? "general" : SafeName(absl::StrJoin(tags, ",", absl::PairFormatter("="))));
  for (const std::string_view part : absl::StrSplit(test, '/')) path /= SafeName(part);
  return path += kApprovalSuffix;
}

absl::StatusOr<Approval> Approval::Load(const std::filesystem::path& path) {
  GW_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kLargestApproval));
  Approval approval = {.path = path};
  GW_RETURN_IF_ERROR(ReadResultFile(path, [&](const std::ifstream&) -> absl::Status {
    const OrderedJson json = OrderedJson::parse(text);
    GW_RETURN_IF_ERROR(CheckFormat(json, kApprovalFormat));
    approval.test = AsTestName(json.at("test").get<std::string>());
    json.at("tags").get_to(approval.tags);
    json.at("still").get_to(approval.still);
    approval.runs = RunsFrom(json.at("runs"));
    approval.in_force = json.value("in_force", true);
    approval.retired = json.value("retired", approval.retired);
    for (const OrderedJson& one : json.value("earlier", OrderedJson::array())) {
      Earlier& state = approval.earlier.emplace_back(Earlier{.until = one.at("until")});
      if (!one.at("runs").is_null()) state.runs = RunsFrom(one.at("runs"));
    }
    return CheckFilesAreBeside(approval);
  }));
  return approval;
}

absl::Status Approval::Save() const {
  OrderedJson states = OrderedJson::array();
  for (const Earlier& state : earlier) {
    states.push_back({{"until", state.until},
                      {"runs", state.runs.has_value() ? RunsJson(*state.runs) : OrderedJson()}});
  }
  return WriteFileAtomically(path, JsonText({{"kind", "approval"},
                                             {"format", kApprovalFormat},
                                             {"test", test},
                                             {"tags", tags},
                                             {"still", still},
                                             {"in_force", in_force},
                                             {"runs", RunsJson(runs)},
                                             {"earlier", states},
                                             {"retired", retired}},
                                            2));
}

void Approval::Replace(std::vector<Run> approved, const std::string& now) {
  if (earlier.size() >= kMostUndone) earlier.erase(earlier.begin());
  earlier.push_back({in_force ? std::optional(runs) : std::nullopt, now});
  in_force = true;
  SetRuns(std::move(approved), now, *this);
}

void Approval::TakeBack(const std::string& now) {
  in_force = earlier.back().runs.has_value();
  SetRuns(earlier.back().runs.value_or(std::vector<Run>()), now, *this);
  earlier.pop_back();
}

std::vector<std::string> Approval::ForgetRetired(const std::string& before) {
  std::vector<std::string> files;
  for (const auto& [file, since] : retired) {
    if (since <= before) files.push_back(file);
  }
  for (const std::string& file : files) retired.erase(file);
  // No undoing gets past a state whose files are gone.
  const auto last_lost = std::find_if(earlier.rbegin(), earlier.rend(), [&](const Earlier& state) {
    return state.runs.has_value() &&
           std::ranges::find_first_of(*state.runs, files, {}, &Run::file) != state.runs->end();
  });
  earlier.erase(earlier.begin(), last_lost.base());
  return files;
}

std::string Approval::Title() const {
  return tags.empty() ? test : test + " for " + Describe(tags);
}

bool Approval::AppliesTo(const Context& run_tags) const {
  return in_force && HasTags(run_tags, tags);
}

std::string StoredTime(absl::Time time) {
  return absl::FormatTime("%Y-%m-%dT%H:%M:%E6SZ", time, absl::UTCTimeZone());
}

absl::StatusOr<EditLock> LockBaselines(const std::filesystem::path& folder) {
  return EditLock::Take({folder / "general"});
}

absl::StatusOr<std::vector<Approval>> LoadApprovals(const std::filesystem::path& folder) {
  std::vector<Approval> approvals;
  std::error_code error;
  if (!std::filesystem::exists(folder, error)) return approvals;
  for (std::filesystem::recursive_directory_iterator at(folder, error), end; !error && at != end;
       at.increment(error)) {
    const std::string name = at->path().filename().string();
    if (name.starts_with('.')) {
      at.disable_recursion_pending();
    } else if (name.ends_with(kApprovalSuffix)) {
      GW_ASSIGN_OR_RETURN(approvals.emplace_back(), Approval::Load(at->path()));
    }
  }
  if (error) return About(folder.string(), absl::ErrnoToStatus(error.value(), "cannot be listed"));
  std::ranges::sort(approvals, {}, &Approval::path);
  return approvals;
}

}  // namespace glitchwatch
