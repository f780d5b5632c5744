#include "report/html_report.h"

#include <algorithm>
#include <cmath>
#include <set>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/text.h"
#include "report/html_page.h"

namespace glitchwatch {
namespace {

// The plot's box within its 1100 x 180 picture.
constexpr double kLeft = 34;
constexpr double kWidth = 1056;
constexpr double kTop = 8;
constexpr double kHeight = 148;

// A round number of seconds that gives at most ten ticks.
double TickSeconds(double seconds) {
  for (const double tick : {1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800}) {
    if (seconds <= 10 * tick) return tick;
  }
  return 3600 * std::ceil(seconds / 36000);
}

std::string Plot(const InputSummary& input, size_t number, double threshold) {
  const double seconds = std::max(input.end_time - input.start_time, 1e-3);
  const auto x = [&](double time) {
    return kLeft + kWidth * std::clamp((time - input.start_time) / seconds, 0.0, 1.0);
  };
  const auto y = [](double regularity) { return kTop + kHeight * (1 - regularity); };
  const auto level = [&](std::string_view style, double regularity) {
    return absl::StrFormat(R"(<path class="%s" d="M%g %.1fh%g"/>)", style, kLeft, y(regularity),
                           kWidth);
  };

  std::string svg =
      R"(<svg viewBox="0 0 1100 180" role="group" aria-label="Regularity over time">)";
  for (const double regularity : {0.0, 0.5, 1.0}) {
    absl::StrAppendFormat(&svg, R"(%s<text x="%g" y="%.1f" text-anchor="end">%g</text>)",
                          level("grid", regularity), kLeft - 8, y(regularity) + 4, regularity);
  }
  const double tick = TickSeconds(seconds);
  for (int i = 0; i <= 10; ++i) {
    const double time = (std::ceil(input.start_time / tick) + i) * tick;
    if (time > input.end_time) break;
    const std::string clock = ClockTime(time);
    absl::StrAppendFormat(&svg, R"(<text x="%.1f" y="174" text-anchor="middle">%s</text>)", x(time),
                          clock.substr(0, clock.find('.')));
  }
  svg += level("threshold", threshold) + R"(<polyline class="curve" points=")";
  for (const Curve::Point& point : input.curve.points())
    absl::StrAppendFormat(&svg, "%.1f,%.1f ", x(point.time), y(point.regularity));
  svg += "\"/>";
  for (size_t i = 0; i < input.events.size(); ++i) {
    const Event& event = input.events[i];
    absl::StrAppendFormat(
        &svg,
        R"(<a href="#e%d-%d"><title>%s</title><rect class="band" x="%.1f" y="%g" width="%.1f" height="%g"/></a>)",
        number, i, EscapeMarkup(Describe(event)), x(event.start_time) - 2, kTop,
        x(event.end_time) - x(event.start_time) + 4, kHeight);
  }
  return svg + "</svg>";
}

std::string PicturePair(const Event& event, const Pictures& pictures) {
  return absl::StrCat(
      R"(<div class="pictures">)",
      HtmlFigure(pictures.worst, absl::StrCat("Worst frame, ", event.worst_frame), &event.region),
      HtmlFigure(pictures.before, "Just before the event", nullptr), "</div>");
}

std::string EventCards(const Summary& summary, const std::map<EventRank, Pictures>& pictures) {
  std::set<EventRank> ranks;
  for (size_t input = 0; input < summary.inputs.size(); ++input) {
    const std::vector<Event>& events = summary.inputs[input].events;
    for (size_t i = 0; i < events.size(); ++i) ranks.emplace(events[i].min_regularity, input, i);
  }
  if (ranks.empty()) return "";
  std::string html = "<h2>Bugs, worst first</h2>\n";
  if (pictures.size() < ranks.size()) {
    absl::StrAppendFormat(
        &html,
        R"(<p class="soft">The worst %d have pictures here. Those of the rest are in evidence.jsonl.</p>)",
        pictures.size());
  }
  html += R"(<div class="events">)";
  for (const EventRank& rank : ranks) {
    const auto [regularity, input, i] = rank;
    const Event& event = summary.inputs[input].events[i];
    const auto found = pictures.find(rank);
    absl::StrAppendFormat(
        &html, "<article id=\"e%d-%d\"><h3><a href=\"#r%d\">%s</a></h3><p>%s</p>%s</article>\n",
        input, i, input, EscapeMarkup(summary.inputs[input].input), EscapeMarkup(Describe(event)),
        found == pictures.end() ? "" : PicturePair(event, found->second));
  }
  return html + "</div>\n";
}

std::string RecordingCards(const Summary& summary) {
  std::string html =
      R"(<h2>Recordings</h2><p class="soft">Regularity is near 1 in normal play. )"
      R"(A bug is reported where it falls below the dashed line.</p><div class="recordings">)";
  for (size_t number = 0; number < summary.inputs.size(); ++number) {
    const InputSummary& input = summary.inputs[number];
    absl::StrAppendFormat(&html, R"(<article id="r%d"><h3>%s</h3>)", number,
                          EscapeMarkup(input.input));
    if (!input.status.ok())
      absl::StrAppendFormat(&html, R"(<p class="bad">%s</p>)",
                            EscapeMarkup(input.status.message()));
    if (input.frames > 0) {
      absl::StrAppendFormat(
          &html, R"(<p class="soft">%s, %s</p>%s)", Counted(input.frames, "frame"),
          Counted(std::ssize(input.events), "bug"), Plot(input, number, summary.thresholds.open));
    }
    html += "</article>\n";
  }
  return html + "</div>\n";
}

}  // namespace

void KeepIfAmongWorst(const EventRank& rank, Pictures pictures,
                      std::map<EventRank, Pictures>& kept) {
  constexpr size_t kMostKept = 200;
  if (!pictures.worst.empty()) kept[rank] = std::move(pictures);
  if (kept.size() > kMostKept) kept.erase(std::prev(kept.end()));
}

std::string HtmlReport(const Summary& summary, const std::map<EventRank, Pictures>& pictures) {
  const bool good = summary.CountEvents() == 0 && summary.CountFailures() == 0;
  const std::string heading = absl::StrFormat(
      R"(<h1 class="%s">%s</h1><p class="soft">%s scanned by glitchwatch with the model %s (%s), set for %g false alarms an hour%s.</p>)",
      good ? "good" : "bad", summary.Verdict(), Counted(summary.CountFrames(), "frame"),
      EscapeMarkup(summary.model.name), EscapeMarkup(summary.model.hash.substr(0, 12)),
      summary.thresholds.false_alarms_per_hour,
      summary.thresholds.extrapolated ? " (extrapolated beyond its calibration footage)" : "");
  return HtmlPage(summary.Verdict(), absl::StrCat(heading, "\n", EventCards(summary, pictures),
                                                  RecordingCards(summary)));
}

}  // namespace glitchwatch
