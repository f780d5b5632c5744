#ifndef GLITCHWATCH_TESTS_SUPPORT_PROCESS_H_
#define GLITCHWATCH_TESTS_SUPPORT_PROCESS_H_

#include <sys/types.h>

#include <string>
#include <string_view>
#include <vector>

#include "tests/support/paths.h"

namespace glitchwatch {

struct Outcome {
  int status = 0;  // 128 plus the signal, if one ended it.
  std::string out;
  std::string error;
};

// A real child process, run in `folder`. It is killed if it outlives this object.
class Process {
 public:
  explicit Process(std::vector<std::string> arguments, const std::filesystem::path& folder = ".");
  Process(const Process&) = delete;
  Process& operator=(const Process&) = delete;
  ~Process();

  // Waits for a whole line that starts with `prefix`, on either output, and returns its rest.
  std::string AwaitLine(std::string_view prefix) const;
  void Signal(int signal) const;
  Outcome Wait();

 private:
  TempFolder outputs_;
  pid_t id_ = 0;
};

Outcome Glitchwatch(std::vector<std::string> arguments, const std::filesystem::path& folder = ".");
// Throws if ffmpeg fails.
void Ffmpeg(std::vector<std::string> arguments);

// Makes a game so small that seconds of training learn it. Writes into `folder` clean.mp4, its
// model game.gwm, and buggy.mp4, which is black in frame 100 and from frame 200 to 229.
void TrainOnALoop(const std::filesystem::path& folder);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TESTS_SUPPORT_PROCESS_H_
