#include "project/review/page/page.h"

#include <algorithm>
#include <set>

#include "absl/strings/str_replace.h"
#include "base/status.h"
#include "base/text/text.h"
#include "project/review/deciding.h"
#include "results/history/site/pages.h"
#include "results/history/site/texts.h"
#include "results/report/formats/evidence_json.h"
#include "results/report/formats/json.h"
#include "results/report/formats/quoting.h"
#include "results/report/judged/judged.h"
#include "results/report/judged/verdict.h"
#include "results/report/pages/event_media.h"
#include "results/report/pages/html_page.h"

namespace glitchwatch {
namespace {

constexpr std::string_view kReviewBody =
#include "review_html.inc"
    ;
constexpr std::string_view kReviewStyle =
#include "review_css.inc"
    ;
constexpr std::string_view kReviewScript =
#include "results/report/wording.h"
#include "review_js.inc"
    ;

constexpr std::array kStateNames = {"new",   "open",  "flaky",    "not_judged", "on_base",
                                    "minor", "known", "intended", "not_a_bug"};

std::string Where(const Summary::Listed& sighting) {
  const auto [input, event] = sighting;
  return input->still ? input->test_name
                      : absl::StrCat(input->test_name, " at ", ClockTime(event->start_time));
}

std::string Whereabouts(const Board& board, const Card& card) {
  if (card.bug == 0) return "";
  std::set<std::string_view> tests;
  for (const Summary::Listed& one : card.sightings) tests.insert(one.input->test_name);
  std::string text = "In " + Where(card.sightings.front());
  if (tests.size() > 1)
    absl::StrAppend(&text, ", and ", Counted(std::ssize(tests) - 1, "more test"));
  text += ".";
  if (card.input->second_play == SecondPlay::kFailed) text += " It failed twice.";
  if (card.input->second_play == SecondPlay::kPassed) text += " Played once more, it passed.";
  if (card.in_history != nullptr)
    absl::StrAppend(&text, " ", DescribeCourse(*card.in_history, *board.history), ".");
  return text;
}

OrderedJson DecisionJson(const Decision& decision) {
  return {{"id", decision.id},
          {"what", Describe(decision)},
          {"about", decision.about},
          {"by", decision.made.by},
          {"when", decision.made.when}};
}

OrderedJson BriefJson(const Board& board, const Card& card) {
  OrderedJson decisions = OrderedJson::array();
  for (const Decision* decision : card.decisions) decisions.push_back(DecisionJson(*decision));
  std::string ticket;
  for (const auto& [input, event] : card.sightings) {
    if (!event->ticket.empty()) ticket = event->ticket;
  }
  const char* approval = IsMissing(*card.input) ? "Remove its baseline" : "Approve this run";
  return {{"key", card.key},
          {"bug", card.bug},
          {"state", kStateNames[static_cast<size_t>(card.state)]},
          {"decided", card.IsDecided()},
          {"title", card.Title()},
          {"where", Whereabouts(board, card)},
          {"ticket", ticket},
          {"intended", !card.CanBeIntended() ? "" : (card.bug == 0 ? approval : "Intended")},
          {"can_play", board.project.settings.subject.IsGame() && !IsMissing(*card.input)},
          {"decisions", decisions}};
}

std::string TicketOf(const Board& board, const Card& card) {
  if (card.in_history != nullptr) {
    const std::array store = {
        (board.project.folder.path.filename() / board.project.folder.history().filename())
            .string()};
    return TicketMarkdown(*card.in_history, {.history = *board.history, .store = ShellLine(store)});
  }
  std::string text = absl::StrCat("# ", EscapeMarkdown(card.Title()), "\n\n");
  for (const auto& [input, event] : card.sightings)
    absl::StrAppend(&text, "- ", EscapeMarkdown(TrackerLine(*input, *event)), "\n");
  if (!card.input->command.empty())
    absl::StrAppend(&text, "\n## To see it again\n\n", MarkdownCode(card.input->command));
  return text;
}

}  // namespace

std::string ReviewPage(std::string_view script_nonce, std::string_view user) {
  return HtmlPage("review",
                  absl::StrCat("<style>", HistoryStyle(), kReviewStyle, "</style>",
                               absl::StrReplaceAll(kReviewBody, {{"$USER", EscapeMarkup(user)}}),
                               "<script nonce=\"", script_nonce, "\">", EventMediaScript(),
                               kReviewScript, "</script>"));
}

std::string BoardJson(const Board& board, const std::map<std::string, Replaying>& replays) {
  OrderedJson cards = OrderedJson::array();
  std::set<const Decision*> shown;
  for (const Card& card : board.cards) {
    OrderedJson& json = cards.emplace_back(BriefJson(board, card));
    shown.insert(card.decisions.begin(), card.decisions.end());
    if (const auto replay = replays.find(card.key); replay != replays.end())
      json["again"] = {{"running", replay->second.running}, {"text", replay->second.text}};
  }
  OrderedJson earlier = OrderedJson::array();
  for (const Decision& decision : board.policy.decisions) {
    if (!decision.undone.has_value() && !shown.contains(&decision))
      earlier.push_back(DecisionJson(decision));
  }
  const Summary& checked = board.summary;
  Context tags = checked.inputs.empty() ? Context() : checked.inputs.front().tags;
  tags.erase("commit");
  return JsonText({{"results", board.results->stamp},
                   {"tags", Describe(tags)},
                   {"is_previous", board.results->folder != board.project.folder.latest()},
                   {"verdict", Verdict(checked)},
                   {"passed", JudgementOf(checked) == Judgement::kPassed},
                   {"notes", checked.notes},
                   {"cards", cards},
                   {"earlier", earlier}});
}

absl::StatusOr<std::string> CardJson(const Board& board, const Card& card, size_t sighting) {
  OrderedJson json = {{"ticket", TicketOf(board, card)},
                      {"has_recording", !RecordingOf(board, card).empty()},
                      {"sightings", OrderedJson::array()},
                      {"causes", OrderedJson::array()},
                      {"media", ""},
                      {"builds", ""}};
  for (const Summary::Listed& one : card.sightings) json["sightings"].push_back(Where(one));
  if (sighting < card.sightings.size()) {
    const auto [input, event] = card.sightings[sighting];
    GW_RETURN_IF_ERROR(CheckIsAmongResults(input->folder / "evidence.jsonl", board.project.folder));
    GW_ASSIGN_OR_RETURN(const Pictures pictures, LoadPictures(input->folder, input->input, *event));
    json["media"] = EventMedia(*event, pictures);
    json["causes"] = event->causes;
    json["line"] = Describe(*event) + ", by the inspector " + event->inspector;
  }
  if (card.in_history != nullptr) {
    json["builds"] = PresenceStrip(*card.in_history, *board.history);
    json["facts"] = FactsOf(*card.in_history, *board.history);
  }
  return JsonText(json);
}

std::filesystem::path RecordingOf(const Board& board, const Card& card) {
  const std::filesystem::path& file = card.input->recording;
  return card.bug == 0 && file.extension() == ".mp4" && IsThere(file) &&
                 CheckIsAmongResults(file, board.project.folder).ok()
             ? file
             : "";
}

}  // namespace glitchwatch
