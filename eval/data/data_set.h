#ifndef GLITCHWATCH_EVAL_DATA_DATA_SET_H_
#define GLITCHWATCH_EVAL_DATA_DATA_SET_H_

#include <climits>
#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "eval/data/label_file.h"

namespace glitchwatch {

// Of a kind whose fault is there whenever its thing is in view.
inline constexpr std::string_view kLastingPrefix = "lasting_";

struct LabelledClip {
  std::filesystem::path path;
  std::string kind;  // Empty for a bug-free recording.
  // Without these, the labels are masks inside the recording, or else only its folder's name.
  std::optional<LabelFile> labels;
};

std::filesystem::path LabelPath(const std::filesystem::path& recording);

// The recordings in each folder of `root`, or of its folder named test if it has one. A folder is
// named after its kind of bug, or is named normal or clean. All label files are read and checked.
// `most_per_kind` takes only the first few of each folder.
absl::StatusOr<std::vector<LabelledClip>> FindDataSet(const std::filesystem::path& root,
                                                      int most_per_kind = INT_MAX);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_EVAL_DATA_DATA_SET_H_
