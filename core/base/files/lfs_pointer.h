#ifndef GLITCHWATCH_BASE_FILES_LFS_POINTER_H_
#define GLITCHWATCH_BASE_FILES_LFS_POINTER_H_

#include <filesystem>

#include "base/files/read_file.h"
#include "base/status.h"

namespace glitchwatch {

// An error if Git LFS has left only its pointer in the file's place.
inline absl::Status CheckIsFetched(const std::filesystem::path& file) {
  constexpr uint64_t kLargestPointer = 1024;
  return ReadFile(file, kLargestPointer).value_or("").starts_with("version https://git-lfs")
             ? About(file.string(),
                     absl::FailedPreconditionError("is a Git LFS pointer; run git lfs pull"))
             : absl::OkStatus();
}

}  // namespace glitchwatch

#endif  // GLITCHWATCH_BASE_FILES_LFS_POINTER_H_
