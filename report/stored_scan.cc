#include "report/stored_scan.h"

#include <fstream>

#include "analysis/features.h"
#include "base/read_file.h"
#include "base/status.h"
#include "nlohmann/json.hpp"
#include "report/events_json.h"

namespace glitchwatch {
namespace {

namespace fs = std::filesystem;
using Json = nlohmann::ordered_json;

constexpr uint64_t kLargestEventsFile = 256 << 20;

absl::Status CheckFormat(const Json& json, int newest) {
  if (json.at("format").get<int>() <= newest) return absl::OkStatus();
  return absl::FailedPreconditionError("needs a newer glitchwatch");
}

absl::Status OutOfStep() {
  return absl::DataLossError("is not of the same scan as events.json; scan again");
}

// Runs `read`, and names the file in its error.
template <typename Read>
absl::Status Reading(const fs::path& path, Read read) {
  GW_RETURN_IF_ERROR(NonEmptyFileSize(path).status());
  try {
    return About(path.string(), read(std::ifstream(path, std::ios::binary)));
  } catch (const Json::exception&) {
    return About(path.string(), absl::DataLossError("is damaged, or was not written by a scan"));
  }
}

StoredEvent ReadEvent(const Json& json) {
  const Json& region = json.at("region");
  StoredEvent stored = {.input = json.at("input"),
                        .event = {.inspector = json.at("inspector"),
                                  .first_frame = json.at("first_frame"),
                                  .last_frame = json.at("last_frame"),
                                  .start_time = json.at("start_time"),
                                  .end_time = json.at("end_time"),
                                  .min_regularity = json.at("min_regularity"),
                                  .look = json.at("look"),
                                  .worst_frame = json.at("worst_frame"),
                                  .region = {region.at("left"), region.at("top"),
                                             region.at("right"), region.at("bottom")}},
                        .json = json.dump()};
  if (!json.at("category").is_null())
    stored.event.category = json.at("category").get<std::string>();
  return stored;
}

bool IsOf(const Json& line, const StoredEvent& stored) {
  return line.at("input") == stored.input && line.at("first_frame") == stored.event.first_frame;
}

absl::Status ReadFeatures(std::istream& file, StoredScan& scan) {
  std::string text;
  std::getline(file, text);
  const Json header = Json::parse(text);
  GW_RETURN_IF_ERROR(CheckFormat(header, kEvidenceFormat));
  if (header.at("model").at("hash") != scan.model_hash) return OutOfStep();
  auto stored = scan.events.begin();
  while (std::getline(file, text)) {
    const Json line = Json::parse(text);
    if (!line.contains("first_frame")) {
      line.at("curve").get_to(scan.video_curves[line.at("input")]);
      if (line.at("curve").size() != kVideoCurveLength) return OutOfStep();
      continue;
    }
    if (stored == scan.events.end() || !IsOf(line, *stored) ||
        !scan.video_curves.contains(stored->input))
      return OutOfStep();
    line.at("embedding").get_to(stored->event.embedding);
    line.at("curve").get_to(stored->event.curve);
    line.at("evidence_offset").get_to(stored->evidence_offset);
    if (stored->event.curve.size() != kEventCurveLength) return OutOfStep();
    ++stored;
  }
  return stored == scan.events.end() ? absl::OkStatus() : OutOfStep();
}

}  // namespace

absl::StatusOr<StoredScan> StoredScan::Load(const fs::path& folder) {
  StoredScan scan = {.folder = folder};
  GW_ASSIGN_OR_RETURN(const std::string text, ReadFile(folder / "events.json", kLargestEventsFile));
  const auto read_events = [&](const std::ifstream&) {
    const Json json = Json::parse(text);
    GW_RETURN_IF_ERROR(CheckFormat(json, kEventsFormat));
    scan.model_hash = json.at("model").at("hash");
    for (const Json& event : json.at("events")) scan.events.push_back(ReadEvent(event));
    return absl::OkStatus();
  };
  GW_RETURN_IF_ERROR(Reading(folder / "events.json", read_events));
  GW_RETURN_IF_ERROR(Reading(folder / "features.jsonl",
                             [&](std::ifstream file) { return ReadFeatures(file, scan); }));
  return scan;
}

absl::StatusOr<Pictures> StoredScan::LoadPictures(const StoredEvent& stored) const {
  Pictures pictures;
  GW_RETURN_IF_ERROR(Reading(folder / "evidence.jsonl", [&](std::ifstream file) {
    std::string text;
    std::getline(file.seekg(static_cast<std::streamoff>(stored.evidence_offset)), text);
    const Json line = Json::parse(text);
    if (!IsOf(line, stored)) return OutOfStep();
    pictures.worst = line.at("worst_jpeg");
    for (const Json& frame : line.at("frames"))
      pictures.frames.push_back({frame.at("time"), frame.at("regularity"), frame.at("jpeg")});
    return absl::OkStatus();
  }));
  return pictures;
}

}  // namespace glitchwatch
