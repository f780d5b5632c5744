#include "detect/report/formats/events_json.h"

#include <cmath>

#include "detect/clustering/features.h"
#include "detect/report/formats/json.h"

namespace glitchwatch {
namespace {

template <typename T>
OrderedJson OrNull(const std::optional<T>& value) {
  return value.has_value() ? OrderedJson(*value) : OrderedJson();
}

OrderedJson EventJson(const std::string& input, const KeptEvent& event) {
  const Region& region = event.region;
  return {{"id", event.id},
          {"bug", event.bug == 0 ? OrderedJson() : OrderedJson(event.bug)},
          {"input", input},
          {"first_frame", event.first_frame},
          {"last_frame", event.last_frame},
          {"start_time", event.start_time},
          {"end_time", event.end_time},
          {"min_regularity", event.min_regularity},
          {"severity", event.severity},
          {"inspector", event.inspector},
          {"also_seen_by", event.also_seen_by},
          {"category", OrNull(event.category)},
          {"confidence", OrNull(event.confidence)},
          {"kind", event.built_in_kind.empty() ? OrderedJson() : OrderedJson(event.built_in_kind)},
          {"look", event.look},
          {"worst_frame", event.worst_frame},
          {"region",
           {{"left", region.left},
            {"top", region.top},
            {"right", region.right},
            {"bottom", region.bottom}}},
          {"context", event.context},
          {"status", StatusName(event.status)},
          {"ticket", event.ticket.empty() ? OrderedJson() : OrderedJson(event.ticket)}};
}

OrderedJson InputJson(const InputSummary& input, const std::filesystem::path& folder) {
  OrderedJson times;
  if (const std::optional<FramePercentiles>& took = input.frame_times) {
    const auto milliseconds = [](double seconds) { return std::round(seconds * 1e5) / 100; };
    times = {{"p50", milliseconds(took->p50)},
             {"p90", milliseconds(took->p90)},
             {"p99", milliseconds(took->p99)},
             {"max", milliseconds(took->most)}};
  }
  OrderedJson json = {
      {"input", input.input},
      {"test_name", input.test_name},
      {"tags", input.tags},
      {"frames", input.frames},
      {"ignored_frames", input.ignored_frames},
      {"unseen", input.unseen},
      {"frame_ms", times},
      {"notes", input.notes},
      {"error", input.status.ok() ? OrderedJson() : OrderedJson(input.status.message())}};
  if (input.resumed_after.has_value()) json["resumed_after"] = *input.resumed_after;
  if (input.broke_off_after.has_value()) json["broke_off_after"] = *input.broke_off_after;
  if (!input.recording.empty()) {
    std::error_code ignored;
    json["recording"] = std::filesystem::proximate(input.recording, folder, ignored).string();
    json["recording_bytes"] = input.recording_bytes;
  }
  if (!input.command.empty()) json["command"] = input.command;
  if (input.still) json["still"] = true;
  if (const std::optional<BaselineUse>& use = input.baseline) {
    json["baseline"] = {{"folder", use->folder},
                        {"runs", use->runs},
                        {"frames_compared", use->frames},
                        {"missing", use->missing}};
  }
  return json;
}

}  // namespace

std::string EventsJson(const Summary& summary, const std::filesystem::path& folder) {
  OrderedJson events = OrderedJson::array();
  OrderedJson inputs = OrderedJson::array();
  for (const InputSummary& input : summary.inputs) {
    std::error_code ignored;
    OrderedJson origin = OrderedJson::object();
    if (!input.folder.empty())
      origin["scan"] = std::filesystem::proximate(input.folder, folder, ignored).string();
    for (const KeptEvent& event : input.events)
      events.emplace_back(EventJson(input.input, event)).update(origin);
    inputs.emplace_back(InputJson(input, folder)).update(origin);
  }
  OrderedJson tickets = OrderedJson::array();
  for (const TicketSummary& ticket : summary.tickets)
    tickets.push_back({{"ticket", ticket.ticket},
                       {"events", ticket.events},
                       {"expired", ticket.expired},
                       {"looked_for", ticket.looked_for}});
  const Thresholds& levels = summary.thresholds;
  const OrderedJson model = {{"name", summary.model.name}, {"hash", summary.model.hash}};
  const OrderedJson thresholds = {{"false_alarms_per_hour", levels.false_alarms_per_hour},
                                  {"open", levels.open},
                                  {"release", levels.release},
                                  {"extrapolated", levels.extrapolated}};
  return JsonText({{"format", kEventsFormat},
                   {"verdict", summary.Verdict()},
                   {"model", summary.HasModel() ? model : OrderedJson()},
                   {"thresholds", summary.HasModel() ? thresholds : OrderedJson()},
                   {"inputs", inputs},
                   {"left_out", summary.left_out},
                   {"notes", summary.notes},
                   {"not_run", summary.not_run},
                   {"known_bugs", tickets},
                   {"events", events}},
                  2);
}

std::vector<double> Rounded(std::span<const float> values) {
  std::vector<double> rounded;
  rounded.reserve(values.size());
  for (const double value : values) rounded.push_back(std::round(value * 1e6) / 1e6);
  return rounded;
}

std::string FeatureLines(const InputSummary& input) {
  OrderedJson plot = OrderedJson::array();
  for (const Curve::Point& point : input.curve.points()) {
    plot.push_back({std::round(point.time * 1e3) / 1e3, std::round(point.regularity * 1e3) / 1e3,
                    std::round(point.frame_seconds * 1e4) / 1e4});
  }
  const std::vector<float> curve =
      input.frames > 0 ? input.curve.Regularities() : std::vector<float>{1};
  std::string text =
      JsonText({{"input", input.input}, {"curve", Rounded(VideoCurve(curve))}, {"plot", plot}});
  for (const KeptEvent& event : input.events) {
    text += JsonText({{"input", input.input},
                      {"inspector", event.inspector},
                      {"first_frame", event.first_frame},
                      {"embedding", Rounded(event.embedding)},
                      {"curve", Rounded(event.curve)},
                      {"description", event.description},
                      {"signature", event.signature.Text()},
                      {"evidence_offset", event.evidence_offset}});
  }
  return text;
}

}  // namespace glitchwatch
