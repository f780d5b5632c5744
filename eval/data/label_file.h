#ifndef GLITCHWATCH_EVAL_DATA_LABEL_FILE_H_
#define GLITCHWATCH_EVAL_DATA_LABEL_FILE_H_

#include <cstdint>
#include <filesystem>
#include <map>
#include <optional>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "frame/result.h"

namespace glitchwatch {

// In the recording's own pixels, with every side included.
struct PixelBox {
  double left = 0;
  double top = 0;
  double right = 0;
  double bottom = 0;
};

inline Region ToRegion(const PixelBox& box, Size picture) {
  return {box.left / picture.width, box.top / picture.height, (box.right + 1) / picture.width,
          (box.bottom + 1) / picture.height};
}

struct Label {
  bool bug = false;
  std::optional<double> share;  // Of the picture that the bug changed.
  std::optional<PixelBox> box;
};

// One recording's labels: a row for each frame, or ranges of frames or of time. A frame that is
// not mentioned is clean. docs/evaluation.md describes the file.
class LabelFile {
 public:
  static absl::StatusOr<LabelFile> Parse(std::string_view text);
  static absl::StatusOr<LabelFile> Load(const std::filesystem::path& path);

  Label At(int64_t frame, double time) const;
  // Labels past the end belong to another recording, or count from 1.
  absl::Status CheckFits(int64_t frames, double seconds) const;

 private:
  void AddRange(double first, double last);

  std::map<int64_t, Label> frames_;
  std::map<double, double> ranges_;  // First to last, both included. None overlap.
  bool ranges_in_seconds_ = false;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_EVAL_DATA_LABEL_FILE_H_
