#ifndef GLITCHWATCH_RESULTS_HISTORY_STORE_STORE_H_
#define GLITCHWATCH_RESULTS_HISTORY_STORE_STORE_H_

#include <filesystem>
#include <memory>

#include "absl/status/statusor.h"
#include "results/history/store/database.h"

namespace glitchwatch {

inline constexpr int kHistorySchema = 3;

enum class StoreAccess : uint8_t { kRead, kWrite, kCreate };

// Opens a history inside a transaction. A writer has it alone, and changes nothing until Commit.
// `path` is the file, or a folder that holds history.sqlite.
absl::StatusOr<std::unique_ptr<Database>> OpenStore(const std::filesystem::path& path,
                                                    StoreAccess access, const Progress& progress);

absl::Status Commit(Database& store);

// After Commit: gives the room of what was dropped back to the disk.
absl::Status Compact(Database& store);

// The entry that this number stands for: itself, or the one that it was joined to.
absl::StatusOr<int64_t> FindBug(Database& store, int64_t number);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_HISTORY_STORE_STORE_H_
