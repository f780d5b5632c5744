#include "results/report/judged/text_gaps.h"

#include <algorithm>

#include "absl/strings/str_cat.h"
#include "base/text/text.h"
#include "detect/text/text_reader.h"
#include "frame/place_name.h"

namespace glitchwatch {

Gap GapOfLongLog() {
  return {Gap::Cause::kLost,
          "logged more kinds of error, or looked for more files, than can be judged",
          {std::string(kLogInspector)}};
}

std::vector<Gap> GapsOfLanguages(const TextSettings& settings) {
  std::vector<Gap> gaps;
  const std::vector<std::string> installed = InstalledLanguages(settings);
  for (const std::string& language : settings.languages) {
    if (std::ranges::count(installed, language) > 0) continue;
    // With no data at all, the inspector is simply off, unless a language was asked for.
    const bool asked_for = settings.languages != TextSettings().languages;
    gaps.push_back({asked_for ? Gap::Cause::kLost : Gap::Cause::kUnread,
                    absl::StrCat("was not read in the language '", language, "', since ",
                                 LanguageFile(language).string(), " is missing"),
                    {std::string(kTextInspector)}});
  }
  return gaps;
}

Gap GapOfUnread(const ScreenText& text) {
  return {Gap::Cause::kUnread,
          absl::StrCat("has text that could not be read (first at ", ClockTime(text.start_time),
                       ", ", PlaceName(text.region),
                       "); if it is in another language, add that to 'languages' in [text]"),
          {std::string(kTextInspector)},
          text.start_time,
          text.end_time,
          text.region};
}

}  // namespace glitchwatch
