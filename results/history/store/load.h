#ifndef GLITCHWATCH_RESULTS_HISTORY_STORE_LOAD_H_
#define GLITCHWATCH_RESULTS_HISTORY_STORE_LOAD_H_

#include <cstdint>
#include <string>

#include "absl/status/statusor.h"
#include "results/history/history.h"
#include "results/history/store/database.h"

namespace glitchwatch {

absl::StatusOr<History> LoadHistory(Database& store);

// A run's tags as they are stored. Nothing if they are not.
std::optional<Context> TagsFrom(const std::string& text);

// The bytes of files. Each may be empty.
struct SightingPictures {
  std::string reference_kind;  // Such as "Approved".
  std::string reference;
  std::string seen;
  std::string clip;
};

SightingPictures LoadSightingPictures(Database& store, int64_t sighting);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_HISTORY_STORE_LOAD_H_
