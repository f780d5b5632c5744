#include "results/report/stored_scan.h"

#include <algorithm>
#include <set>

#include "absl/strings/escaping.h"
#include "detect/clustering/features.h"
#include "detect/events/event_tracker.h"
#include "media/find_recordings.h"
#include "results/report/evidence/describe_pictures.h"
#include "results/report/formats/events_json.h"
#include "results/report/formats/evidence_json.h"
#include "results/report/formats/gaps_json.h"
#include "results/report/formats/json.h"
#include "results/report/judged/gap_log.h"
#include "results/report/judged/judged.h"
#include "results/report/test_name.h"

namespace glitchwatch {
namespace {

namespace fs = std::filesystem;

constexpr uint64_t kLargestEventsFile = 256 << 20;

template <typename Read>
absl::Status ReadEventsFile(const fs::path& folder, Read read) {
  GW_ASSIGN_OR_RETURN(const std::string text, ReadFile(folder / "events.json", kLargestEventsFile));
  return ReadResultFile(folder / "events.json", [&](const std::ifstream&) -> absl::Status {
    const OrderedJson json = OrderedJson::parse(text);
    GW_RETURN_IF_ERROR(CheckFormat(json, kEventsFormat));
    return read(json);
  });
}

double RegularityFrom(const OrderedJson& json) {
  return json.is_null() ? kNoRegularity : json.get<double>();
}

StoredEvent ReadEvent(const OrderedJson& json) {
  Event event = {.inspector = json.at("inspector"),
                 .first_frame = json.at("first_frame"),
                 .last_frame = json.at("last_frame"),
                 .start_time = json.at("start_time"),
                 .end_time = json.at("end_time"),
                 .min_regularity = RegularityFrom(json.at("min_regularity")),
                 .severity = json.at("severity"),
                 .context = json.at("context"),
                 .look = json.at("look"),
                 .worst_frame = json.at("worst_frame"),
                 .region = RegionFrom(json.at("region"))};
  if (!json.at("category").is_null()) event.category = json.at("category").get<std::string>();
  if (!json.at("confidence").is_null()) event.confidence = json.at("confidence").get<double>();
  event.causes = json.value("causes", event.causes);
  KeptEvent kept = {std::move(event), json.at("id")};
  kept.also_seen_by = json.value("also_seen_by", kept.also_seen_by);
  const auto text = [&json](const char* key) {
    return json.contains(key) && json.at(key).is_string() ? json.at(key).get<std::string>() : "";
  };
  kept.built_in_kind = text("kind");
  kept.also_on = text("also_on");
  if (json.contains("bug") && json.at("bug").is_number()) json.at("bug").get_to(kept.bug);
  return {json.at("input"), std::move(kept), json.dump(), 0, text("ticket")};
}

void ReadBaselineFields(const OrderedJson& about, const fs::path& folder, InputSummary& input) {
  if (about.contains("recording"))
    input.recording = folder / about.at("recording").get<std::string>();
  if (std::string path;
      absl::CUnescape(about.value("recording_escaped", ""), &path) && !path.empty())
    input.recording = folder / path;
  input.recording_checksum = about.value("recording_checksum", "");
  input.recording_bytes = about.value("recording_bytes", uint64_t{0});
  input.still = about.value("still", false);
  if (!about.contains("baseline")) return;
  const OrderedJson& use = about.at("baseline");
  input.baseline = {use.at("folder"), use.at("runs"), use.at("frames_compared"),
                    use.value("loose", false)};
}

// Results of releases up to 0.2.0 have no gaps, but tell of most of them in other fields.
std::vector<Gap> GapsOfOldResults(const OrderedJson& json, const OrderedJson& about,
                                  const InputSummary& input) {
  const std::vector<std::string> none;
  std::vector<Gap> gaps;
  std::vector<std::string> not_run = json.value("not_run", none);
  if (json.at("model").is_null()) not_run.emplace_back(kRegularityInspector);
  if (!not_run.empty()) gaps.push_back(NotRun(std::move(not_run)));
  for (const std::string& part : about.value("unseen", none))
    gaps.push_back({Gap::Cause::kLost, part});
  if (std::ranges::count(input.notes, kGrayOnlyNote) > 0) {
    gaps.push_back(
        {Gap::Cause::kTooSmall, std::string(kGrayOnlyNote), {std::string(kRegularityInspector)}});
  }
  if (input.AllIgnored())
    gaps.push_back({Gap::Cause::kNoPlay, "every frame was skipped, or was not play"});
  if (input.baseline.has_value() && about.at("baseline").at("missing"))
    gaps.push_back({Gap::Cause::kMissing, "is missing"});
  return gaps;
}

void ReadGaps(const OrderedJson& json, const OrderedJson& about, InputSummary& input) {
  input.gaps =
      about.contains("gaps") ? GapsFrom(about.at("gaps")) : GapsOfOldResults(json, about, input);
  std::erase_if(input.gaps, [](const Gap& gap) {
    return FollowsFromResults(gap.cause) ||
           (gap.cause == Gap::Cause::kNotRun && gap.IsFor(kBaselineInspector));
  });
}

void ReadLoggedErrors(const OrderedJson& about, InputSummary& input) {
  input.log_sources = about.value("log_sources", input.log_sources);
  for (const OrderedJson& error : about.value("logged_errors", OrderedJson::array())) {
    ListedError& listed =
        input.logged_errors.emplace_back(ListedError{error.at("source"), error.at("line")});
    const auto* name = std::ranges::find(kErrorStatusNames, error.at("status").get<std::string>());
    if (name != kErrorStatusNames.end())
      listed.status = static_cast<ErrorStatus>(name - kErrorStatusNames.data());
  }
}

void ReadSummary(const OrderedJson& json, const fs::path& folder, Summary& summary) {
  if (const OrderedJson& model = json.at("model"); !model.is_null()) {
    const OrderedJson& levels = json.at("thresholds");
    summary.model = {model.at("name"), model.at("hash")};
    summary.thresholds = {levels.at("false_alarms_per_hour"), levels.at("open"),
                          levels.at("release"), levels.at("extrapolated")};
  }
  const std::vector<std::string> none;
  summary.left_out = json.value("left_out", none);
  summary.notes = json.value("notes", none);
  summary.other_shards = json.value("other_shards", none);
  for (const OrderedJson& about : json.at("inputs")) {
    InputSummary& input = summary.inputs.emplace_back(
        InputSummary{.input = about.at("input"),
                     .test_name = AsTestName(about.at("test_name").get<std::string>()),
                     .tags = about.at("tags"),
                     .frames = about.at("frames"),
                     .start_time = about.value("start_time", 0.0),
                     .end_time = about.value("end_time", 0.0),
                     .threshold = summary.thresholds.open,
                     .notes = about.at("notes"),
                     .ignored_frames = about.value("ignored_frames", int64_t{0}),
                     .passed_over_frames = about.value("passed_over_frames", int64_t{0})});
    ReadBaselineFields(about, folder, input);
    ReadGaps(json, about, input);
    ReadLoggedErrors(about, input);
    input.places = about.value("places", input.places);
    input.command = about.value("command", "");
    if (about.contains("second_play")) {
      input.second_play =
          about.at("second_play") == "passed" ? SecondPlay::kPassed : SecondPlay::kFailed;
    }
    if (about.contains("resumed_after"))
      input.resumed_after = about.at("resumed_after").get<int64_t>();
    if (about.contains("broke_off_after"))
      input.broke_off_after = about.at("broke_off_after").get<int64_t>();
    if (!about.at("error").is_null())
      input.status = absl::UnknownError(about.at("error").get<std::string>());
    if (const OrderedJson& took = about.at("frame_ms"); !took.is_null()) {
      const auto seconds = [&took](const char* key) { return took.at(key).get<double>() / 1000; };
      input.frame_times = {seconds("p50"), seconds("p90"), seconds("p99"), seconds("max")};
    }
  }
}

void ReadPlot(const OrderedJson& plot, InputSummary& input) {
  for (const OrderedJson& point : plot)
    input.curve.Add({point.at(0), static_cast<float>(RegularityFrom(point.at(1))), point.at(2)});
  if (plot.empty() || input.end_time > input.start_time) return;
  const auto [first, last] = std::ranges::minmax(input.curve.points(), {}, &Curve::Point::time);
  input.start_time = first.time;
  input.end_time = last.time;
}

absl::Status ReadFeatures(std::istream& file, StoredScan& scan) {
  std::string text;
  std::getline(file, text);
  const OrderedJson header = OrderedJson::parse(text);
  GW_RETURN_IF_ERROR(CheckFormat(header, kEvidenceFormat));
  if (header.at("model").at("hash") != scan.summary.model.hash) return OutOfStep();
  for (const std::string& jpeg : header.value("place_jpegs", std::vector<std::string>())) {
    if (!absl::Base64Unescape(jpeg, &scan.summary.model.places.emplace_back())) return OutOfStep();
  }
  auto stored = scan.events.begin();
  size_t inputs = 0;
  while (std::getline(file, text)) {
    const OrderedJson line = OrderedJson::parse(text);
    if (!line.contains("first_frame")) {
      if (inputs == scan.summary.inputs.size() || line.at("curve").size() != kVideoCurveLength)
        return OutOfStep();
      line.at("curve").get_to(scan.video_curves[line.at("input")]);
      ReadPlot(line.at("plot"), scan.summary.inputs[inputs++]);
      continue;
    }
    if (stored == scan.events.end() || line.at("input") != stored->input ||
        line.at("first_frame") != stored->event.first_frame ||
        !scan.video_curves.contains(stored->input))
      return OutOfStep();
    line.at("embedding").get_to(stored->event.embedding);
    line.at("curve").get_to(stored->event.curve);
    stored->event.description = line.value("description", "");
    line.at("evidence_offset").get_to(stored->event.evidence_offset);
    std::optional<Signature> signature = Signature::Parse(line.at("signature").get<std::string>());
    if (stored->event.curve.size() != kEventCurveLength || !signature.has_value())
      return OutOfStep();
    stored->event.signature = *std::move(signature);
    stored++->input_number = inputs - 1;
  }
  return stored == scan.events.end() ? absl::OkStatus() : OutOfStep();
}

bool Holds(const fs::path& folder, const char* file) {
  std::error_code ignored;
  return fs::exists(folder / file, ignored);
}

void AddScansUnder(const fs::path& folder, int depth, std::vector<fs::path>& found) {
  if (Holds(folder, "features.jsonl")) return found.push_back(folder);
  if (depth == 0) return;
  for (const fs::path& inner : ListFolder(folder).value_or(FolderListing()).folders)
    AddScansUnder(inner, depth - 1, found);
}

}  // namespace

absl::StatusOr<StoredScan> StoredScan::Load(const fs::path& folder) {
  StoredScan scan = {.folder = folder};
  GW_RETURN_IF_ERROR(ReadEventsFile(folder, [&scan](const OrderedJson& json) {
    ReadSummary(json, scan.folder, scan.summary);
    for (const OrderedJson& event : json.at("events")) scan.events.push_back(ReadEvent(event));
    return absl::OkStatus();
  }));
  GW_RETURN_IF_ERROR(ReadResultFile(folder / "features.jsonl", [&scan](std::ifstream& file) {
    return ReadFeatures(file, scan);
  }));
  return scan;
}

absl::StatusOr<std::pair<StoredScan, size_t>> StoredScan::Find(const fs::path& folder, int id) {
  StoredEvent wanted;
  fs::path origin;
  GW_RETURN_IF_ERROR(ReadEventsFile(folder, [&](const OrderedJson& json) {
    for (const OrderedJson& event : json.at("events")) {
      if (event.at("id") != id) continue;
      wanted = ReadEvent(event);
      origin = folder / event.value("scan", "");
      return absl::OkStatus();
    }
    return absl::NotFoundError(
        absl::StrCat("has no event ", id, "; it has ", json.at("events").size()));
  }));
  GW_ASSIGN_OR_RETURN(StoredScan scan, Load(origin));
  const auto key = [](const StoredEvent& stored) {
    return std::tie(stored.input, stored.event.inspector, stored.event.first_frame,
                    stored.event.look);
  };
  const size_t place = std::ranges::find(scan.events, key(wanted), key) - scan.events.begin();
  if (place == scan.events.size())
    return About(origin.string(),
                 absl::NotFoundError("has changed since it was merged; merge again"));
  return std::pair(std::move(scan), place);
}

absl::StatusOr<Pictures> StoredScan::LoadPictures(const StoredEvent& stored) const {
  return glitchwatch::LoadPictures(folder, stored.input, stored.event);
}

Summary StoredScan::TakeSummary() && {
  for (StoredEvent& stored : events)
    summary.inputs[stored.input_number].events.push_back(std::move(stored.event));
  return std::move(summary);
}

absl::Status StoredScan::DescribeOldEvents() {
  for (StoredEvent& stored : events) {
    KeptEvent& event = stored.event;
    if (!event.description.empty() ||
        (event.inspector != kRegularityInspector && event.inspector != kBaselineInspector))
      continue;
    GW_ASSIGN_OR_RETURN(const Pictures pictures, LoadPictures(stored));
    event.description = DescribePictures(event, pictures);
  }
  return absl::OkStatus();
}

std::vector<fs::path> FindScans(std::span<const fs::path> folders) {
  constexpr int kDeepest = 4;
  std::vector<fs::path> found;
  for (const fs::path& folder : folders) {
    const size_t before = found.size();
    if (Holds(folder, "events.json") && !Holds(folder, "features.jsonl")) {
      ReadEventsFile(folder, [&](const OrderedJson& json) {
        for (const OrderedJson& input : json.at("inputs")) {
          if (input.contains("scan")) found.push_back(folder / input.value("scan", ""));
        }
        return absl::OkStatus();
      }).IgnoreError();
    }
    if (found.size() == before) AddScansUnder(folder, kDeepest, found);
    if (found.size() == before) found.push_back(folder);
  }
  std::set<fs::path> seen;
  std::erase_if(found, [&seen](const fs::path& folder) {
    std::error_code ignored;
    return !seen.insert(fs::weakly_canonical(folder / "", ignored)).second;
  });
  return found;
}

absl::StatusOr<std::vector<InputSummary>> LoadInputs(std::span<const fs::path> folders) {
  std::vector<InputSummary> inputs;
  for (const fs::path& folder : FindScans(folders)) {
    GW_ASSIGN_OR_RETURN(StoredScan scan, StoredScan::Load(folder));
    Summary summary = std::move(scan).TakeSummary();
    for (InputSummary& input : summary.inputs)
      inputs.emplace_back(std::move(input)).folder = folder;
  }
  DropTestsOfOtherShards(inputs);
  return inputs;
}

}  // namespace glitchwatch
