#include "results/report/judged/machine_kind.h"

#include <algorithm>
#include <array>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace glitchwatch {
namespace {

// Other names count, so that one that is not foreseen keeps a bug open and never closes it.
constexpr std::array<std::string_view, 15> kNamesOfOneRun = {
    "machine", "build", "commit", "sha",   "revision", "changelist", "version", "date",
    "time",    "job",   "run",    "shard", "pipeline", "attempt",    "seed"};

}  // namespace

Context KindOfMachine(const Context& tags) {
  Context kind;
  for (const auto& [name, value] : tags) {
    std::string lower = absl::AsciiStrToLower(name);
    if (std::ranges::count(kNamesOfOneRun, lower) == 0)
      kind.emplace(std::move(lower), absl::AsciiStrToLower(value));
  }
  return kind;
}

bool HasTags(const Context& tags, const Context& wanted) {
  return std::ranges::all_of(wanted, [&tags](const auto& one) {
    return std::ranges::any_of(tags, [&one](const auto& tag) {
      return absl::EqualsIgnoreCase(tag.first, one.first) &&
             absl::EqualsIgnoreCase(tag.second, one.second);
    });
  });
}

}  // namespace glitchwatch
