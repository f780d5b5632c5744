#ifndef GLITCHWATCH_SCAN_SIDECAR_H_
#define GLITCHWATCH_SCAN_SIDECAR_H_

#include <deque>
#include <filesystem>
#include <map>
#include <memory>

#include "absl/status/statusor.h"
#include "frame/result.h"

namespace glitchwatch {

// The context of a recording's frames, from NAME.context.csv beside it. Each row has a `frame` or a
// `time`, and any other columns. A value holds until a later row gives another.
class Sidecar {
 public:
  static absl::StatusOr<Sidecar> Parse(std::string_view text);
  // Empty if there is no such file.
  static absl::StatusOr<Sidecar> Beside(const std::filesystem::path& recording);

  // Null before the first row.
  std::shared_ptr<const Context> At(int64_t frame, double time) const;

  // The values that never change, which are the recording's tags.
  Context Constants() const;

 private:
  // Packed, since a file within the limit may hold thirty million changes.
  struct Column {
    struct Change {
      double when;
      size_t start;  // Of its value, in `values`.
    };
    std::deque<Change> changes;
    std::string values;

    std::string_view Value(size_t change) const;
    void Set(double when, std::string_view value);
  };

  bool in_seconds_ = false;
  std::map<std::string, Column> columns_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_SCAN_SIDECAR_H_
