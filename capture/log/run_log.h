#ifndef GLITCHWATCH_CAPTURE_LOG_RUN_LOG_H_
#define GLITCHWATCH_CAPTURE_LOG_RUN_LOG_H_

#include <filesystem>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "capture/log/file_looks.h"
#include "capture/log/file_tail.h"
#include "capture/play_test.h"
#include "capture/secrets/secrets.h"
#include "detect/log/game_log.h"

namespace glitchwatch {

// Gathers the log of a game as it runs: from what it prints, from its log files, and from the notes
// of the library that is loaded into it.
class RunLog {
 public:
  // Call before the game starts.
  explicit RunLog(const PlayTest& test);

  // Makes the file that the game's processes are to write their notes to.
  absl::Status TakeNotesIn(const std::filesystem::path& file);
  void AddPrinted(std::string_view line);
  // Reads what has been written. What follows is of this frame.
  void MoveTo(const LogMoment& frame);

  // Call once the game has ended. `watched` is the process whose frames were taken, or 0.
  GameLog Finish(int watched);
  // The test's log files that nothing wrote.
  std::vector<std::filesystem::path> UnwrittenFiles() const;

 private:
  struct Shader {
    std::string kind;
    std::optional<std::string> complaint;  // If it did not compile.
    std::string source;
    LogMoment at;
  };

  void AddNote(std::string_view note);
  void AddWritten(std::string_view note);
  void AddShaders(const std::set<std::filesystem::path>& read);

  const Secrets secrets_;
  const LogSettings settings_;
  GameLog log_;
  LogMoment now_;
  std::optional<FileTail> notes_;
  std::map<std::filesystem::path, FileTail> files_;
  FileLooks looks_;
  std::map<int, std::set<std::filesystem::path>> read_;  // By process.
  std::set<std::filesystem::path> written_;
  std::set<int> drawing_;
  std::vector<Shader> shaders_;
  bool hooked_ = false;  // Some note has come.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_LOG_RUN_LOG_H_
