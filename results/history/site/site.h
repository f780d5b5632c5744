#ifndef GLITCHWATCH_RESULTS_HISTORY_SITE_SITE_H_
#define GLITCHWATCH_RESULTS_HISTORY_SITE_SITE_H_

#include <filesystem>

#include "absl/status/statusor.h"
#include "base/progress.h"
#include "results/history/history.h"

namespace glitchwatch {

// Writes a store's pages, pictures, tickets, summary.md and history.json into a folder. Those of an
// earlier report that no longer belong are removed. Returns what they were made from.
absl::StatusOr<History> WriteSite(const std::filesystem::path& store_path,
                                  const std::filesystem::path& path, const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_HISTORY_SITE_SITE_H_
