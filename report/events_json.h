#ifndef GLITCHWATCH_REPORT_EVENTS_JSON_H_
#define GLITCHWATCH_REPORT_EVENTS_JSON_H_

#include <string>
#include <string_view>

#include "report/evidence.h"
#include "report/summary.h"

namespace glitchwatch {

// docs/formats.md describes both files.
inline constexpr int kEventsFormat = 1;
inline constexpr int kEvidenceFormat = 1;

// The whole of events.json.
std::string EventsJson(const Summary& summary);

// The first line of evidence.jsonl, and the line for one event.
std::string EvidenceHeader(const ModelInfo& model);
std::string EvidenceLine(std::string_view input, const Event& event, const Pictures& pictures);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_REPORT_EVENTS_JSON_H_
