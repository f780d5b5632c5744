#include "results/history/store/store.h"

#include <algorithm>
#include <array>

#include "base/files/atomic_file.h"
#include "base/status.h"

namespace glitchwatch {
namespace {

constexpr int kApplicationId = 0x47574831;  // "GWH1"

// Version 1, which docs/formats.md describes. Times are seconds from a run's first frame.
constexpr std::string_view kSchema = R"(
CREATE TABLE builds (id INTEGER PRIMARY KEY, name TEXT NOT NULL UNIQUE, added TEXT NOT NULL);
CREATE TABLE runs (
  id INTEGER PRIMARY KEY, build INTEGER NOT NULL REFERENCES builds, digest TEXT NOT NULL,
  test TEXT NOT NULL, machine TEXT NOT NULL, command TEXT NOT NULL, model TEXT NOT NULL,
  seconds REAL NOT NULL, median_ms REAL NOT NULL, p99_ms REAL NOT NULL,
  problem TEXT NOT NULL, not_run TEXT NOT NULL, UNIQUE (build, digest));
CREATE TABLE bugs (
  id INTEGER PRIMARY KEY, title TEXT NOT NULL DEFAULT '', ticket TEXT NOT NULL DEFAULT '',
  false_alarm INTEGER NOT NULL DEFAULT 0, closed_in INTEGER REFERENCES builds,
  joined_to INTEGER REFERENCES bugs);
CREATE TABLE sightings (
  id INTEGER PRIMARY KEY, run INTEGER NOT NULL REFERENCES runs,
  bug INTEGER NOT NULL REFERENCES bugs, inspector TEXT NOT NULL, kind TEXT NOT NULL,
  look TEXT NOT NULL, start_time REAL NOT NULL, end_time REAL NOT NULL, severity REAL NOT NULL,
  region_left REAL NOT NULL, region_top REAL NOT NULL, region_right REAL NOT NULL,
  region_bottom REAL NOT NULL, context TEXT NOT NULL, description TEXT NOT NULL);
CREATE INDEX sightings_by_bug ON sightings (bug);
CREATE TABLE examples (sighting INTEGER PRIMARY KEY REFERENCES sightings);
CREATE TABLE pictures (
  sighting INTEGER PRIMARY KEY REFERENCES sightings, reference_kind TEXT NOT NULL,
  reference_jpeg BLOB NOT NULL, seen_jpeg BLOB NOT NULL, clip_mp4 BLOB NOT NULL);
)";

// What each version from 2 on adds. A run that has a row in `judged` needs no `problem` or
// `not_run` to be read.
constexpr std::array<std::string_view, kHistorySchema - 1> kAddedTables = {
    "TABLE judged (run INTEGER PRIMARY KEY, tags TEXT NOT NULL, gaps TEXT NOT NULL)",
    "TABLE causes (sighting INTEGER PRIMARY KEY, causes TEXT NOT NULL)"};

}  // namespace

absl::StatusOr<std::unique_ptr<Database>> OpenStore(const std::filesystem::path& path,
                                                    StoreAccess access, const Progress& progress) {
  std::error_code ignored;
  const bool folder = !path.has_filename() || std::filesystem::is_directory(path, ignored);
  const std::filesystem::path file = folder ? path / "history.sqlite" : path;
  const bool create = access == StoreAccess::kCreate;
  absl::Status none =
      About(file.string(), absl::NotFoundError("holds no history; history add starts one"));
  if (!create && !std::filesystem::exists(file, ignored)) return none;
  if (file.has_parent_path()) GW_RETURN_IF_ERROR(MakeFolder(file.parent_path()));

  // The rollback journal keeps it one file, which a write-ahead log would not, and needs no memory
  // that its users share.
  auto store = std::make_unique<Database>(file, create, progress);
  store->RunScript(access == StoreAccess::kRead ? "BEGIN" : "BEGIN IMMEDIATE");
  const bool empty = store->Integer("SELECT count(*) FROM sqlite_schema") == 0;
  if (empty && !create) return none;
  if (empty) {
    store->RunScript(absl::StrCat(kSchema, "PRAGMA application_id = ", kApplicationId,
                                  "; PRAGMA user_version = 1"));
  }
  const std::optional<int64_t> application = store->Integer("PRAGMA application_id");
  const std::optional<int64_t> version = store->Integer("PRAGMA user_version");
  GW_RETURN_IF_ERROR(store->status());
  if (application != kApplicationId)
    return About(file.string(), absl::InvalidArgumentError("is another program's database"));
  if (version > kHistorySchema)
    return About(file.string(), absl::FailedPreconditionError("needs a newer glitchwatch"));
  // A reader leaves the file as it is.
  for (int64_t has = std::max<int64_t>(1, version.value_or(1)); has < kHistorySchema; ++has) {
    const std::string_view table = kAddedTables[has - 1];
    store->RunScript(access == StoreAccess::kRead
                         ? absl::StrCat("CREATE TEMP ", table)
                         : absl::StrCat("CREATE ", table, "; PRAGMA user_version = ", has + 1));
  }
  GW_RETURN_IF_ERROR(store->status());
  return store;
}

absl::Status Commit(Database& store) {
  store.RunScript("COMMIT");
  return store.status();
}

absl::Status Compact(Database& store) {
  store.RunScript("VACUUM");
  return store.status();
}

absl::StatusOr<int64_t> FindBug(Database& store, int64_t number) {
  const std::optional<int64_t> bug =
      store.Integer("SELECT coalesce(joined_to, id) FROM bugs WHERE id = ?", {number});
  GW_RETURN_IF_ERROR(store.status());
  if (bug.has_value()) return *bug;
  return About(store.path().string(), absl::NotFoundError(absl::StrCat("has no bug ", number)));
}

}  // namespace glitchwatch
