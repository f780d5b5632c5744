#include "results/report/triage/titles.h"

#include <array>
#include <map>
#include <set>

#include "absl/strings/str_cat.h"
#include "base/text/text.h"
#include "frame/place_name.h"

namespace glitchwatch {
namespace {

constexpr size_t kDetails = 4;

std::array<std::string, kDetails> DetailsOf(const Trace& trace, size_t number) {
  return {absl::StrCat(", ", PlaceName(trace.region)), " in " + trace.test,
          " at " + ClockTime(trace.start_time), absl::StrCat(" (", number + 1, ")")};
}

}  // namespace

std::string TitleOf(const std::string& kind, const Trace& trace) {
  const bool has_words = trace.inspector == kBaselineInspector && kind != trace.look &&
                         trace.look.find(',') != std::string::npos;
  return has_words ? absl::StrCat(kind, ": ", trace.look) : kind;
}

void TellApart(std::span<const Trace> traces, std::vector<std::string>& titles) {
  for (size_t detail = 0; detail < kDetails; ++detail) {
    std::map<std::string, std::set<std::string>> details;  // By title.
    for (size_t i = 0; i < titles.size(); ++i)
      details[titles[i]].insert(DetailsOf(traces[i], i)[detail]);
    for (size_t i = 0; i < titles.size(); ++i) {
      if (details[titles[i]].size() > 1) titles[i] += DetailsOf(traces[i], i)[detail];
    }
  }
}

}  // namespace glitchwatch
