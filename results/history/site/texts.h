#ifndef GLITCHWATCH_RESULTS_HISTORY_SITE_TEXTS_H_
#define GLITCHWATCH_RESULTS_HISTORY_SITE_TEXTS_H_

#include <string>

#include "results/history/site/wording.h"

namespace glitchwatch {

inline constexpr int kHistoryJsonFormat = 1;

// history.json, which docs/formats.md describes.
std::string HistoryJson(const Site& site);

// summary.md: what is new, back and fixed in the last build.
std::string SummaryMarkdown(const History& history);

// Its first line is the title.
std::string TicketMarkdown(const Bug& bug, const Site& site);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_HISTORY_SITE_TEXTS_H_
