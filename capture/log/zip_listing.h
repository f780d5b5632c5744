#ifndef GLITCHWATCH_CAPTURE_LOG_ZIP_LISTING_H_
#define GLITCHWATCH_CAPTURE_LOG_ZIP_LISTING_H_

#include <filesystem>
#include <vector>

namespace glitchwatch {

// The files in a zip archive of any extension, such as .pk3. None for any other file.
std::vector<std::filesystem::path> ListZip(const std::filesystem::path& file);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_LOG_ZIP_LISTING_H_
