#ifndef GLITCHWATCH_SCAN_SCAN_H_
#define GLITCHWATCH_SCAN_SCAN_H_

#include <filesystem>
#include <functional>
#include <vector>

#include "base/progress.h"
#include "detect/clustering/namer.h"
#include "detect/inspectors/config.h"
#include "results/report/triage/triage.h"
#include "scan/scan_input.h"

namespace glitchwatch {

// What one recording asks of its stream.
struct StreamRequest {
  std::string name;
  Context tags;
  bool heat_maps = false;
};

// Opens a stream for one recording, in this process or on a server. Called from any thread.
using StreamOpener = std::function<absl::StatusOr<std::unique_ptr<FrameStream>>(
    const StreamRequest&, ResultCallback)>;

struct ScanOptions {
  std::filesystem::path output;
  ReadOptions reading;
  int jobs = 1;  // How many recordings are scanned at once.
  Context tags;
  Config config;  // For skipped ranges, and for all sound tracks but the first.
  Policy policy;
  std::vector<std::filesystem::path> baselines;
  bool stills = false;  // Each input is one screenshot.
  // The folder that the inputs came from, if they are all that the baselines should have.
  std::filesystem::path whole_folder;
  std::vector<std::string> other_shards;  // The tests of a suite that others are to run.
  bool captioned_videos = false;
  std::filesystem::path unshadowed;   // The only input again, drawn without shadows.
  std::vector<std::string> left_out;  // Files that are part of no input, for the verdict.
  std::vector<std::string> judging;   // The arguments that would judge an input in the same way.
  std::vector<NamedPoint> examples;   // What differences from a baseline are named after.
};

// Scans each input and writes the output folder. Each job decodes while its stream's threads score.
// An input that fails is recorded in the summary, and the others are still scanned. An error means
// that no results were written.
absl::StatusOr<Summary> Scan(std::span<const ScanInput> given, const ScanOptions& options,
                             const StreamOpener& open_stream, const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_SCAN_SCAN_H_
