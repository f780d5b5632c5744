#ifndef GLITCHWATCH_SCAN_LOG_CHECK_H_
#define GLITCHWATCH_SCAN_LOG_CHECK_H_

#include <filesystem>

#include "absl/status/status.h"
#include "detect/inspectors/config.h"
#include "results/report/input_record.h"

namespace glitchwatch {

// Judges the log beside a recording against those of its approved runs and of clean play, and gives
// the other events their causes. Call once the record has those events. A [skip] is matched
// against `name`.
absl::Status CheckLog(const std::filesystem::path& recording, const std::string& name,
                      const Config& config, NormalLines normal, InputRecord& record);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_SCAN_LOG_CHECK_H_
