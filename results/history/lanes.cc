#include "results/history/lanes.h"

#include <algorithm>
#include <array>
#include <map>

#include "absl/strings/ascii.h"
#include "results/report/judged/machine_kind.h"
#include "results/report/triage/known_bugs.h"

namespace glitchwatch {
namespace {

// With one of these, machines that share it stand for each other. With none, a machine's name is
// all that is known of its kind.
constexpr std::array<std::string_view, 4> kKindTags = {"gpu", "os", "platform", "pool"};

// Few farms have this many kinds of machine, and use another in each build.
constexpr size_t kBuildsOfASerialTag = 5;

}  // namespace

Lanes::Lanes(const History& history) {
  std::map<std::string, std::map<std::string, std::set<int>>> builds;  // By tag and value.
  for (const auto& [id, run] : history.runs) {
    for (const auto& [name, value] : run.tags.value_or(Context())) {
      builds[absl::AsciiStrToLower(name)][value].insert(run.build);
    }
  }
  for (const auto& [name, values] : builds) {
    std::set<int> all;
    bool recurs = false;
    for (const auto& [value, in] : values) {
      all.insert(in.begin(), in.end());
      recurs |= in.size() > 1;
    }
    if (!recurs && all.size() >= kBuildsOfASerialTag && std::ranges::count(kKindTags, name) == 0)
      serial_.insert(name);
  }
}

Context Lanes::Of(const Context& tags) const {
  Context lane = KindOfMachine(tags);
  const Context::value_type* machine = FindTag(tags, "machine");
  if (machine != nullptr && std::ranges::none_of(kKindTags, [&lane](std::string_view name) {
        return lane.contains(std::string(name));
      }))
    lane["machine"] = machine->second;
  std::erase_if(lane, [this](const auto& tag) { return serial_.contains(tag.first); });
  lane.erase("branch");
  if (std::string branch = BranchOf(tags); !branch.empty()) lane["branch"] = std::move(branch);
  return lane;
}

std::string BranchOf(const Context& tags) {
  const Context::value_type* tag = FindTag(tags, "branch");
  return tag == nullptr || tag->second == "main" || tag->second == "master" ? "" : tag->second;
}

bool IsInLaneOf(const TestRun& run, const TestRun& other) {
  if (!run.tags.has_value() || !other.tags.has_value()) return true;
  return BranchOf(run.lane) == BranchOf(other.lane) && HasTags(run.lane, other.lane);
}

}  // namespace glitchwatch
