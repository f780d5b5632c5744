#include "capture/log/assets.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"
#include "absl/strings/str_split.h"
#include "base/files/read_file.h"
#include "base/keys/sha256.h"
#include "base/text/text.h"
#include "capture/log/file_looks.h"

namespace glitchwatch {
namespace {

constexpr uint64_t kLargestAsset = 64 << 20;
constexpr uint64_t kLargestShader = 512 << 10;
// Of a file's lines, this share must be in a shader for the file to be its source.
constexpr double kLeastShareOfLines = 0.8;

bool IsTexture(const std::string& extension) {
  return IsOneOf(extension,
                 {".png", ".jpg", ".jpeg", ".tga", ".bmp", ".gif", ".webp", ".pcx", ".ppm", ".dds",
                  ".ktx", ".ktx2", ".basis", ".exr", ".hdr", ".stex", ".ctex"});
}

bool IsSoundOrCode(const std::string& extension) {
  return IsOneOf(extension, {".wav", ".ogg", ".oga", ".opus", ".mp3", ".flac", ".bank", ".dll",
                             ".exe", ".pyc"});
}

bool IsShaderText(std::string_view text) {
  return text.size() <= kLargestShader &&
         (absl::StrContains(text, "void main") || absl::StrContains(text, "shader_type "));
}

std::set<std::string> LinesOf(std::string_view text) {
  std::set<std::string> lines;
  for (const std::string_view line : absl::StrSplit(text, '\n', absl::SkipWhitespace()))
    lines.emplace(absl::StripAsciiWhitespace(line));
  return lines;
}

}  // namespace

std::string AssetChecksum(std::string_view bytes) { return Sha256(bytes).substr(0, 12); }

Assets::Assets(const std::set<std::filesystem::path>& read) {
  for (const std::filesystem::path& file : read) {
    const std::string extension = absl::AsciiStrToLower(file.extension().string());
    if (IsSoundOrCode(extension)) continue;
    const absl::StatusOr<std::string> bytes = ReadFile(file, kLargestAsset);
    if (!bytes.ok()) continue;
    const bool binary = IsTexture(extension) || absl::StrContains(*bytes, '\0');
    if (!binary && !IsShaderText(*bytes)) continue;
    assets_.emplace_back(Printable(ShortPath(file)), AssetChecksum(*bytes));
    if (!binary) shaders_.push_back({assets_.back().first, LinesOf(*bytes)});
  }
}

std::string Assets::FileOfShader(std::string_view source) const {
  const std::set<std::string> lines = LinesOf(source);
  std::string name;
  std::pair<double, size_t> best = {kLeastShareOfLines, 0};
  for (const ShaderFile& file : shaders_) {
    const auto shared = static_cast<double>(std::ranges::count_if(
        file.lines, [&lines](const std::string& line) { return lines.contains(line); }));
    const std::pair fit(shared / static_cast<double>(file.lines.size()), file.lines.size());
    if (fit > best) std::tie(best, name) = std::pair(fit, file.name);
  }
  return name;
}

void Assets::AddTo(GameLog& log) const {
  for (const GameLog::Asset& asset : assets_) log.AddAsset(asset);
}

}  // namespace glitchwatch
