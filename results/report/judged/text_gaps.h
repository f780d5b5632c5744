#ifndef GLITCHWATCH_RESULTS_REPORT_JUDGED_TEXT_GAPS_H_
#define GLITCHWATCH_RESULTS_REPORT_JUDGED_TEXT_GAPS_H_

// What the inspectors `log` and `text` could not judge.

#include <vector>

#include "detect/text/screen_text.h"
#include "detect/text/text_settings.h"
#include "results/report/judged/gap.h"

namespace glitchwatch {

// For a log that was cut short.
Gap GapOfLongLog();

// One for each language that the configuration asks for, and that is not installed.
std::vector<Gap> GapsOfLanguages(const TextSettings& settings);

// For a text that is in none of the languages.
Gap GapOfUnread(const ScreenText& text);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_JUDGED_TEXT_GAPS_H_
