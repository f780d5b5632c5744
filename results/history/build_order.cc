#include "results/history/build_order.h"

#include <algorithm>
#include <optional>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "results/history/lanes.h"
#include "results/history/store/load.h"

namespace glitchwatch {
namespace {

// A name such as "nightly-1.4.812", as its numbers and what stands between them.
struct NumberedName {
  explicit NumberedName(std::string_view name) {
    for (size_t i = 0; i < name.size(); ++i) {
      if (!absl::ascii_isdigit(name[i])) {
        form += name[i];
        continue;
      }
      if (i == 0 || !absl::ascii_isdigit(name[i - 1])) {
        form += '0';
        numbers.push_back(0);
      }
      numbers.back() = 10 * numbers.back() + (name[i] - '0');
    }
  }

  // Not so for a date that ends in its year, in which nobody knows the day from the month.
  bool SaysItsOrder() const {
    const bool ends_in_year = numbers.size() >= 3 && numbers[0] <= 31 && numbers[1] <= 31 &&
                              numbers[2] >= 2000 && numbers[2] < 2100;
    return !numbers.empty() && !ends_in_year;
  }

  std::string form;
  std::vector<double> numbers;
};

// The first of the builds at the end of the branch whose numbers are higher. Nothing if there are
// none, or if they reach back to a name of another form, beside which they may be in any order.
std::optional<int64_t> FirstLaterBuild(Database& store, const NumberedName& name,
                                       std::string_view branch) {
  if (!name.SaysItsOrder()) return std::nullopt;
  std::optional<int64_t> later;
  bool done = false;
  store.Each(
      "SELECT builds.id, name, (SELECT tags FROM runs JOIN judged ON run = runs.id "
      "WHERE build = builds.id LIMIT 1) FROM builds ORDER BY id DESC",
      {}, [&](Database::Row& row) {
        const int64_t id = row.Integer();
        const NumberedName other(row.Text());
        if (done || BranchOf(TagsFrom(row.Text()).value_or(Context())) != branch) return;
        if (other.form != name.form) later.reset();
        done = other.form != name.form || other.numbers <= name.numbers;
        if (!done) later = id;
      });
  return later;
}

// Frees an id, by moving that build and all later ones up. No two rows may ever share one, so each
// goes by way of a negative number.
void MakeRoomAt(Database& store, int64_t id) {
  store.Run("UPDATE builds SET id = -id - 1 WHERE id >= ?", {id});
  store.Run("UPDATE builds SET id = -id WHERE id < 0");
  store.Run("UPDATE runs SET build = -build - 1 WHERE build >= ?", {id});
  store.Run("UPDATE runs SET build = -build WHERE build < 0");
  store.Run("UPDATE bugs SET closed_in = closed_in + 1 WHERE closed_in >= ?", {id});
}

}  // namespace

absl::StatusOr<PlacedBuild> PlaceBuild(Database& store, std::string_view name,
                                       std::string_view branch, std::string_view after) {
  const auto find = [&store](std::string_view build) {
    return store.Integer("SELECT id FROM builds WHERE name = ?", {build});
  };
  if (const std::optional<int64_t> id = find(name)) return PlacedBuild{*id};
  std::optional<int64_t> place;
  if (after.empty()) {
    place = FirstLaterBuild(store, NumberedName(name), branch);
  } else if (const std::optional<int64_t> earlier = find(after)) {
    place = *earlier + 1;
  } else {
    GW_RETURN_IF_ERROR(store.status());
    return About(store.path().string(),
                 absl::NotFoundError(absl::StrCat("--after: it has no build '", after, "'")));
  }
  PlacedBuild placed = {
      place.value_or(store.Integer("SELECT max(id) FROM builds").value_or(0) + 1)};
  store.Each("SELECT name FROM builds WHERE id >= ? ORDER BY id LIMIT 1", {placed.id},
             [&placed](Database::Row& row) { placed.before = row.Text(); });
  MakeRoomAt(store, placed.id);
  store.Run("INSERT INTO builds VALUES (?, ?, strftime('%Y-%m-%dT%H:%M:%SZ'))", {placed.id, name});
  return placed;
}

}  // namespace glitchwatch
