#ifndef GLITCHWATCH_MEDIA_PICTURES_SHOT_FOLDER_H_
#define GLITCHWATCH_MEDIA_PICTURES_SHOT_FOLDER_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/status.h"
#include "frame/pixels.h"

namespace glitchwatch {

// How many one test may have.
inline constexpr size_t kMostShots = 1000;

// The named screenshots of one test, as ROOT/TEST/NAME.png. In both names, what a file's name
// cannot hold on some system is written as %XX.
class ShotFolder {
 public:
  struct Shot {
    std::filesystem::path path;  // Below the root. It is the shot's name as a test.
    double time = 0;             // Of its frame.
  };

  ShotFolder(std::filesystem::path root, std::string_view test);

  // Removes those of an earlier run.
  void Clear() const;
  // A name that has been used gets a number, as in "menu (2)". The picture is RGB.
  absl::Status Save(std::string_view name, const Image& picture, double time = 0);

  const std::filesystem::path& root() const { return root_; }
  const std::filesystem::path& folder() const { return folder_; }  // Below the root.
  const std::vector<Shot>& saved() const { return saved_; }

 private:
  const std::filesystem::path root_;
  const std::filesystem::path folder_;
  std::vector<Shot> saved_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MEDIA_PICTURES_SHOT_FOLDER_H_
