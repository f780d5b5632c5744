#ifndef GLITCHWATCH_BASE_FILES_BESIDE_H_
#define GLITCHWATCH_BASE_FILES_BESIDE_H_

#include <filesystem>
#include <string_view>

namespace glitchwatch {

// The file that goes with a video or a folder of images: its name, with `suffix` for any extension.
inline std::filesystem::path BesideRecording(const std::filesystem::path& recording,
                                             std::string_view suffix) {
  std::error_code ignored;
  std::filesystem::path path = is_directory(recording, ignored)
                                   ? (recording / "").parent_path()
                                   : recording.parent_path() / recording.stem();
  return path += suffix;
}

}  // namespace glitchwatch

#endif  // GLITCHWATCH_BASE_FILES_BESIDE_H_
