#include "results/report/formats/events_json.h"

#include <algorithm>
#include <cmath>
#include <map>

#include "absl/strings/escaping.h"
#include "base/text/text.h"
#include "detect/clustering/features.h"
#include "results/report/formats/gaps_json.h"
#include "results/report/formats/json.h"
#include "results/report/judged/judged.h"
#include "results/report/judged/verdict.h"
#include "results/report/places.h"

namespace glitchwatch {
namespace {

template <typename T>
OrderedJson OrNull(const std::optional<T>& value) {
  return value.has_value() ? OrderedJson(*value) : OrderedJson();
}

OrderedJson EventJson(const std::string& input, const KeptEvent& event) {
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
          {"title", event.Title()},
          {"look", event.look},
          {"causes", event.causes},
          {"worst_frame", event.worst_frame},
          {"region", RegionJson(event.region)},
          {"context", event.context},
          {"status", StatusName(event.status)},
          {"also_on", event.also_on.empty() ? OrderedJson() : OrderedJson(event.also_on)},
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
  std::vector<std::string> unseen;
  for (const Gap& gap : input.gaps) {
    if (gap.cause == Gap::Cause::kLost) unseen.push_back(gap.what);
  }
  OrderedJson json = {
      {"input", input.input},
      {"test_name", input.test_name},
      {"tags", input.tags},
      {"outcome", JudgementName(JudgementOf(input))},
      {"gaps", GapsJson(GapsOf(input))},
      {"start_time", input.start_time},
      {"end_time", input.end_time},
      {"frames", input.frames},
      {"ignored_frames", input.ignored_frames},
      {"passed_over_frames", input.passed_over_frames},
      {"unseen", unseen},
      {"frame_ms", times},
      {"notes", input.notes},
      {"error", input.status.ok() ? OrderedJson() : OrderedJson(input.status.message())}};
  if (input.resumed_after.has_value()) json["resumed_after"] = *input.resumed_after;
  if (input.broke_off_after.has_value()) json["broke_off_after"] = *input.broke_off_after;
  if (!input.recording.empty()) {
    std::error_code ignored;
    const std::string path = std::filesystem::proximate(input.recording, folder, ignored).string();
    json["recording"] = path;
    if (!CheckUtf8(path).ok()) json["recording_escaped"] = absl::CEscape(path);
    json["recording_bytes"] = input.recording_bytes;
    json["recording_checksum"] = input.recording_checksum;
  }
  if (!input.log_sources.empty()) json["log_sources"] = input.log_sources;
  for (const ListedError& error : input.logged_errors) {
    json["logged_errors"].push_back(
        {{"source", error.source},
         {"line", error.line},
         {"status", kErrorStatusNames[static_cast<size_t>(error.status)]}});
  }
  if (!input.command.empty()) json["command"] = input.command;
  if (input.second_play != SecondPlay::kNone)
    json["second_play"] = input.second_play == SecondPlay::kPassed ? "passed" : "failed";
  if (!input.places.empty()) json["places"] = input.places;
  if (input.still) json["still"] = true;
  if (const std::optional<BaselineUse>& use = input.baseline) {
    json["baseline"] = {{"folder", use->folder},
                        {"loose", use->loose},
                        {"runs", use->runs},
                        {"frames_compared", use->frames},
                        {"missing", IsMissing(input)}};
  }
  return json;
}

// For any input.
std::vector<std::string> InspectorsNotRun(const Summary& summary) {
  std::map<std::string, size_t> counts;
  for (const InputSummary& input : summary.inputs) {
    for (const Gap& gap : input.gaps) {
      if (gap.cause != Gap::Cause::kNotRun) continue;
      for (const std::string& inspector : gap.inspectors) ++counts[inspector];
    }
  }
  std::vector<std::string> names;
  for (const auto& [inspector, count] : counts) {
    if (count >= summary.inputs.size()) names.push_back(inspector);
  }
  return names;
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
  const OrderedJson places = {{"known", summary.model.places.size()},
                              {"not_visited", PlacesNotVisited(summary)}};
  return JsonText({{"format", kEventsFormat},
                   {"verdict", Verdict(summary)},
                   {"outcome", JudgementName(JudgementOf(summary))},
                   {"model", summary.HasModel() ? model : OrderedJson()},
                   {"thresholds", summary.HasModel() ? thresholds : OrderedJson()},
                   {"places", KnowsItsPlaces(summary) ? places : OrderedJson()},
                   {"inputs", inputs},
                   {"left_out", summary.left_out},
                   {"notes", summary.notes},
                   {"not_run", InspectorsNotRun(summary)},
                   {"other_shards", summary.other_shards},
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
