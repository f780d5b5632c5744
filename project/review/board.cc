#include "project/review/board.h"

#include <algorithm>
#include <map>
#include <set>

#include "base/files/read_file.h"
#include "base/keys/sha256.h"
#include "base/status.h"
#include "detect/events/event_tracker.h"
#include "results/history/look_up.h"
#include "results/history/store/load.h"
#include "results/history/store/store.h"
#include "results/report/judged/judged.h"
#include "results/report/judged/verdict.h"
#include "results/report/merge.h"
#include "results/report/stored_scan.h"

namespace glitchwatch {
namespace {

absl::StatusOr<Summary> ReadOwnOrJoined(const std::filesystem::path& folder) {
  if (!IsThere(folder / "features.jsonl")) return Gather({{folder}});
  GW_ASSIGN_OR_RETURN(StoredScan scan, StoredScan::Load(folder));
  Summary summary = std::move(scan).TakeSummary();
  for (InputSummary& input : summary.inputs) input.folder = folder;
  return summary;
}

// Results that were fetched from CI are not in this machine's history, and keep their own numbers.
absl::Status ReadHistory(Board& board, const Progress& progress) {
  const absl::StatusOr<std::unique_ptr<Database>> store =
      OpenStore(board.project.folder.history(), StoreAccess::kRead, progress);
  if (absl::IsNotFound(store.status())) return absl::OkStatus();
  GW_RETURN_IF_ERROR(store.status());
  if (!NumberByHistory(**store, board.results->runs, board.summary.inputs))
    return (*store)->status();
  GW_ASSIGN_OR_RETURN(History history, LoadHistory(**store));
  board.history.emplace(std::move(history));
  return absl::OkStatus();
}

Card::State StateOf(KeptEvent::Status status) {
  using State = Card::State;
  constexpr std::array kStates = {State::kNew,    State::kKnown,   State::kMinor,   State::kFlaky,
                                  State::kOnBase, State::kNotABug, State::kIntended};
  return kStates[static_cast<size_t>(status)];
}

bool CameEarlier(const Card& card, const History& history) {
  const Context::value_type* build = FindTag(card.input->tags, "build");
  return build != nullptr &&
         history.builds[card.in_history->course.since_build].name != build->second;
}

void AddBugCards(Board& board) {
  std::map<int64_t, const Bug*> followed;
  if (board.history.has_value()) {
    for (const std::vector<Bug>* bugs : {&board.history->bugs, &board.history->false_alarms}) {
      for (const Bug& bug : *bugs) followed[bug.id] = &bug;
    }
  }
  for (std::vector<Summary::Listed>& sightings : board.summary.Bugs()) {
    const int bug = sightings.front().event->bug;
    if (bug == 0) continue;
    // An error in the log has no picture of its own.
    std::ranges::stable_sort(sightings, {}, [](const Summary::Listed& one) {
      return std::pair(StateOf(one.event->status), one.event->inspector == kLogInspector);
    });
    Card card = {absl::StrCat(bug), StateOf(sightings.front().event->status), bug, followed[bug],
                 sightings.front().input};
    if (card.state == Card::State::kNew && card.in_history != nullptr &&
        CameEarlier(card, *board.history))
      card.state = Card::State::kOpen;
    for (const Decision& decision : board.policy.decisions) {
      if (std::ranges::any_of(sightings, [&decision](const Summary::Listed& one) {
            return decision.Covers(*one.input, *one.event);
          }))
        card.decisions.push_back(&decision);
    }
    card.sightings = std::move(sightings);
    board.cards.push_back(std::move(card));
  }
}

void AddTestCards(Board& board) {
  for (const InputSummary& input : board.summary.inputs) {
    Card card = {.key = absl::StrCat("test-", &input - board.summary.inputs.data()),
                 .state = Card::State::kNotJudged,
                 .input = &input};
    for (const KeptEvent& event : input.events) {
      if (event.bug == 0) card.sightings.push_back({&input, &event});
    }
    // A flaky test has its bugs' cards, and so has a new screenshot.
    const bool lacking = std::ranges::any_of(GapsOf(input), [&input](const Gap& gap) {
      return gap.BarsAPass() && gap.cause != Gap::Cause::kFlaky &&
             !(input.still && gap.cause == Gap::Cause::kNoBaseline);
    });
    if (!lacking && card.sightings.empty()) continue;
    for (const Decision& decision : board.policy.decisions) {
      if (decision.CoversWholeTest(input)) card.decisions.push_back(&decision);
    }
    if (!card.decisions.empty()) card.state = Card::State::kIntended;
    board.cards.push_back(std::move(card));
  }
}

}  // namespace

std::filesystem::path CheckResults::FolderIn(const ProjectFolder& project) {
  return project.HasFinishedCheck() ? project.latest() : project.previous();
}

absl::StatusOr<CheckResults> CheckResults::Load(const ProjectFolder& project) {
  CheckResults results = {FolderIn(project)};
  if (!IsThere(results.folder / "events.json"))
    return absl::NotFoundError("There are no results yet. Run glitchwatch check.");
  const std::vector<std::filesystem::path> scans = FindScans({&results.folder, 1});
  for (const std::filesystem::path& scan : scans) {
    for (const char* file : {"events.json", "features.jsonl", "evidence.jsonl"})
      GW_RETURN_IF_ERROR(CheckIsAmongResults(scan / file, project));
  }
  GW_ASSIGN_OR_RETURN(const std::string text, ReadFile(results.folder / "events.json", UINT64_MAX));
  results.stamp = Sha256(text).substr(0, 16);
  GW_ASSIGN_OR_RETURN(results.summary, ReadOwnOrJoined(results.folder));
  GW_ASSIGN_OR_RETURN(results.runs, LoadScannedRuns(scans));
  return results;
}

absl::Status CheckIsAmongResults(const std::filesystem::path& file, const ProjectFolder& project) {
  std::error_code error;
  const std::filesystem::path below = std::filesystem::relative(file, project.results(), error);
  if (!error && !below.empty() && *below.begin() != "..") return absl::OkStatus();
  return About(file.string(), absl::PermissionDeniedError("is outside the project's results"));
}

std::string Card::Title() const {
  if (bug != 0) {
    const KeptEvent& worst = *sightings.front().event;
    const bool from_history =
        worst.name.empty() && in_history != nullptr && in_history->titled_by_tester;
    return from_history ? in_history->title : worst.Title();
  }
  if (!input->status.ok()) return std::string(input->status.message());
  const std::vector<std::string> gaps = NotJudged(*input);
  return gaps.empty() ? absl::StrCat(input->test_name, ": ", sightings.front().event->Title())
                      : absl::StrCat(input->test_name, " ", gaps.front());
}

bool Card::CanBeIntended() const {
  if (bug == 0) {
    return input->baseline.has_value() && input->status.ok() &&
           (IsMissing(*input) || input->baseline->runs.empty());
  }
  return state != State::kFlaky && std::ranges::any_of(sightings, [](const Summary::Listed& one) {
           const std::string& inspector = one.event->inspector;
           return one.input->baseline.has_value() &&
                  (inspector == kBaselineInspector || inspector == kDriftInspector ||
                   inspector == kLogInspector);
         });
}

bool IsUndecided(const KeptEvent& event) { return StateOf(event.status) < Card::State::kKnown; }

absl::StatusOr<std::unique_ptr<Board>> Board::Make(const ProjectFolder& folder,
                                                   std::shared_ptr<const CheckResults> results,
                                                   const Progress& progress) {
  auto board = std::make_unique<Board>();
  GW_ASSIGN_OR_RETURN(board->project, Project::Load(folder));
  GW_ASSIGN_OR_RETURN(board->policy, board->project.LoadPolicy());
  board->summary = results->summary;
  board->results = std::move(results);
  GW_RETURN_IF_ERROR(ReadHistory(*board, progress));
  board->summary.numbered_by_history = true;
  Triage(board->policy, board->summary);
  AddBugCards(*board);
  AddTestCards(*board);
  std::ranges::stable_sort(board->cards, {}, &Card::state);
  return board;
}

absl::StatusOr<const Card*> Board::FindCard(std::string_view key) const {
  const auto found = std::ranges::find(cards, key, &Card::key);
  if (found == cards.end()) return absl::NotFoundError("These results have no such bug.");
  return &*found;
}

}  // namespace glitchwatch
