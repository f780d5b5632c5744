#ifndef GLITCHWATCH_CAPTURE_LOG_FILE_LOOKS_H_
#define GLITCHWATCH_CAPTURE_LOG_FILE_LOOKS_H_

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "detect/log/game_log.h"

namespace glitchwatch {

// Whether it belongs to the machine and its drivers, and so differs from one machine to the next.
bool IsOfTheSystem(const std::filesystem::path& file);

// The end of a path, which is the same wherever the game is installed.
std::string ShortPath(const std::filesystem::path& file);

// The files that a game looked for. One that it found in another folder, under another extension
// or in a zip archive that it read is not missing.
class FileLooks {
 public:
  struct Miss {
    std::filesystem::path file;
    int process = 0;
    LogMoment at;
  };

  void AddMissed(Miss miss) { misses_.push_back(std::move(miss)); }
  void AddFound(const std::filesystem::path& file);
  void AddFoundInstead(const std::filesystem::path& file);

  // Of those that these processes missed, one for each name. `read` may hold archives.
  std::vector<Miss> FoundNowhere(const std::set<int>& processes,
                                 const std::set<std::filesystem::path>& read) const;

  // The last process to miss a file, or 0.
  int LastToMiss() const { return misses_.empty() ? 0 : misses_.back().process; }

 private:
  std::vector<Miss> misses_;
  std::set<std::string> found_names_;  // These two are in lower case.
  std::set<std::string> found_stems_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_LOG_FILE_LOOKS_H_
