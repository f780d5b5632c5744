#ifndef GLITCHWATCH_RESULTS_HISTORY_SITE_CHARTS_H_
#define GLITCHWATCH_RESULTS_HISTORY_SITE_CHARTS_H_

#include <map>
#include <string>

#include "results/history/history.h"

namespace glitchwatch {

// The parts of pages that show many builds at once, as HTML.

inline constexpr int kBuildsInAGrid = 60;

// Tests by builds.
class TestGrid {
 public:
  explicit TestGrid(const History& history);

  // Of up to kBuildsInAGrid builds, ending with `last`. Its links are from the site's top.
  std::string Html(int last) const;

 private:
  std::string Cell(const std::string& test, int build) const;

  const History& history_;
  std::multimap<const TestRun*, const Bug*> bugs_;
};

// Frame time and false alarms, over all builds.
std::string Trends(const History& history);

// Where the bug was seen and absent, in the last kBuildsInAGrid builds.
std::string PresenceStrip(const Bug& bug, const History& history);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_HISTORY_SITE_CHARTS_H_
