#ifndef GLITCHWATCH_DETECT_LOG_GAME_LOG_H_
#define GLITCHWATCH_DETECT_LOG_GAME_LOG_H_

#include <cstdint>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

#include "detect/log/log_settings.h"
#include "frame/normal_lines.h"

namespace glitchwatch {

// Where an error is seen. These names are stored.
inline constexpr std::string_view kPrinted = "log";
inline constexpr std::string_view kFailedLoads = "loads";
inline constexpr std::string_view kGraphics = "graphics";

// Where in its recording something was logged.
struct LogMoment {
  int64_t frame = 0;
  double time = 0;
};

// All the errors of one run that have one template.
struct LoggedError {
  std::string source;
  std::string line;  // The first of them, clean.
  std::string pattern;
  std::optional<LogMoment> first;  // A plain log file tells of no moments.
  std::optional<LogMoment> last;
};

// What one run of a game said had gone wrong, and what it drew with.
class GameLog {
 public:
  // Past this many templates, no more are kept.
  static constexpr size_t kMostErrors = 5000;

  // A file's name and a checksum. A shader that is in no file has its kind for a name.
  using Asset = std::pair<std::string, std::string>;

  // Says that the source was looked at, even if it had no error.
  void NoteSource(std::string_view source) { sources_.emplace(source); }
  // Keeps the line if it is an error.
  void AddPrinted(std::string_view line, const std::optional<LogMoment>& at,
                  const LogSettings& settings);
  void AddError(std::string_view source, std::string_view line, const std::optional<LogMoment>& at);
  void AddAsset(Asset asset) { assets_.insert(std::move(asset)); }
  void NoteCutShort() { cut_short_ = true; }

  // Takes this run for a good one.
  void AddTo(NormalLines& normal) const;

  const std::set<std::string, std::less<>>& sources() const { return sources_; }
  const std::vector<LoggedError>& errors() const { return errors_; }  // As they came.
  const std::set<Asset>& assets() const { return assets_; }
  bool cut_short() const { return cut_short_; }  // It had errors that were not kept.

 private:
  std::set<std::string, std::less<>> sources_;
  std::vector<LoggedError> errors_;
  std::map<std::pair<std::string, std::string>, size_t> places_;  // By source and template.
  std::set<Asset> assets_;
  bool cut_short_ = false;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_LOG_GAME_LOG_H_
