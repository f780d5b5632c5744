#include "results/history/add.h"

#include <algorithm>
#include <map>

#include "absl/strings/ascii.h"
#include "absl/strings/escaping.h"
#include "absl/strings/str_join.h"
#include "base/status.h"
#include "base/text/text.h"
#include "results/history/build_order.h"
#include "results/history/lanes.h"
#include "results/history/scanned_runs.h"
#include "results/history/store/examples.h"
#include "results/history/store/store.h"
#include "results/report/formats/evidence_json.h"
#include "results/report/formats/gaps_json.h"
#include "results/report/triage/titles.h"

namespace glitchwatch {
namespace {

constexpr size_t kLongestBuildName = 200;
constexpr int kMostPicturedAtOnce = 6;  // Of one bug.

struct NewSighting {
  int64_t run = 0;
  const InputSummary* input = nullptr;
  const KeptEvent* event = nullptr;
  Trace trace;
  std::optional<int64_t> bug;
};

std::optional<int64_t> InsertRun(Database& store, int64_t build, const ScannedRun& scanned) {
  const TestRun& run = scanned.run;
  const std::optional<int64_t> id = store.Integer(
      "INSERT INTO runs VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, '') ON CONFLICT DO NOTHING "
      "RETURNING id",
      {build, scanned.digest, run.test, run.machine, run.command, run.model, run.seconds,
       run.median_ms, run.p99_ms, run.Problem()});
  if (id.has_value()) {
    store.Run("INSERT INTO judged VALUES (?, ?, ?)",
              {*id, JsonText(scanned.input.tags), JsonText(GapsJson(run.gaps))});
  }
  return id;
}

int64_t InsertSighting(Database& store, const NewSighting& sighting) {
  const KeptEvent& event = *sighting.event;
  const Region& region = event.region;
  if (!event.ticket.empty())
    store.Run("UPDATE bugs SET ticket = ? WHERE id = ? AND ticket = ''",
              {event.ticket, *sighting.bug});
  return store
      .Integer(
          "INSERT INTO sightings VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING "
          "id",
          {sighting.run, *sighting.bug, event.inspector, TitleOf(event.Kind(), sighting.trace),
           event.look, sighting.trace.start_time, sighting.trace.end_time, event.severity,
           region.left, region.top, region.right, region.bottom, Describe(event.context),
           sighting.trace.description.Text()})
      .value_or(0);
}

absl::Status InsertPictures(Database& store, int64_t id, const NewSighting& sighting) {
  const InputSummary& input = *sighting.input;
  GW_ASSIGN_OR_RETURN(const Pictures pictures,
                      LoadPictures(input.folder, input.input, *sighting.event));
  if (pictures.worst.empty()) return absl::OkStatus();
  const auto bytes = [](std::string_view base64) {
    std::string decoded;
    return absl::Base64Unescape(base64, &decoded) ? decoded : "";
  };
  std::pair<std::string_view, std::string_view> reference = {"Nearest clean view",
                                                             pictures.expected};
  if (!pictures.before.empty()) reference = {"Just before", pictures.before};
  if (pictures.compared.has_value()) reference = {"Approved", pictures.compared->approved};
  store.Run("INSERT INTO pictures VALUES (?, ?, ?, ?, ?)",
            {id, reference.first, Database::Blob{bytes(reference.second)},
             Database::Blob{bytes(pictures.worst)}, Database::Blob{bytes(pictures.clip)}});
  return absl::OkStatus();
}

// What is like no earlier bug, and has the ticket of none, is grouped into new ones.
int64_t AssignBugs(Database& store, const BugExamples& examples, std::span<NewSighting> sightings) {
  std::vector<NewSighting*> unknown;
  std::vector<Trace> traces;
  for (NewSighting& sighting : sightings) {
    if (const std::optional<BugExamples::Match> match = examples.Find(sighting.trace)) {
      sighting.bug = match->bug;
    } else if (!sighting.event->ticket.empty()) {
      sighting.bug = store.Integer("SELECT id FROM bugs WHERE ticket = ? AND joined_to IS NULL",
                                   {sighting.event->ticket});
    }
    if (sighting.bug.has_value()) continue;
    unknown.push_back(&sighting);
    traces.push_back(sighting.trace);
  }
  const std::vector<int> causes = GroupByCause(traces);
  std::map<int, int64_t> bugs;
  for (size_t i = 0; i < unknown.size(); ++i) {
    if (!bugs.contains(causes[i]))
      bugs[causes[i]] = store.Integer("INSERT INTO bugs DEFAULT VALUES RETURNING id").value_or(0);
    unknown[i]->bug = bugs[causes[i]];
  }
  return std::ssize(bugs);
}

}  // namespace

absl::Status CheckBuildName(std::string_view name) {
  if (name.empty() || name.size() > kLongestBuildName || Printable(name) != name)
    return absl::InvalidArgumentError("--build must be one line of 1 to 200 bytes");
  return absl::OkStatus();
}

absl::StatusOr<AddedToHistory> AddRuns(Database& store, std::span<const ScannedRun> runs,
                                       std::string_view build_name, std::string_view after) {
  GW_ASSIGN_OR_RETURN(
      const PlacedBuild placed,
      PlaceBuild(store, build_name, runs.empty() ? "" : BranchOf(runs[0].input.tags), after));
  const int64_t build = placed.id;

  AddedToHistory added = {.before = placed.before};
  std::vector<NewSighting> sightings;
  for (const ScannedRun& scanned : runs) {
    const std::optional<int64_t> run = InsertRun(store, build, scanned);
    ++(run.has_value() ? added.runs : added.runs_there_already);
    if (!run.has_value()) continue;
    for (const KeptEvent& event : scanned.input.events)
      sightings.push_back({*run, &scanned.input, &event, TraceOf(scanned.input, event)});
  }
  std::ranges::stable_sort(sightings, std::greater(),
                           [](const NewSighting& one) { return one.event->severity; });
  BugExamples examples(store, build);
  added.new_bugs = AssignBugs(store, examples, sightings);

  // Pictures are kept of each bug's worst sighting, and of those that show it in a new way.
  std::map<int64_t, int> pictured;
  for (const NewSighting& sighting : sightings) {
    const int64_t id = InsertSighting(store, sighting);
    if (!sighting.trace.causes.empty())
      store.Run("INSERT INTO causes VALUES (?, ?)",
                {id, absl::StrJoin(sighting.trace.causes, "\n")});
    int& count = pictured[*sighting.bug];
    const bool novel = examples.Offer(id, *sighting.bug, sighting.trace);
    if (count > 0 && (!novel || count == kMostPicturedAtOnce)) continue;
    ++count;
    GW_RETURN_IF_ERROR(InsertPictures(store, id, sighting));
  }
  added.sightings = std::ssize(sightings);
  added.bugs = std::ssize(pictured);
  GW_RETURN_IF_ERROR(store.status());
  return added;
}

absl::StatusOr<AddedToHistory> AddToHistory(const HistoryAddOptions& options,
                                            const Progress& progress) {
  const std::string_view name = absl::StripAsciiWhitespace(options.build);
  GW_RETURN_IF_ERROR(CheckBuildName(name));
  GW_ASSIGN_OR_RETURN(const std::vector<KnownBug> known, LoadKnownBugs(options.known));
  GW_ASSIGN_OR_RETURN(const std::vector<ScannedRun> runs, LoadScannedRuns(options.folders, known));
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Database> store,
                      OpenStore(options.store, StoreAccess::kCreate, progress));
  GW_ASSIGN_OR_RETURN(AddedToHistory added, AddRuns(*store, runs, name, options.after));
  GW_RETURN_IF_ERROR(Commit(*store));
  return added;
}

}  // namespace glitchwatch
