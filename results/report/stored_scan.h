#ifndef GLITCHWATCH_RESULTS_REPORT_STORED_SCAN_H_
#define GLITCHWATCH_RESULTS_REPORT_STORED_SCAN_H_

#include <filesystem>
#include <map>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "results/report/evidence/evidence.h"
#include "results/report/summary.h"

namespace glitchwatch {

struct StoredEvent {
  std::string input;
  KeptEvent event;   // Without its heat map.
  std::string json;  // Its object in events.json, with any fields that a later release added.
  size_t input_number = 0;
  std::string ticket;  // Of the known bug that it matched then.
};

// What a scan left in its folder. The pictures stay on disk until they are asked for.
struct StoredScan {
  std::filesystem::path folder;
  Summary summary;  // Its inputs hold no events.
  std::vector<StoredEvent> events;
  std::map<std::string, std::vector<float>> video_curves;  // By input.

  static absl::StatusOr<StoredScan> Load(const std::filesystem::path& folder);

  // The event with this id, from a scan's folder or a merged one, and the folder of its evidence.
  static absl::StatusOr<std::pair<StoredScan, size_t>> Find(const std::filesystem::path& folder,
                                                            int id);

  absl::StatusOr<Pictures> LoadPictures(const StoredEvent& stored) const;

  // With each event in its input.
  Summary TakeSummary() &&;

  // Gives the events that an earlier release found their descriptions, from their pictures.
  absl::Status DescribeOldEvents();
};

// The folders with a scan's results at or under each of `folders`, each once. A merged folder
// stands for those that it was made from, if it is named itself. One with none stands for itself.
std::vector<std::filesystem::path> FindScans(std::span<const std::filesystem::path> folders);

// The inputs of those scans, each with its events and its folder, as one night's.
absl::StatusOr<std::vector<InputSummary>> LoadInputs(
    std::span<const std::filesystem::path> folders);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_STORED_SCAN_H_
