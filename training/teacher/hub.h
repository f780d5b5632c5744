#ifndef GLITCHWATCH_TRAINING_TEACHER_HUB_H_
#define GLITCHWATCH_TRAINING_TEACHER_HUB_H_

#include <cstdint>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"
#include "base/progress.h"

namespace glitchwatch {

// One file of a model on the Hugging Face Hub.
struct HubFile {
  std::string_view repository;
  std::string_view commit;
  std::string_view name;
  std::string_view sha256;
  uint64_t bytes = 0;
};

// Its bytes, from the cache that the Hub's own clients use, or else downloaded and, if that can be
// written, kept there. Follows HF_HUB_CACHE, HF_HOME, XDG_CACHE_HOME, HF_ENDPOINT, HF_TOKEN,
// HF_HUB_OFFLINE and HF_HUB_DOWNLOAD_TIMEOUT.
absl::StatusOr<std::string> FetchFromHub(const HubFile& file, const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_TEACHER_HUB_H_
