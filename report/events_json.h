#ifndef GLITCHWATCH_REPORT_EVENTS_JSON_H_
#define GLITCHWATCH_REPORT_EVENTS_JSON_H_

#include <cstdint>
#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "report/evidence.h"
#include "report/summary.h"

namespace glitchwatch {

// docs/formats.md describes the files.
inline constexpr int kEventsFormat = 1;
inline constexpr int kEvidenceFormat = 1;

// The whole of events.json.
std::string EventsJson(const Summary& summary);

// With six decimals: JSON would print a float's seventeen digits as a double.
std::vector<double> Rounded(std::span<const float> values);

// The whole of features.jsonl. `evidence_offsets` has one for each event, in order.
std::string FeaturesJsonl(const Summary& summary, std::span<const uint64_t> evidence_offsets);

// The first line of evidence.jsonl, and the line for one event.
std::string EvidenceHeader(const ModelInfo& model);
std::string EvidenceLine(std::string_view input, const Event& event, const Pictures& pictures);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_REPORT_EVENTS_JSON_H_
