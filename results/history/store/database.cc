#include "results/history/store/database.h"

#include <sqlite3.h>

#include <utility>

#include "base/status.h"

namespace glitchwatch {
namespace {

constexpr int kPauseMilliseconds = 20;
constexpr int kMostPauses = 10 * 60 * 1000 / kPauseMilliseconds;

struct Binder {
  sqlite3_stmt* statement;
  int place;

  int operator()(int64_t value) const { return sqlite3_bind_int64(statement, place, value); }
  int operator()(int value) const { return sqlite3_bind_int(statement, place, value); }
  int operator()(double value) const { return sqlite3_bind_double(statement, place, value); }
  // SQLite takes a null pointer for NULL.
  int operator()(std::string_view text) const {
    return sqlite3_bind_text64(statement, place, text.empty() ? "" : text.data(), text.size(),
                               nullptr, SQLITE_UTF8);
  }
  int operator()(Database::Blob blob) const {
    return sqlite3_bind_blob64(statement, place, blob.bytes.empty() ? "" : blob.bytes.data(),
                               blob.bytes.size(), nullptr);
  }
};

}  // namespace

int64_t Database::Row::Integer() { return sqlite3_column_int64(statement_, column_++); }

double Database::Row::Real() { return sqlite3_column_double(statement_, column_++); }

std::string Database::Row::Text() {
  const auto* bytes = static_cast<const char*>(sqlite3_column_blob(statement_, column_));
  const int size = sqlite3_column_bytes(statement_, column_++);
  return bytes == nullptr ? "" : std::string(bytes, size);
}

Database::Database(std::filesystem::path path, bool create, const Progress& progress)
    : path_(std::move(path)), progress_(progress) {
  // With a folder before it, no name has a special meaning, as ":memory:" and "file:" do.
  if (!Check(sqlite3_open_v2(("." / path_).c_str(), &connection_,
                             SQLITE_OPEN_READWRITE | (create ? SQLITE_OPEN_CREATE : 0), nullptr)))
    return;
  sqlite3_busy_handler(
      connection_,
      [](void* self, int pauses) {
        sqlite3_sleep(kPauseMilliseconds);
        return static_cast<int>(pauses < kMostPauses &&
                                !static_cast<Database*>(self)->progress_.StopRequested());
      },
      this);
}

Database::~Database() {
  for (const auto& [sql, statement] : prepared_) sqlite3_finalize(statement);
  sqlite3_close(connection_);
}

bool Database::Check(int code) {
  if (code == SQLITE_OK || code == SQLITE_ROW || code == SQLITE_DONE) return true;
  std::string cause = sqlite3_errmsg(connection_);
  if (code == SQLITE_NOTADB) cause = "is not a history";
  if (code == SQLITE_CORRUPT) cause = "is cut short or damaged";
  if (code == SQLITE_BUSY) cause = "is still in use by another process";
  status_.Update(About(path_.string(), absl::UnavailableError(cause)));
  return false;
}

void Database::Each(const char* sql, Values values, absl::FunctionRef<void(Row&)> use) {
  if (!status_.ok()) return;
  sqlite3_stmt*& statement = prepared_[sql];
  if (statement == nullptr && !Check(sqlite3_prepare_v2(connection_, sql, -1, &statement, nullptr)))
    return;
  int place = 0;
  for (const auto& value : values) Check(std::visit(Binder{statement, ++place}, value));
  while (status_.ok()) {
    const int code = sqlite3_step(statement);
    if (!Check(code) || code != SQLITE_ROW) break;
    Row row(statement);
    use(row);
  }
  sqlite3_reset(statement);
  sqlite3_clear_bindings(statement);
}

std::optional<int64_t> Database::Integer(const char* sql, Values values) {
  std::optional<int64_t> found;
  Each(sql, values, [&found](Row& row) { found = row.Integer(); });
  return found;
}

int64_t Database::Run(const char* sql, Values values) {
  Each(sql, values, [](Row&) {});
  return status_.ok() ? sqlite3_changes64(connection_) : 0;
}

void Database::RunScript(const std::string& statements) {
  if (status_.ok()) Check(sqlite3_exec(connection_, statements.c_str(), nullptr, nullptr, nullptr));
}

}  // namespace glitchwatch
