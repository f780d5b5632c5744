#ifndef GLITCHWATCH_SCAN_SCAN_H_
#define GLITCHWATCH_SCAN_SCAN_H_

#include <filesystem>
#include <functional>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "base/progress.h"
#include "frame/frame_stream.h"
#include "media/recording.h"
#include "report/summary.h"

namespace glitchwatch {

// Opens a stream for one recording, in this process or on a server. Called from any thread.
using StreamOpener = std::function<absl::StatusOr<std::unique_ptr<FrameStream>>(
    const std::string& name, ResultCallback)>;

struct ScanOptions {
  std::vector<std::filesystem::path> inputs;
  std::filesystem::path output;
  double image_rate = kDefaultImageRate;
  int jobs = 1;  // How many recordings are scanned at once.
};

// Scans each recording and writes the output folder. Each job decodes while its stream's threads
// score. An input that fails is recorded in the summary, and the others are still scanned. An error
// means that no results were written.
absl::StatusOr<Summary> Scan(const ScanOptions& options, const StreamOpener& open_stream,
                             const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_SCAN_SCAN_H_
