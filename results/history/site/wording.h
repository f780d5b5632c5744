#ifndef GLITCHWATCH_RESULTS_HISTORY_SITE_WORDING_H_
#define GLITCHWATCH_RESULTS_HISTORY_SITE_WORDING_H_

#include <string>
#include <utility>
#include <vector>

#include "results/history/history.h"

namespace glitchwatch {

// What the pages, the summary and the tickets all say of a bug, as plain text.

// Such as "Missing texture in docks.mp4 and 2 more tests".
std::string Headline(const Bug& bug);

// Such as "Since build 4127; last good 4126".
std::string DescribeCourse(const Bug& bug, const History& history);

// Each fact under its name.
std::vector<std::pair<std::string, std::string>> FactsOf(const Bug& bug, const History& history);

// Such as "docks.mp4 on bot3, build 4127, 0:04.10 to 0:05.20".
std::string DescribeSighting(const Sighting& sighting, const History& history);

// Paths in the site, from its top.
std::string BugPath(const Bug& bug);
std::string TicketPath(const Bug& bug);
struct PicturePaths {
  std::string reference_kind;
  std::string reference;  // Each may be empty.
  std::string seen;
  std::string clip;
};

struct Site {
  const History& history;
  std::map<int64_t, PicturePaths> pictures;  // By sighting.
  std::string store = "STORE";               // As a ticket's command names it.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_HISTORY_SITE_WORDING_H_
