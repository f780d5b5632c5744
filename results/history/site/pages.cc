#include "results/history/site/pages.h"

#include <algorithm>
#include <ranges>
#include <set>

#include "absl/strings/str_format.h"
#include "base/text/text.h"
#include "results/report/pages/html_page.h"

namespace glitchwatch {
namespace {

constexpr std::string_view kHistoryStyle =
#include "history_css.inc"
    ;

constexpr size_t kMostListedSightings = 300;

// `up` leads to the site's top. `title` and `body` are HTML already.
std::string SitePage(std::string_view up, std::string_view title, std::string_view body) {
  return absl::StrCat(R"(<!doctype html><html lang="en"><head><meta charset="utf-8">)"
                      R"(<meta name="viewport" content="width=device-width,initial-scale=1">)",
                      "<title>glitchwatch: ", title, R"(</title><link rel="stylesheet" href=")", up,
                      kStylePath, "\"></head><body>\n", body, kHtmlFoot);
}

std::string Badges(const Bug& bug) {
  std::string html = bug.false_alarm ? R"(<span class="badge">not a bug</span>)"
                                     : absl::StrFormat(R"(<span class="badge %1$s">%1$s</span>)",
                                                       StatusName(bug.course.status));
  if (bug.course.flaky) html += R"( <span class="badge flaky">flaky</span>)";
  if (!bug.ticket.empty())
    absl::StrAppend(&html, R"( <span class="badge">)", EscapeMarkup(bug.ticket), "</span>");
  return html;
}

std::string Figure(std::string_view up, const std::string& path, std::string_view caption,
                   const Region& region = {}) {
  if (path.empty()) return "";
  const std::string box =
      region == Region()
          ? ""
          : absl::StrFormat(
                R"(<svg aria-hidden="true"><rect x="%.1f%%" y="%.1f%%" width="%.1f%%" height="%.1f%%"/></svg>)",
                100 * region.left, 100 * region.top, 100 * (region.right - region.left),
                100 * (region.bottom - region.top));
  return absl::StrFormat(
      R"(<figure><div class="picture"><img loading="lazy" alt="%1$s" src="%2$s%3$s">%4$s</div><figcaption>%1$s</figcaption></figure>)",
      EscapeMarkup(caption), up, path, box);
}

std::string BestPictures(std::string_view up, const Bug& bug, const Site& site) {
  const Sighting& best = bug.Best();
  const auto found = site.pictures.find(best.id);
  if (found == site.pictures.end()) return "";
  const PicturePaths& paths = found->second;
  return absl::StrCat(
      R"(<div class="pictures">)", Figure(up, paths.reference, paths.reference_kind),
      Figure(up, paths.seen, "Seen at " + ClockTime(best.start_time), best.region),
      paths.clip.empty()
          ? ""
          : absl::StrFormat(
                R"(<figure><video controls loop muted preload="none" poster="%1$s%2$s" src="%1$s%3$s"></video><figcaption>Clip</figcaption></figure>)",
                up, paths.seen, paths.clip),
      "</div>");
}

std::string BugLink(const Bug& bug) {
  return absl::StrFormat(R"(<a href="%s">Bug %d: %s</a>)", BugPath(bug), bug.id,
                         EscapeMarkup(Headline(bug)));
}

std::string BugCards(const Site& site) {
  std::string cards;
  for (const Bug& bug : site.history.bugs) {
    if (bug.course.status != BugStatus::kNew && bug.course.status != BugStatus::kBack) continue;
    absl::StrAppend(&cards, R"(<article class="bug"><h3>)", Badges(bug), " ", BugLink(bug),
                    "</h3><p>", EscapeMarkup(DescribeCourse(bug, site.history)), ". Seen ",
                    Counted(std::ssize(bug.sightings), "time"), R"(. <a href=")", TicketPath(bug),
                    "\">Ticket</a></p>", BestPictures("", bug, site), "</article>\n");
  }
  return cards.empty() ? "" : absl::StrCat(R"(<div class="events">)", cards, "</div>");
}

// Nothing if no bug is chosen.
template <typename Chosen>
std::string BugTable(std::string_view heading, const std::vector<Bug>& bugs, const Site& site,
                     Chosen chosen) {
  std::string rows;
  for (const Bug& bug : bugs | std::views::filter(chosen)) {
    const auto pictures = site.pictures.find(bug.Best().id);
    absl::StrAppend(
        &rows, "<tr><td>",
        pictures == site.pictures.end()
            ? ""
            : absl::StrCat(R"(<img loading="lazy" alt="" src=")", pictures->second.seen, "\">"),
        "<td>", Badges(bug), " ", BugLink(bug), R"(<p class="soft">)",
        EscapeMarkup(DescribeCourse(bug, site.history)), ".</p><td>",
        PresenceStrip(bug, site.history), "\n");
  }
  return rows.empty() ? "" : absl::StrCat(heading, R"(<table class="bugs">)", rows, "</table>");
}

std::string GridLinks(const History& history, int page) {
  std::string links;
  if (page + 1 < CountGridPages(history))
    absl::StrAppend(&links, "<a href=\"", GridPagePath(page + 1), "\">Earlier builds</a>");
  if (page > 0)
    absl::StrAppend(&links, "<a href=\"", GridPagePath(page - 1), "#tests\">Later builds</a>");
  return links.empty() ? "" : "<nav>" + links + "</nav>";
}

std::string SightingTable(const Bug& bug, const History& history) {
  std::string html =
      R"(<div class="wide"><table class="sightings"><tr><th>Sighting<th>Build<th>Test<th>Machine<th>Time<th>What<th>Severity)";
  for (const Sighting& one :
       bug.sightings | std::views::reverse | std::views::take(kMostListedSightings)) {
    absl::StrAppendFormat(&html, "<tr><td>%d<td>%s<td>%s<td>%s<td>%s to %s<td>%s<td>%.2f\n", one.id,
                          EscapeMarkup(history.builds[one.run->build].name),
                          EscapeMarkup(one.run->test), EscapeMarkup(one.run->machine),
                          ClockTime(one.start_time), ClockTime(one.end_time),
                          EscapeMarkup(one.kind), one.severity);
  }
  return html + "</table></div>" +
         (bug.sightings.size() > kMostListedSightings
              ? absl::StrCat(R"(<p class="soft">The latest )", kMostListedSightings,
                             " are listed.</p>")
              : "");
}

}  // namespace

std::string_view HistoryStyle() { return kHistoryStyle; }

std::string SiteStyle() { return absl::StrCat(PageStyle(), kHistoryStyle); }

int CountGridPages(const History& history) { return history.LastBuild() / kBuildsInAGrid + 1; }

std::string GridPagePath(int page) {
  return page == 0 ? "index.html" : absl::StrCat("earlier-", page, ".html");
}

std::string IndexPage(const Site& site, const TestGrid& grid) {
  const History& history = site.history;
  const History::Build& build = history.builds.back();
  const std::string title =
      absl::StrCat("Build ", EscapeMarkup(build.name), ": ", history.Verdict());
  const std::string cards = BugCards(site);
  std::string not_judged;
  for (const std::string& line : history.NotJudged())
    absl::StrAppend(&not_judged, "<li>", EscapeMarkup(line));
  const auto is_open = [](const Bug& bug) { return bug.course.status == BugStatus::kOpen; };
  const auto is_fixed = [](const Bug& bug) { return bug.course.status == BugStatus::kFixed; };
  const bool any_open = std::ranges::any_of(history.bugs, is_open);
  const std::string earlier = absl::StrCat(
      BugTable("<h2>Fixed earlier</h2>", history.bugs, site,
               [&](const Bug& bug) { return is_fixed(bug) && !history.IsNews(bug); }),
      BugTable("<h2>Not bugs</h2>", history.false_alarms, site, [](const Bug&) { return true; }));
  return SitePage(
      "", title,
      absl::StrCat(
          "<h1 class=\"", !cards.empty() ? "bad" : (not_judged.empty() && !any_open ? "good" : ""),
          "\">", title, R"(</h1><p class="soft">Added )", EscapeMarkup(build.added),
          ". The history holds ", Counted(std::ssize(history.builds), "build"), " of ",
          Counted(std::ssize(history.tests), "test"),
          R"(.</p><nav><a href="#tests">Tests by builds</a><a href="#trends">Trends</a>)",
          any_open ? R"(<a href="#open">Still open</a>)" : "", "</nav>",
          cards.empty() ? "" : "<h2>New or back in this build</h2>", cards,
          BugTable("<h2>Fixed in this build</h2>", history.bugs, site,
                   [&](const Bug& bug) { return is_fixed(bug) && history.IsNews(bug); }),
          not_judged.empty() ? "" : "<h2>Not judged in this build</h2><ul>" + not_judged + "</ul>",
          R"(<h2 id="tests">Tests by builds</h2>)", grid.Html(history.LastBuild()),
          GridLinks(history, 0), R"(<h2 id="trends">Trends</h2>)", Trends(history),
          BugTable(R"(<h2 id="open">Still open</h2>)", history.bugs, site, is_open),
          earlier.empty() ? ""
                          : "<details><summary>Closed entries</summary>" + earlier + "</details>"));
}

std::string EarlierPage(const History& history, const TestGrid& grid, int page) {
  const int last = history.LastBuild() - page * kBuildsInAGrid;
  const std::string title = "Builds up to " + EscapeMarkup(history.builds[last].name);
  return SitePage("", title,
                  absl::StrCat("<h1>", title, "</h1>", GridLinks(history, page), grid.Html(last)));
}

std::vector<const Sighting*> ShownSightings(const Bug& bug) {
  constexpr size_t kMostShown = 9;
  const Sighting& best = bug.Best();
  if (!best.pictured) return {};
  std::vector<const Sighting*> shown = {&best};
  if (bug.course.status == BugStatus::kFixed) return shown;
  // One moment of one test looks the same in every build.
  const auto moment = [](const Sighting& one) {
    return std::pair(one.run->test, std::lround(one.start_time / 2));
  };
  std::set moments = {moment(best)};
  for (const Sighting& one : bug.sightings | std::views::reverse) {
    if (one.pictured && shown.size() < kMostShown && moments.insert(moment(one)).second)
      shown.push_back(&one);
  }
  return shown;
}

std::string BugPage(const Bug& bug, const Site& site) {
  const History& history = site.history;
  const std::string title = absl::StrCat("Bug ", bug.id, ": ", EscapeMarkup(Headline(bug)));
  std::string html = absl::StrCat(R"(<nav><a href="../index.html">All bugs</a><a href="../)",
                                  TicketPath(bug), "\">Ticket</a></nav><h1>", title, "</h1><p>",
                                  Badges(bug), " ", PresenceStrip(bug, history), "</p>",
                                  BestPictures("../", bug, site), R"(<table class="facts">)");
  for (const auto& [name, fact] : FactsOf(bug, history))
    absl::StrAppend(&html, "<tr><th>", name, "<td>", EscapeMarkup(fact));
  html += "</table>";
  if (const std::string& command = bug.Best().run->command; !command.empty())
    absl::StrAppend(&html, "<h2>To see it again</h2><pre>", EscapeMarkup(command), "</pre>");
  html += R"(<h2>Sightings</h2><div class="group">)";
  for (const Sighting* one : ShownSightings(bug)) {
    if (const auto found = site.pictures.find(one->id); found != site.pictures.end()) {
      html += Figure("../", found->second.seen,
                     absl::StrCat(one->id, ": ", DescribeSighting(*one, history)), one->region);
    }
  }
  absl::StrAppendFormat(
      &html,
      "</div>%1$s<h2>If this entry is wrong</h2><pre>"
      "glitchwatch history split STORE %2$d SIGHTING...   # these are another bug\n"
      "glitchwatch history join STORE %2$d OTHER          # the two are one\n"
      "glitchwatch history set STORE %2$d --not-a-bug</pre>",
      SightingTable(bug, history), bug.id);
  return SitePage("../", title, html);
}

}  // namespace glitchwatch
