#ifndef GLITCHWATCH_RESULTS_HISTORY_SITE_PAGES_H_
#define GLITCHWATCH_RESULTS_HISTORY_SITE_PAGES_H_

#include <string>
#include <vector>

#include "results/history/site/charts.h"
#include "results/history/site/wording.h"

namespace glitchwatch {

// They have no script and no inline style, which a CI server may refuse to an artifact.

inline constexpr const char* kStylePath = "glitchwatch.css";
std::string SiteStyle();
std::string_view HistoryStyle();  // What that adds to the report's.

// Page 0 is index.html, with the latest builds. Each further one has the grid of earlier builds.
int CountGridPages(const History& history);
std::string GridPagePath(int page);
std::string IndexPage(const Site& site, const TestGrid& grid);
std::string EarlierPage(const History& history, const TestGrid& grid, int page);

// Those whose pictures its page shows: its best, and then the latest.
std::vector<const Sighting*> ShownSightings(const Bug& bug);
std::string BugPage(const Bug& bug, const Site& site);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_HISTORY_SITE_PAGES_H_
