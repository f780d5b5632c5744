#include "results/report/merge.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/files/atomic_file.h"
#include "base/status.h"
#include "results/report/judged/judged.h"
#include "results/report/output_folder.h"
#include "results/report/stored_scan.h"

namespace glitchwatch {
namespace {

void AddScan(StoredScan scan, const Context& tags, Summary& summary) {
  for (StoredEvent& stored : scan.events) {
    stored.event.context.insert(tags.begin(), tags.end());
    scan.summary.inputs[stored.input_number].events.push_back(std::move(stored.event));
  }
  std::ranges::move(scan.summary.left_out, std::back_inserter(summary.left_out));
  if (!summary.HasModel()) {
    summary.model = scan.summary.model;
    summary.thresholds = scan.summary.thresholds;
  }
  for (InputSummary& input : scan.summary.inputs) {
    input.folder = scan.folder;
    input.tags.insert(tags.begin(), tags.end());
    if (scan.summary.model.hash != summary.model.hash) {
      input.places.clear();
      input.notes.push_back(scan.summary.HasModel()
                                ? "was scanned with another model, " + scan.summary.model.name
                                : "was scanned with no model");
    }
    summary.inputs.push_back(std::move(input));
  }
  for (const std::string& test : scan.summary.other_shards) {
    summary.inputs.push_back(
        {.input = test,
         .test_name = test,
         .gaps = {{Gap::Cause::kMissing, "is missing: no results of its shard were given"}}});
  }
}

// A server may have scored frames whose scores never reached the client, which sent them again.
void Join(InputSummary& before, const InputSummary& after) {
  const int64_t last = *after.resumed_after;
  before.frames = std::max<int64_t>(0, before.frames - (*before.broke_off_after - last));
  before.ignored_frames = std::min(before.ignored_frames, before.frames);
  std::erase_if(before.events, [&after](const Event& event) {
    return std::ranges::any_of(after.events, [&event](const Event& again) {
      return again.inspector == event.inspector && again.first_frame == event.first_frame;
    });
  });
  before.status = absl::OkStatus();
  before.broke_off_after.reset();
}

// A stream that broke off is whole if another part goes on from where it stopped.
void JoinResumedStreams(std::vector<InputSummary>& inputs) {
  constexpr int64_t kMostUndelivered = 1024;
  for (const InputSummary& after : inputs) {
    if (!after.resumed_after.has_value()) continue;
    InputSummary* nearest = nullptr;
    for (InputSummary& before : inputs) {
      if (&before == &after || before.broke_off_after < after.resumed_after ||
          *before.broke_off_after - kMostUndelivered > *after.resumed_after ||
          before.resumed_after > after.resumed_after || before.input != after.input ||
          before.tags != after.tags)
        continue;
      if (nearest == nullptr || before.broke_off_after < nearest->broke_off_after)
        nearest = &before;
    }
    if (nearest != nullptr) Join(*nearest, after);
  }
}

// The machine is in every title already.
void FindTellingTags(std::vector<InputSummary>& inputs) {
  std::map<std::string, std::map<std::string, std::multiset<std::string>>>
      values;  // By test and tag.
  std::map<std::string, size_t> runs;
  for (const InputSummary& input : inputs) {
    ++runs[input.test_name];
    for (const auto& [name, value] : input.tags) values[input.test_name][name].insert(value);
  }
  for (InputSummary& input : inputs) {
    for (const auto& [name, value] : input.tags) {
      const std::multiset<std::string>& all = values[input.test_name][name];
      const bool same = all.size() == runs[input.test_name] && *all.begin() == *all.rbegin();
      if (!same && name != "machine") input.telling_tags[name] = value;
    }
  }
}

}  // namespace

absl::StatusOr<Summary> Gather(const MergeOptions& options) {
  std::error_code ignored;
  std::vector<std::filesystem::path> folders = options.folders;
  // A pattern such as nightly/* takes in the last merge too.
  std::erase_if(folders, [&](const std::filesystem::path& folder) {
    return std::filesystem::equivalent(folder, options.output, ignored);
  });
  Summary summary;
  for (const std::filesystem::path& folder : FindScans(folders)) {
    absl::StatusOr<StoredScan> scan = StoredScan::Load(folder);
    if (scan.ok()) {
      AddScan(*std::move(scan), options.tags, summary);
    } else {
      summary.inputs.push_back({.input = folder.string(),
                                .test_name = folder.filename().string(),
                                .status = scan.status()});
    }
  }
  DropTestsOfOtherShards(summary.inputs);
  JoinResumedStreams(summary.inputs);
  FindTellingTags(summary.inputs);
  for (const std::string& machine : options.machines) {
    const bool sent = std::ranges::any_of(summary.inputs, [&machine](const InputSummary& input) {
      return input.frames > 0 && input.tags.contains("machine") &&
             input.tags.at("machine") == machine;
    });
    if (!sent)
      summary.inputs.push_back(
          {.input = "nothing",
           .test_name = "sent results",
           .tags = {{"machine", machine}},
           .status = absl::NotFoundError("the machine '" + machine + "' sent nothing")});
  }
  if (summary.inputs.empty()) return absl::InvalidArgumentError("there is nothing to merge");
  return summary;
}

absl::StatusOr<Summary> Merge(const MergeOptions& options, const Policy& policy) {
  std::error_code ignored;
  if (std::filesystem::exists(options.output / "features.jsonl", ignored)) {
    return About(
        options.output.string(),
        absl::InvalidArgumentError("holds a scan's own results; merge into another folder"));
  }
  GW_ASSIGN_OR_RETURN(Summary summary, Gather(options));
  Triage(policy, summary);
  GW_RETURN_IF_ERROR(MakeFolder(options.output));
  GW_RETURN_IF_ERROR(WriteVerdict(summary, options.output));
  return summary;
}

}  // namespace glitchwatch
