#include "results/history/edits.h"

#include <set>

#include "base/status.h"
#include "base/text/text.h"
#include "results/history/store/examples.h"
#include "results/history/store/load.h"
#include "results/history/store/store.h"

namespace glitchwatch {
namespace {

absl::Status NotInBug(int64_t bug, std::string_view what) {
  return absl::NotFoundError(
      absl::StrCat("bug ", bug, " has no sighting ", what, "; see its page"));
}

}  // namespace

absl::StatusOr<int64_t> JoinBugs(Database& store, std::span<const int64_t> numbers) {
  std::set<int64_t> bugs;
  for (const int64_t number : numbers) {
    GW_ASSIGN_OR_RETURN(const int64_t bug, FindBug(store, number));
    bugs.insert(bug);
  }
  const int64_t kept = bugs.extract(bugs.begin()).value();
  for (const int64_t bug : bugs) {
    store.Run("UPDATE sightings SET bug = ?1 WHERE bug = ?2", {kept, bug});
    store.Run("UPDATE bugs SET joined_to = ?1 WHERE ?2 IN (id, joined_to)", {kept, bug});
    store.Run(
        "UPDATE bugs SET title = coalesce(nullif(bugs.title, ''), other.title), "
        "ticket = coalesce(nullif(bugs.ticket, ''), other.ticket), "
        "false_alarm = bugs.false_alarm AND other.false_alarm "
        "FROM bugs AS other WHERE bugs.id = ?1 AND other.id = ?2",
        {kept, bug});
  }
  return kept;
}

absl::StatusOr<int64_t> SplitBug(Database& store, int64_t number,
                                 std::span<const int64_t> sightings,
                                 std::span<const std::string> tests) {
  if (sightings.empty() && tests.empty())
    return absl::InvalidArgumentError("give the sightings to move, or --test");
  GW_ASSIGN_OR_RETURN(const int64_t bug, FindBug(store, number));
  const int64_t part = store.Integer("INSERT INTO bugs DEFAULT VALUES RETURNING id").value_or(0);
  for (const int64_t sighting : sightings) {
    // In its own run it is the only one of its moment.
    const int64_t moved = store.Run(
        "UPDATE sightings SET bug = ?1 FROM sightings AS named, runs AS its, runs AS own "
        "WHERE named.id = ?3 AND named.bug IN (?1, ?2) AND its.id = named.run "
        "AND sightings.bug IN (?1, ?2) AND own.id = sightings.run AND own.test = its.test "
        "AND (sightings.id = named.id OR own.id != its.id "
        "AND sightings.start_time <= named.end_time AND sightings.end_time >= named.start_time)",
        {part, bug, sighting});
    GW_RETURN_IF_ERROR(store.status());
    if (moved == 0) return NotInBug(bug, absl::StrCat(sighting));
  }
  for (const std::string& test : tests) {
    const int64_t moved = store.Run(
        "UPDATE sightings SET bug = ?1 WHERE bug IN (?1, ?2) "
        "AND run IN (SELECT id FROM runs WHERE test = ?3)",
        {part, bug, test});
    GW_RETURN_IF_ERROR(store.status());
    if (moved == 0) return NotInBug(bug, absl::StrCat("in the test '", test, "'"));
  }
  if (store.Integer("SELECT count(*) FROM sightings WHERE bug = ?", {bug}) == 0)
    return absl::InvalidArgumentError(absl::StrCat("that would leave nothing of bug ", bug));
  BugExamples examples(store);
  examples.Rebuild(bug);
  examples.Rebuild(part);
  return part;
}

absl::Status EditBug(Database& store, int64_t number, const BugEdit& edit) {
  for (const std::string& text : {edit.title.value_or(""), edit.ticket.value_or("")}) {
    if (text.size() > kLongestTitle || Printable(text) != text)
      return absl::InvalidArgumentError("a title or a ticket is one line of up to 200 bytes");
  }
  GW_ASSIGN_OR_RETURN(const int64_t bug, FindBug(store, number));
  if (edit.title.has_value())
    store.Run("UPDATE bugs SET title = ? WHERE id = ?", {*edit.title, bug});
  if (edit.ticket.has_value())
    store.Run("UPDATE bugs SET ticket = ? WHERE id = ?", {*edit.ticket, bug});
  if (edit.false_alarm.has_value())
    store.Run("UPDATE bugs SET false_alarm = ? WHERE id = ?", {*edit.false_alarm ? 1 : 0, bug});
  if (edit.fixed)
    store.Run("UPDATE bugs SET closed_in = (SELECT max(id) FROM builds) WHERE id = ?", {bug});
  return store.status();
}

absl::StatusOr<int64_t> PruneEvidence(Database& store, int builds) {
  GW_ASSIGN_OR_RETURN(const History history, LoadHistory(store));
  int64_t pruned = 0;
  for (const std::vector<Bug>* bugs : {&history.bugs, &history.false_alarms}) {
    for (const Bug& bug : *bugs) {
      const Sighting& best = bug.Best();
      for (const Sighting& one : bug.sightings) {
        if (one.pictured && &one != &best && one.run->build <= history.LastBuild() - builds)
          pruned += store.Run("DELETE FROM pictures WHERE sighting = ?", {one.id});
      }
    }
  }
  return pruned;
}

}  // namespace glitchwatch
