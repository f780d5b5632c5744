#include "results/report/pages/html_report.h"

#include <algorithm>
#include <cmath>
#include <map>
#include <set>
#include <utility>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "base/files/atomic_file.h"
#include "base/status.h"
#include "base/text/text.h"
#include "detect/events/event_tracker.h"
#include "results/report/formats/evidence_json.h"
#include "results/report/judged/judged.h"
#include "results/report/judged/verdict.h"
#include "results/report/pages/approval_panel.h"
#include "results/report/pages/event_media.h"
#include "results/report/pages/html_page.h"
#include "results/report/places.h"
#include "results/report/wording.h"

namespace glitchwatch {
namespace {

// Browsers open a page of this size in a second or two.
constexpr size_t kMostMediaBytes = 64 << 20;
constexpr size_t kMostCards = 2000;
constexpr size_t kMostErrorsShown = 100;

constexpr std::string_view kScript =
#include "report_js.inc"
    ;

// A project's bugs are decided on in its review page, so its report has no marks.
std::string Toolbar(const Summary& summary) {
  const bool marks = !summary.numbered_by_history;
  return absl::StrCat(
      R"(<div class="toolbar"><input id="filter" type="search" placeholder="Filter events" aria-label="Filter events">)",
      marks ? R"(<button id="export" disabled>Export marks</button>)"
            : "<span>To decide on these, run <code>glitchwatch review</code>.</span>",
      R"(<span id="said" role="status"></span>)"
      R"(<span class="soft"><kbd>j</kbd> <kbd>k</kbd> move, <kbd>p</kbd> play, <kbd>,</kbd> <kbd>.</kbd> step, <kbd>h</kbd> heat map, )"
      "<kbd>o</kbd> other sightings, <kbd>c</kbd> copy",
      marks ? ", <kbd>x</kbd> not a bug, <kbd>n</kbd> name" : "",
      R"(</span></div><p id="next-step" class="soft" hidden>Then run: <code>glitchwatch learn marks.json RESULTS -m game.gwm --catalog bugs.gwc</code></p>)");
}

std::string MarkButtons(const InputSummary& input, const KeptEvent& event) {
  std::string html;
  if (input.baseline.has_value() &&
      (event.inspector == kBaselineInspector || event.inspector == kDriftInspector)) {
    html = ApproveButton(input);
  } else if (event.inspector != kModelFitInspector && event.ticket.empty() &&
             !QuotesTheGame(event.inspector)) {
    html = R"(<button class="fine" aria-pressed="false">Not a bug</button>)";
  }
  if (event.inspector == kRegularityInspector ||
      (event.inspector == kBaselineInspector && !input.still))
    html +=
        R"(<input class="name" maxlength="60" placeholder="Name this bug" aria-label="Name this bug">)";
  return html;
}

std::string EventCard(const Summary& summary, const Summary::Listed& listed,
                      std::string_view media) {
  const auto& [input, event] = listed;
  const std::string status = DescribeStatus(*event);
  const bool unfit = event->inspector == kModelFitInspector;
  return absl::StrFormat(
      R"(<article class="event" id="e%1$d" tabindex="0" data-input="%2$s" data-inspector="%3$s" data-first="%4$d" data-severity="%5$.17g">)"
      R"(<h3>%13$s <a href="#r%6$d">%7$s</a>%8$s</h3><p class="line">%9$s</p>%10$s%11$s)"
      R"(<div class="actions"><button class="copy">Copy line</button>%12$s</div></article>)"
      "\n",
      event->id, EscapeMarkup(input->input), EscapeMarkup(event->inspector), event->first_frame,
      event->severity, input - summary.inputs.data(), EscapeMarkup(input->Title()),
      status.empty() ? ""
                     : absl::StrCat(R"( <span class="badge">)", EscapeMarkup(status), "</span>"),
      EscapeMarkup(TrackerLine(*input, *event)),
      unfit
          ? R"(<p class="soft">This footage could not be judged. Only if you have seen that it is fine, adapt the model with <code>glitchwatch train CLEAN --from MODEL</code>.</p>)"
          : "",
      media, summary.numbered_by_history ? "" : MarkButtons(*input, *event), summary.Label(*event));
}

// Such as "12 sightings in 5 recordings".
std::string DescribeSightings(std::span<const Summary::Listed> bug) {
  std::set<const InputSummary*> inputs;
  for (const Summary::Listed& listed : bug) inputs.insert(listed.input);
  return absl::StrCat(
      bug.size(), " sightings in ",
      Counted(std::ssize(inputs), bug.front().input->still ? "screenshot" : "recording"));
}

struct Cards {
  std::map<const KeptEvent*, std::string> html;
  size_t pictured = 0;
};

// Each bug's worst event comes before any bug's second, when room is short.
absl::StatusOr<Cards> MakeCards(const Summary& summary,
                                std::span<const std::vector<Summary::Listed>> bugs,
                                const std::filesystem::path& evidence) {
  std::vector<std::pair<size_t, Summary::Listed>> ranked;
  for (const std::vector<Summary::Listed>& bug : bugs) {
    for (size_t i = 0; i < bug.size(); ++i) ranked.emplace_back(i, bug[i]);
  }
  std::ranges::stable_sort(ranked, {}, [](const auto& one) { return one.first; });
  ranked.resize(std::min(ranked.size(), kMostCards));
  Cards cards;
  size_t media_bytes = 0;
  for (const auto& [rank, listed] : ranked) {
    std::string media;
    if (media_bytes < kMostMediaBytes) {
      GW_ASSIGN_OR_RETURN(
          const Pictures pictures,
          LoadPictures(listed.input->folder.empty() ? evidence : listed.input->folder,
                       listed.input->input, *listed.event));
      media = EventMedia(*listed.event, pictures);
      media_bytes += media.size();
      ++cards.pictured;
    }
    cards.html[listed.event] = EventCard(summary, listed, media);
  }
  return cards;
}

// Its worst event, with the others folded away under it.
std::string BugEntry(std::span<const Summary::Listed> bug, Cards& cards) {
  std::string others;
  for (const Summary::Listed& listed : bug.subspan(1)) others += cards.html[listed.event];
  return absl::StrCat(R"(<div class="entry">)", cards.html[bug.front().event],
                      bug.size() == 1
                          ? ""
                          : absl::StrCat("<details><summary>One bug, with ", DescribeSightings(bug),
                                         "</summary>", others, "</details>"),
                      "</div>\n");
}

// Groups are in the order of their worst events.
absl::Status WriteEvents(const Summary& summary, const std::filesystem::path& evidence,
                         AtomicFile& page) {
  const std::vector<std::vector<Summary::Listed>> bugs = summary.Bugs();
  if (bugs.empty()) return absl::OkStatus();
  GW_ASSIGN_OR_RETURN(Cards cards, MakeCards(summary, bugs, evidence));
  const size_t listed = cards.html.size();
  std::vector<std::pair<std::string, std::vector<std::string>>> groups;
  for (const auto& bug : std::span(bugs).first(std::min(bugs.size(), kMostCards))) {
    const KeptEvent& worst = *bug.front().event;
    const std::string name = worst.status == KeptEvent::Status::kKnown
                                 ? "known bugs"
                                 : (worst.bug != 0 && (worst.inspector == kBaselineInspector ||
                                                       summary.numbered_by_history)
                                        ? absl::StrCat("Bug ", worst.bug, ": ", worst.Title())
                                        : worst.Kind());
    const auto group =
        std::ranges::find_if(groups, [&name](const auto& other) { return other.first == name; });
    (group != groups.end() ? *group : groups.emplace_back(name, std::vector<std::string>()))
        .second.push_back(BugEntry(bug, cards));
  }

  page.Write("<nav aria-label=\"Kinds of event\">");
  for (size_t i = 0; i < groups.size(); ++i)
    page.Write(absl::StrFormat(R"(<a href="#g%d">%s <b>%d</b></a>)", i,
                               EscapeMarkup(groups[i].first), groups[i].second.size()));
  page.Write(absl::StrCat(R"(<a href="#recordings">recordings</a></nav>)", Toolbar(summary)));
  if (std::cmp_less(cards.pictured, summary.CountEvents())) {
    page.Write(absl::StrFormat(
        R"(<p class="soft">The worst %d events are listed, and the worst %d have pictures. All %d are in events.json and evidence.jsonl.</p>)",
        listed, cards.pictured, summary.CountEvents()));
  }
  for (size_t i = 0; i < groups.size(); ++i) {
    page.Write(absl::StrFormat(R"(<section id="g%d" class="kind"><h2>%s</h2><div class="events">)",
                               i, EscapeMarkup(groups[i].first)));
    for (const std::string& card : groups[i].second) page.Write(card);
    page.Write("</div></section>\n");
  }
  return absl::OkStatus();
}

std::string Tickets(const Summary& summary) {
  if (summary.tickets.empty()) return "";
  std::string html = "<h2>Known bugs</h2><table><tr><th>Ticket<th>This run<th>Note";
  for (const TicketSummary& ticket : summary.tickets) {
    absl::StrAppend(&html, "<tr><td>", EscapeMarkup(ticket.ticket), "<td>", Describe(ticket),
                    "<td>", EscapeMarkup(ticket.note));
  }
  return html + "</table>\n";
}

std::string PlacesSection(const Summary& summary) {
  if (!KnowsItsPlaces(summary)) return "";
  std::string figures;
  for (const int place : PlacesNotVisited(summary)) {
    const std::string& jpeg = summary.model.places[place];
    if (jpeg.empty()) continue;
    absl::StrAppendFormat(
        &figures,
        R"(<figure class="picture"><img alt="" src="data:image/jpeg;base64,%s"><figcaption>Place %d</figcaption></figure>)",
        absl::Base64Escape(jpeg), place);
  }
  return absl::StrCat(R"(<h2 id="places">Places</h2><p>)", DescribePlaces(summary),
                      figures.empty() ? "" : " A bug in one of these would not have been seen:",
                      R"(</p><div class="group">)", figures, "</div>\n");
}

// The script draws it, from numbers alone.
std::string Plot(const InputSummary& input) {
  std::string points;
  for (const Curve::Point& point : input.curve.points()) {
    absl::StrAppendFormat(&points, "%.3f,%.3f,%.1f ", point.time, point.regularity,
                          1000 * point.frame_seconds);
  }
  std::string events;
  for (const KeptEvent& event : input.events)
    absl::StrAppendFormat(&events, "%d,%.3f,%.3f ", event.id, event.start_time, event.end_time);
  return absl::StrFormat(
      R"(<div class="plot" tabindex="0" role="group" aria-label="Regularity and frame time. Plus and minus zoom, arrows pan." )"
      R"(data-threshold="%.4f" data-events="%s" data-points="%s"><svg></svg></div>)",
      input.threshold, events, points);
}

std::string RecordingCard(const InputSummary& input, size_t number) {
  std::string html =
      absl::StrFormat(R"(<article id="r%d"><h3>%s</h3>)", number, EscapeMarkup(input.Title()));
  if (!input.status.ok())
    absl::StrAppendFormat(&html, R"(<p class="bad">%s</p>)", EscapeMarkup(input.status.message()));
  for (const std::string& gap : NotJudged(input))
    absl::StrAppendFormat(&html, R"(<p class="bad">Not judged: %s</p>)", EscapeMarkup(gap));
  for (const std::string& note : input.notes)
    absl::StrAppendFormat(&html, "<p>Note: %s</p>", EscapeMarkup(note));
  if (const std::vector<std::string> lines = DescribeUnjudgedErrors(input, kMostErrorsShown);
      !lines.empty()) {
    absl::StrAppend(&html, "<details><summary>It ", lines.front(), "</summary>");
    for (const std::string& line : std::span(lines).subspan(1))
      absl::StrAppend(&html, "<p>It ", EscapeMarkup(line), "</p>");
    html += "</details>";
  }
  if (input.frames > 0) {
    absl::StrAppendFormat(&html, R"(<p class="soft">%s, %s.)", Counted(input.frames, "frame"),
                          Counted(std::ssize(input.events), "event"));
    if (const std::optional<FramePercentiles>& took = input.frame_times) {
      absl::StrAppendFormat(&html, " Frame time: median %.1f ms, p90 %.1f, p99 %.1f, longest %.1f.",
                            1000 * took->p50, 1000 * took->p90, 1000 * took->p99,
                            1000 * took->most);
    }
    absl::StrAppend(&html, " ", EscapeMarkup(Describe(input.tags)), "</p>",
                    input.still ? "" : Plot(input));
  }
  return html + "</article>\n";
}

}  // namespace

absl::Status WriteHtmlReport(const Summary& summary, const std::filesystem::path& folder,
                             const std::filesystem::path& evidence, AtomicFile& page) {
  const bool good = JudgementOf(summary) == Judgement::kPassed;
  page.Write(HtmlHead(Verdict(summary)));
  page.Write(absl::StrFormat("<h1 class=\"%s\">%s</h1><p class=\"soft\">%s</p>\n",
                             good ? "good" : "bad", Verdict(summary),
                             EscapeMarkup(DescribeMethod(summary))));
  for (const InputSummary& input : summary.inputs) {
    if (!input.status.ok())
      page.Write(absl::StrFormat(R"(<p class="bad">%s</p>)", EscapeMarkup(input.status.message())));
  }
  for (const std::string& line : NotJudged(summary))
    page.Write(absl::StrCat("<p>Not judged: ", EscapeMarkup(line), "</p>"));
  for (const std::string& note : summary.notes)
    page.Write(absl::StrCat("<p>Note: ", EscapeMarkup(note), "</p>"));
  GW_RETURN_IF_ERROR(WriteEvents(summary, evidence, page));
  if (!summary.numbered_by_history) page.Write(ApprovalPanel(summary, folder));
  page.Write(Tickets(summary));
  page.Write(PlacesSection(summary));
  page.Write(absl::StrCat(
      R"(<h2 id="recordings">Recordings</h2><p class="soft">)",
      summary.HasModel() ? "Regularity is near 1 in normal play, and the network reports a bug "
                           "below the dashed line. "
                         : "",
      R"(Drag to zoom, double-click to go back, and click an event for its pictures.</p><div class="recordings">)"));
  for (size_t i = 0; i < summary.inputs.size(); ++i)
    page.Write(RecordingCard(summary.inputs[i], i));
  page.Write(absl::StrCat("</div>\n<script>", EventMediaScript(), "</script><script>", kScript,
                          "</script>", ApprovalScript(summary), kHtmlFoot));
  return absl::OkStatus();
}

}  // namespace glitchwatch
