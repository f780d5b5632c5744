#ifndef GLITCHWATCH_DETECT_LOG_LOG_FILE_H_
#define GLITCHWATCH_DETECT_LOG_LOG_FILE_H_

// A game's log on disk. docs/formats.md describes the files.

#include <filesystem>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "detect/log/game_log.h"

namespace glitchwatch {

inline constexpr std::string_view kGameLogSuffix = ".log.json";

std::string GameLogJson(const GameLog& log);
absl::StatusOr<GameLog> LoadGameLog(const std::filesystem::path& path);

// From NAME.log.json and NAME.log beside a recording. With neither, it has no source.
absl::StatusOr<GameLog> LoadLogBeside(const std::filesystem::path& recording,
                                      const LogSettings& settings);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_LOG_LOG_FILE_H_
