#include "report/events_json.h"

#include <cmath>

#include "analysis/features.h"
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
          {"confidence", event.confidence.has_value() ? Json(*event.confidence) : Json()},
          {"look", event.look},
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

std::vector<double> Rounded(std::span<const float> values) {
  std::vector<double> rounded;
  rounded.reserve(values.size());
  for (const double value : values) rounded.push_back(std::round(value * 1e6) / 1e6);
  return rounded;
}

std::string FeaturesJsonl(const Summary& summary, std::span<const uint64_t> evidence_offsets) {
  std::string text = EvidenceHeader(summary.model);
  auto offset = evidence_offsets.begin();
  for (const InputSummary& input : summary.inputs) {
    const std::vector<float> curve =
        input.frames > 0 ? input.curve.Regularities() : std::vector<float>{1};
    text += Dump({{"input", input.input}, {"curve", Rounded(VideoCurve(curve))}}, -1);
    for (const Event& event : input.events) {
      text += Dump({{"input", input.input},
                    {"inspector", event.inspector},
                    {"first_frame", event.first_frame},
                    {"embedding", Rounded(event.embedding)},
                    {"curve", Rounded(event.curve)},
                    {"evidence_offset", *offset++}},
                   -1);
    }
  }
  return text;
}

std::string EvidenceHeader(const ModelInfo& model) {
  return Dump({{"format", kEvidenceFormat}, {"model", ModelJson(model)}}, -1);
}

std::string EvidenceLine(std::string_view input, const Event& event, const Pictures& pictures) {
  const HeatMap& heat = event.heat_map;
  Json frames = Json::array();
  for (const TimedJpeg& frame : pictures.frames)
    frames.push_back(
        {{"time", frame.time}, {"regularity", frame.regularity}, {"jpeg", frame.jpeg}});
  return Dump({{"input", input},
               {"inspector", event.inspector},
               {"first_frame", event.first_frame},

               {"heat_map",
                {{"width", heat.size.width}, {"height", heat.size.height}, {"cells", heat.cells}}},
               {"worst_jpeg", pictures.worst},
               {"before_jpeg", pictures.before.empty() ? Json() : Json(pictures.before)},
               {"frames", frames}},
              -1);
}

}  // namespace glitchwatch
