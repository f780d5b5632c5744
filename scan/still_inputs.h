#ifndef GLITCHWATCH_SCAN_STILL_INPUTS_H_
#define GLITCHWATCH_SCAN_STILL_INPUTS_H_

#include <filesystem>
#include <span>
#include <vector>

#include "scan/scan.h"

namespace glitchwatch {

// An input of one frame for each image among `arguments`, or under a folder there. What is left out
// is added to `options`.
std::vector<ScanInput> FindStillInputs(std::span<const std::filesystem::path> arguments,
                                       ScanOptions& options);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_SCAN_STILL_INPUTS_H_
