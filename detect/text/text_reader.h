#ifndef GLITCHWATCH_DETECT_TEXT_TEXT_READER_H_
#define GLITCHWATCH_DETECT_TEXT_TEXT_READER_H_

// Reads one line of text, with Tesseract.

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "detect/text/text_settings.h"
#include "frame/image.h"

namespace glitchwatch {

// Where a language's data should be: in TESSDATA_PREFIX if that is set, or else in the package.
std::filesystem::path LanguageFile(const std::string& language);
std::vector<std::string> InstalledLanguages(const TextSettings& settings);

struct ReadWord {
  std::string text;
  float confidence = 0;  // From 0 to 100.
  int left = 0;
  int right = 0;
};

// `line` is gray, dark on white. Thread-safe; readers are kept for later calls.
absl::StatusOr<std::vector<ReadWord>> ReadLine(const Image& line,
                                               std::span<const std::string> languages);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_TEXT_TEXT_READER_H_
