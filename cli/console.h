#ifndef GLITCHWATCH_CLI_CONSOLE_H_
#define GLITCHWATCH_CLI_CONSOLE_H_

#include <atomic>
#include <cstdio>
#include <mutex>
#include <string_view>

#include "base/progress.h"
#include "base/stopwatch.h"

namespace glitchwatch {

// Results go to standard output, and everything else to standard error. On a terminal, progress is
// one line that is rewritten; elsewhere it is a plain line now and then. Thread-safe.
class Console {
 public:
  // `stop` is handed to jobs, and must outlive them.
  explicit Console(const std::atomic<bool>& stop);

  // Each writes one line, in which users' text cannot act as terminal commands.
  void Print(std::string_view line);
  void Note(std::string_view line);
  void Error(std::string_view message);

  const Progress& progress() const { return progress_; }

 private:
  void Write(std::FILE* stream, std::string_view line);
  void Show(const Progress::Update& update);

  const bool terminal_;
  const Stopwatch stopwatch_;
  Progress progress_;
  std::mutex mutex_;
  double next_update_;
  bool progress_showing_ = false;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLI_CONSOLE_H_
