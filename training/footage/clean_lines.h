#ifndef GLITCHWATCH_TRAINING_FOOTAGE_CLEAN_LINES_H_
#define GLITCHWATCH_TRAINING_FOOTAGE_CLEAN_LINES_H_

#include <filesystem>
#include <span>

#include "absl/status/status.h"
#include "detect/inspectors/config.h"
#include "detect/text/text_follower.h"
#include "frame/normal_lines.h"
#include "results/report/triage/known_bugs.h"

namespace glitchwatch {

// Learns what one clean recording logged, and what looks like a fault in its text. A known bug is
// never taken as normal.
class CleanLines {
 public:
  // Both must outlive it.
  CleanLines(const Config& config, std::span<const KnownBug> known);

  void Add(const DecodedFrame& frame, bool play);
  absl::Status Finish(const std::filesystem::path& recording, NormalLines& normal);

 private:
  bool IsKnownBug(std::string_view inspector, const std::string& look) const;

  const Config& config_;
  const std::span<const KnownBug> known_;
  std::set<std::string> text_faults_;  // The follower's thread fills it.
  TextFollower follower_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FOOTAGE_CLEAN_LINES_H_
