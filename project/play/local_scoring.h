#ifndef GLITCHWATCH_PROJECT_PLAY_LOCAL_SCORING_H_
#define GLITCHWATCH_PROJECT_PLAY_LOCAL_SCORING_H_

#include <filesystem>

#include "models/compute.h"
#include "scan/scan.h"

namespace glitchwatch {

// How a scan is scored in this process.
struct LocalScoring {
  std::filesystem::path model;  // Each may be empty.
  std::filesystem::path catalog;
  ComputeOptions compute;
  double false_alarms_per_hour = kDefaultFalseAlarmsPerHour;

  // Loads the model for scans with these options, and gives them the catalog's examples.
  absl::StatusOr<StreamOpener> Open(ScanOptions& options, const Progress& progress) const;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_PLAY_LOCAL_SCORING_H_
