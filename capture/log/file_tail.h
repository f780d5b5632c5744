#ifndef GLITCHWATCH_CAPTURE_LOG_FILE_TAIL_H_
#define GLITCHWATCH_CAPTURE_LOG_FILE_TAIL_H_

#include <sys/stat.h>

#include <cstdint>
#include <filesystem>
#include <string>
#include <string_view>

#include "absl/functional/function_ref.h"

namespace glitchwatch {

// Follows a file that another process writes. It may not exist yet, and may be started anew.
class FileTail {
 public:
  using Use = absl::FunctionRef<void(std::string_view)>;

  // What the file holds now is passed over. Each of its records is ended by `separator`.
  FileTail(std::filesystem::path path, char separator);

  // Reads on from this byte instead.
  void GoTo(int64_t offset);
  // Gives `use` each whole record that has been added.
  void Read(Use use);
  // The same, and then a last record that was never ended.
  void Finish(Use use);

  bool ever_written() const { return ever_written_; }

 private:
  bool WasStartedAnew(const struct stat& now) const;

  const std::filesystem::path path_;
  const char separator_;
  struct stat seen_ = {};
  int64_t offset_ = 0;
  std::string unfinished_;
  bool ever_written_ = false;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_LOG_FILE_TAIL_H_
