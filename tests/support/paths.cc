#include "tests/support/paths.h"

#include <algorithm>
#include <cstdlib>
#include <fstream>
#include <sstream>
#include <stdexcept>

namespace glitchwatch {

namespace fs = std::filesystem;

fs::path SourcePath(std::string_view relative) { return fs::path(SOURCE_FOLDER) / relative; }
fs::path ProgramPath(std::string_view name) { return fs::path(PROGRAM_FOLDER) / name; }
fs::path FfmpegPath() { return FFMPEG; }

fs::path FindTool(std::string_view name) {
  for (const fs::path& folder :
       {SourcePath(".envs/dev/bin"), fs::path("/usr/sbin"), fs::path("/usr/bin")}) {
    if (fs::exists(folder / name)) return folder / name;
  }
  return {};
}

TempFolder::TempFolder() {
  std::string pattern = fs::temp_directory_path() / "glitchwatch-test-XXXXXX";
  if (mkdtemp(pattern.data()) == nullptr) throw std::runtime_error("cannot make " + pattern);
  path_ = pattern;
}

TempFolder::~TempFolder() {
  std::error_code ignored;
  fs::remove_all(path_, ignored);
}

fs::path TempFolder::Write(std::string_view name, std::string_view bytes) const {
  fs::create_directories((path_ / name).parent_path());
  std::ofstream(path_ / name, std::ios::binary) << bytes;
  return path_ / name;
}

std::string Contents(const fs::path& file) {
  std::ostringstream bytes;
  bytes << std::ifstream(file, std::ios::binary).rdbuf();
  return bytes.str();
}

std::vector<std::string> Names(const fs::path& folder) {
  std::vector<std::string> names;
  for (const fs::directory_entry& entry : fs::directory_iterator(folder))
    names.push_back(entry.path().filename());
  std::ranges::sort(names);
  return names;
}

}  // namespace glitchwatch
