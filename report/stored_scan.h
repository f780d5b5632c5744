#ifndef GLITCHWATCH_REPORT_STORED_SCAN_H_
#define GLITCHWATCH_REPORT_STORED_SCAN_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "frame/result.h"
#include "report/evidence.h"

namespace glitchwatch {

struct StoredEvent {
  std::string input;
  Event event;       // Without its heat map.
  std::string json;  // Its object in events.json, with any fields that a later release added.
  uint64_t evidence_offset = 0;
};

// What a scan left in its folder. The pictures stay on disk until they are asked for.
struct StoredScan {
  std::filesystem::path folder;
  std::string model_hash;
  std::vector<StoredEvent> events;
  std::map<std::string, std::vector<float>> video_curves;  // By input.

  static absl::StatusOr<StoredScan> Load(const std::filesystem::path& folder);
  absl::StatusOr<Pictures> LoadPictures(const StoredEvent& stored) const;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_REPORT_STORED_SCAN_H_
