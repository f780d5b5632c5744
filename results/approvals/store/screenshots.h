#ifndef GLITCHWATCH_RESULTS_APPROVALS_STORE_SCREENSHOTS_H_
#define GLITCHWATCH_RESULTS_APPROVALS_STORE_SCREENSHOTS_H_

#include <filesystem>
#include <span>

#include "media/find_recordings.h"

namespace glitchwatch {

// A file stands for itself, and a folder for each image under it. The folders of `apart` are not
// entered from above.
FoundFootage FindScreenshots(std::span<const std::filesystem::path> inputs,
                             std::span<const std::filesystem::path> apart = {});

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_APPROVALS_STORE_SCREENSHOTS_H_
