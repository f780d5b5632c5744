#ifndef GLITCHWATCH_RESULTS_REPORT_FORMATS_EVENTS_JSON_H_
#define GLITCHWATCH_RESULTS_REPORT_FORMATS_EVENTS_JSON_H_

#include <array>
#include <span>
#include <string>
#include <vector>

#include "results/report/summary.h"

namespace glitchwatch {

// As each ErrorStatus is stored.
inline constexpr std::array<std::string_view, 3> kErrorStatusNames = {"normal", "new", "unknown"};

// docs/formats.md describes the files.
inline constexpr int kEventsFormat = 1;

// The whole of events.json, which goes in `folder`.
std::string EventsJson(const Summary& summary, const std::filesystem::path& folder);

// One input's lines of features.jsonl.
std::string FeatureLines(const InputSummary& input);

// With six decimals: JSON would print a float's seventeen digits as a double.
std::vector<double> Rounded(std::span<const float> values);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_FORMATS_EVENTS_JSON_H_
