#ifndef GLITCHWATCH_CAPTURE_LOG_ASSETS_H_
#define GLITCHWATCH_CAPTURE_LOG_ASSETS_H_

#include <filesystem>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "detect/log/game_log.h"

namespace glitchwatch {

// What a game may have drawn with, among the files that it read: textures, shaders, and any binary
// file that is not sound or code, such as a mesh, a font or a small archive.
class Assets {
 public:
  explicit Assets(const std::set<std::filesystem::path>& read);

  // The file that a shader was made of. A game puts lines of its own around those of the file, and
  // takes some out. Empty if there is none.
  std::string FileOfShader(std::string_view source) const;

  void AddTo(GameLog& log) const;

 private:
  struct ShaderFile {
    std::string name;
    std::set<std::string> lines;
  };

  std::vector<GameLog::Asset> assets_;
  std::vector<ShaderFile> shaders_;
};

// As an asset has it.
std::string AssetChecksum(std::string_view bytes);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_LOG_ASSETS_H_
