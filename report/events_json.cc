#include "report/events_json.h"

#include "nlohmann/json.hpp"

namespace glitchwatch {
namespace {

using Json = nlohmann::ordered_json;

// A file name need not be UTF-8.
std::string Dump(const Json& json, int indent) {
  return json.dump(indent, ' ', false, Json::error_handler_t::replace) + "\n";
}

Json ModelJson(const ModelInfo& model) { return {{"name", model.name}, {"hash", model.hash}}; }

Json EventJson(const std::string& input, const Event& event) {
  const Region& region = event.region;
  return {{"input", input},
          {"first_frame", event.first_frame},
          {"last_frame", event.last_frame},
          {"start_time", event.start_time},
          {"end_time", event.end_time},
          {"min_regularity", event.min_regularity},
          {"inspector", event.inspector},
          {"category", event.category.has_value() ? Json(*event.category) : Json()},
          {"worst_frame", event.worst_frame},
          {"region",
           {{"left", region.left},
            {"top", region.top},
            {"right", region.right},
            {"bottom", region.bottom}}}};
}

}  // namespace

std::string EventsJson(const Summary& summary) {
  Json events = Json::array();
  Json inputs = Json::array();
  for (const InputSummary& input : summary.inputs) {
    for (const Event& event : input.events) events.push_back(EventJson(input.input, event));
    inputs.push_back({{"input", input.input},
                      {"frames", input.frames},
                      {"error", input.status.ok() ? Json() : Json(input.status.message())}});
  }
  const Thresholds& thresholds = summary.thresholds;
  return Dump({{"format", kEventsFormat},
               {"model", ModelJson(summary.model)},
               {"thresholds",
                {{"false_alarms_per_hour", thresholds.false_alarms_per_hour},
                 {"open", thresholds.open},
                 {"release", thresholds.release},
                 {"extrapolated", thresholds.extrapolated}}},
               {"inputs", inputs},
               {"events", events}},
              2);
}

std::string EvidenceHeader(const ModelInfo& model) {
  return Dump({{"format", kEvidenceFormat}, {"model", ModelJson(model)}}, -1);
}

std::string EvidenceLine(std::string_view input, const Event& event, const Pictures& pictures) {
  const HeatMap& heat = event.heat_map;
  return Dump({{"input", input},
               {"inspector", event.inspector},
               {"first_frame", event.first_frame},
               {"embedding", event.embedding},
               {"heat_map",
                {{"width", heat.size.width}, {"height", heat.size.height}, {"cells", heat.cells}}},
               {"worst_jpeg", pictures.worst},
               {"before_jpeg", pictures.before.empty() ? Json() : Json(pictures.before)}},
              -1);
}

}  // namespace glitchwatch
