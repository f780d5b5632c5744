#include "project/review/deciding.h"

#include <algorithm>
#include <map>
#include <set>

#include "absl/strings/ascii.h"
#include "absl/strings/str_join.h"
#include "absl/time/clock.h"
#include "base/status.h"
#include "base/text/text.h"
#include "project/check/conclusion.h"
#include "results/approvals/store/approval.h"
#include "results/approvals/store/approve.h"
#include "results/approvals/store/upkeep.h"
#include "results/history/edits.h"
#include "results/history/store/store.h"
#include "results/report/judged/judged.h"
#include "results/report/wording.h"

namespace glitchwatch {
namespace {

constexpr size_t kLongestTyped = 150;  // Bytes.

absl::StatusOr<std::string> OneLine(std::string_view what, std::string_view typed) {
  const std::string text = PlainText(typed);
  const std::string_view line = absl::StripAsciiWhitespace(text);
  if (line.empty()) return absl::InvalidArgumentError(absl::StrCat("Give ", what, " first."));
  if (line.size() > kLongestTyped || Printable(line) != line)
    return absl::InvalidArgumentError(absl::StrCat("Give ", what, " as one short line."));
  return std::string(line);
}

absl::StatusOr<Decision::Stamp> StampOf(std::string_view by) {
  GW_ASSIGN_OR_RETURN(std::string name, OneLine("your name", by));
  return Decision::Stamp{std::move(name), StoredTime(absl::Now())};
}

// Why an approval of this run would make more right than people have said is. Empty if it would
// not.
std::string ObstacleToApproval(const InputSummary& input) {
  if (IsMissing(input)) return "";
  const bool is_first = ApprovedRunOf(input) == kNoApprovedRun;
  for (const KeptEvent& event : input.events) {
    if (event.bug != 0 && event.status != KeptEvent::Status::kIntended &&
        !(is_first && event.status == KeptEvent::Status::kNotABug))
      return absl::StrCat("also shows bug ", event.bug);
    if (event.inspector != kDriftInspector &&
        std::ranges::count(kRunInspectors, event.inspector) > 0)
      return "did not play to its end";
  }
  if (input.second_play == SecondPlay::kPassed) return "is flaky";
  const bool whole = std::ranges::none_of(GapsOf(input), [](const Gap& gap) {
    return gap.BarsAPass() && gap.cause != Gap::Cause::kNoBaseline &&
           gap.cause != Gap::Cause::kUnfit;
  });
  return whole ? "" : "was not judged in full";
}

// `summary` is under the decision already.
absl::StatusOr<std::string> ApproveTests(const Board& board, const Summary& summary,
                                         const Decision& decision, bool is_of_a_test,
                                         const Progress& progress) {
  std::map<std::string, std::string> obstacles;  // By test.
  for (const Decision::Sighting& sighting : decision.sightings) obstacles[sighting.match.test];
  obstacles.erase("");
  for (const InputSummary& input : summary.inputs) {
    if (const auto test = obstacles.find(input.test_name);
        test != obstacles.end() && test->second.empty())
      test->second = ObstacleToApproval(input);
  }
  ApproveOptions options = {.results = board.results->folder,
                            .folder = board.project.folder.baselines(),
                            .by = decision.made.by};
  std::vector<std::string> waiting;
  for (const auto& [test, obstacle] : obstacles)
    obstacle.empty() ? options.tests.push_back(test)
                     : waiting.push_back(absl::StrCat(test, " ", obstacle));
  if (is_of_a_test && !waiting.empty())
    return absl::FailedPreconditionError("It cannot be approved: " + waiting.front() + ".");
  std::string told;
  if (!options.tests.empty()) {
    GW_ASSIGN_OR_RETURN(const Approved approved, Approve(options, progress));
    GW_RETURN_IF_ERROR(approved.status);
    told = absl::StrCat("Approved in ", Counted(std::ssize(approved.done), "test"), ". ");
  }
  if (!waiting.empty()) {
    absl::StrAppend(&told, "It passes in ", Counted(std::ssize(waiting), "test"),
                    " whose baseline has to stay for now: ", waiting.front(), ". ");
  }
  return told;
}

// The tests whose approvals replaced the runs that the decision was made against.
absl::StatusOr<std::vector<std::string>> ApprovedSince(const Decision& decision,
                                                       const std::filesystem::path& baselines) {
  GW_ASSIGN_OR_RETURN(const std::vector<Approval> approvals, LoadApprovals(baselines));
  std::set<std::pair<std::string, std::string>> compared;
  for (const Decision::Sighting& sighting : decision.sightings)
    compared.emplace(sighting.match.test, sighting.against);
  std::set<std::string> tests;
  for (const Approval& approval : approvals) {
    const auto is_it = [&](const std::vector<Approval::Run>& runs) {
      return compared.contains(
          {approval.test, runs.empty() ? std::string(kNoApprovedRun) : runs.front().file});
    };
    if (!approval.in_force || is_it(approval.runs)) continue;
    const auto state =
        std::find_if(approval.earlier.rbegin(), approval.earlier.rend(), [&](const auto& earlier) {
          return is_it(earlier.runs.value_or(std::vector<Approval::Run>()));
        });
    const bool is_named = std::ranges::any_of(
        compared, [&approval](const auto& one) { return one.first == approval.test; });
    // A first approval may have taken the place of a plain recording, which has any name.
    const bool is_first = approval.earlier.size() == 1 && !approval.earlier[0].runs.has_value() &&
                          approval.earlier[0].until >= decision.made.when;
    if (is_named &&
        (is_first || (state != approval.earlier.rend() && state == approval.earlier.rbegin()))) {
      tests.insert(approval.test);
    } else if (state != approval.earlier.rend()) {
      return absl::FailedPreconditionError(approval.test +
                                           " has been approved again since. Undo that first.");
    } else if (is_named && approval.tags.empty() && approval.earlier.empty()) {
      return absl::FailedPreconditionError(approval.test +
                                           "'s earlier run has been pruned, and cannot come back.");
    }
  }
  return std::vector(tests.begin(), tests.end());
}

absl::Status TakeBackApprovals(const Decision& decision, const ProjectFolder& folder) {
  if (decision.kind != Decision::Kind::kIntended) return absl::OkStatus();
  GW_ASSIGN_OR_RETURN(const auto tests, ApprovedSince(decision, folder.baselines()));
  return tests.empty() ? absl::OkStatus() : UndoApproval(folder.baselines(), tests).status();
}

absl::StatusOr<Summary> UnderDecisionsOnDisk(const Board& board) {
  GW_ASSIGN_OR_RETURN(const Policy policy, board.project.LoadPolicy());
  Summary summary = board.summary;
  Triage(policy, summary);
  return summary;
}

// The next check would do the same, so a failure is only told.
std::string UpdateHistory(const Board& board, const Summary& summary, const Decision* undone,
                          const Progress& progress) {
  const auto update = [&]() -> absl::Status {
    if (!board.history.has_value()) return absl::OkStatus();
    GW_ASSIGN_OR_RETURN(const std::unique_ptr<Database> store,
                        OpenStore(board.project.folder.history(), StoreAccess::kWrite, progress));
    for (const Card& card : board.cards) {
      if (card.bug == 0 || std::ranges::count(card.decisions, undone) == 0) continue;
      BugEdit edit;
      if (undone->kind == Decision::Kind::kName) edit.title = "";
      if (undone->kind == Decision::Kind::kKnown) edit.ticket = "";
      GW_RETURN_IF_ERROR(EditBug(*store, card.bug, edit));
    }
    GW_RETURN_IF_ERROR(CopyDecisionsTo(*store, summary));
    return Commit(*store);
  };
  const absl::Status status = update();
  return status.ok() ? "" : absl::StrCat(" The history is behind: ", status.message());
}

absl::Status CheckCanBeDecided(const Card& card, Decision::Kind kind) {
  if (kind != Decision::Kind::kName && card.IsDecided()) {
    const auto last =
        std::find_if(card.decisions.rbegin(), card.decisions.rend(),
                     [](const auto* one) { return one->kind != Decision::Kind::kName; });
    return absl::AbortedError(last == card.decisions.rend()
                                  ? "It is in known_bugs.ini. Take it out there first."
                                  : absl::StrCat((*last)->made.by, " has decided already: ",
                                                 Describe(**last), ". Undo that to change it."));
  }
  if (kind == Decision::Kind::kIntended ? !card.CanBeIntended() : card.bug == 0)
    return absl::InvalidArgumentError("That cannot be said of this one.");
  return absl::OkStatus();
}

// `decision` has been saved.
absl::StatusOr<std::string> PutIntoEffect(const Board& board, const Card& card,
                                          const Decision& decision, const Progress& progress) {
  GW_ASSIGN_OR_RETURN(const Summary summary, UnderDecisionsOnDisk(board));
  for (const auto& [input, event] : summary.WorstFirst()) {
    if (card.bug == 0 || event->bug != card.bug || decision.kind == Decision::Kind::kName ||
        !IsUndecided(*event))
      continue;
    return absl::FailedPreconditionError(
        event->ticket.empty() ? "It could not be known again in " + input->test_name + "."
                              : event->ticket + " has expired. Give it a later day in its file.");
  }
  std::string told;
  if (decision.kind == Decision::Kind::kIntended) {
    GW_ASSIGN_OR_RETURN(told, ApproveTests(board, summary, decision, card.bug == 0, progress));
  }
  return absl::StrCat(Describe(decision), ". ", told,
                      UpdateHistory(board, summary, nullptr, progress));
}

}  // namespace

absl::StatusOr<std::string> Decide(const Board& board, const Card& card, Decision::Kind kind,
                                   std::string_view text, std::string_view by,
                                   const Progress& progress) {
  GW_RETURN_IF_ERROR(CheckCanBeDecided(card, kind));
  const Context::value_type* build = FindTag(card.input->tags, "build");
  Decision decision = {
      .kind = kind,
      .about = absl::StrCat(card.bug == 0 ? "" : absl::StrCat("Bug ", card.bug, ": "), card.Title(),
                            build == nullptr ? "" : ", in build " + build->second)};
  GW_ASSIGN_OR_RETURN(decision.made, StampOf(by));
  if (kind == Decision::Kind::kKnown || kind == Decision::Kind::kName) {
    GW_ASSIGN_OR_RETURN(decision.text,
                        OneLine(kind == Decision::Kind::kName ? "a name" : "the ticket", text));
  }
  if (card.bug == 0) decision.AddWholeTest(*card.input);
  for (const auto& [input, event] : card.sightings) {
    if (event->bug != 0 && (kind == Decision::Kind::kName || IsUndecided(*event)))
      decision.Add(*input, *event);
  }
  const ProjectFolder& folder = board.project.folder;
  GW_RETURN_IF_ERROR(SaveDecision(folder.decisions(), decision));
  absl::StatusOr<std::string> told = PutIntoEffect(board, card, decision, progress);
  if (!told.ok() && TakeBackApprovals(decision, folder).ok())
    RemoveWhole(decision.PathIn(folder.decisions())).IgnoreError();
  return told;
}

absl::StatusOr<std::string> Undo(const Board& board, std::string_view id, std::string_view by,
                                 const Progress& progress) {
  const auto decision = std::ranges::find(board.policy.decisions, id, &Decision::id);
  if (decision == board.policy.decisions.end())
    return absl::NotFoundError("There is no such decision.");
  if (decision->undone.has_value())
    return absl::AbortedError(decision->undone->by + " has undone it already.");
  GW_ASSIGN_OR_RETURN(const Decision::Stamp stamp, StampOf(by));
  GW_RETURN_IF_ERROR(TakeBackApprovals(*decision, board.project.folder));
  GW_RETURN_IF_ERROR(MarkUndone(board.project.folder.decisions(), *decision, stamp));
  GW_ASSIGN_OR_RETURN(const Summary summary, UnderDecisionsOnDisk(board));
  return absl::StrCat("Undone: ", Describe(*decision), ".",
                      UpdateHistory(board, summary, &*decision, progress));
}

std::string Describe(const Decision& decision) {
  constexpr std::array kWords = {"Intended", "Not a bug", "Known, as ", "Named "};
  return kWords[static_cast<size_t>(decision.kind)] + decision.text;
}

}  // namespace glitchwatch
