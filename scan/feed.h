#ifndef GLITCHWATCH_SCAN_FEED_H_
#define GLITCHWATCH_SCAN_FEED_H_

#include <functional>
#include <set>

#include "results/approvals/baseline_check.h"
#include "results/report/input_record.h"
#include "scan/other_sound_tracks.h"
#include "scan/scan.h"
#include "scan/sidecar.h"
#include "scan/text_check.h"

namespace glitchwatch {

// Reads one input to its end, and pushes its frames to the stream and their pictures to the record.
// The fields after `baseline` are filled in even when it fails.
struct Feed {
  const ScanInput& input;
  const ScanOptions& options;
  const Sidecar& sidecar;
  FrameStream& stream;
  InputRecord& record;
  // Told of each frame, and of how many are expected if that is known.
  std::function<void(int64_t frame, std::optional<int64_t> expected)> report;
  TextCheck& text;
  BaselineCheck* baseline = nullptr;

  std::vector<std::string> notes;
  std::vector<Incident> incidents;
  std::vector<std::string> unseen;
  std::vector<Gap> gaps;
  int64_t passed_over = 0;
  std::set<int> skips_used;  // By their lines.
  OtherSoundTracks other_sound{options.config};

  absl::Status Run(const Progress& progress);
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_SCAN_FEED_H_
