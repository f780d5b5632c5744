#ifndef GLITCHWATCH_RESULTS_HISTORY_STORE_DATABASE_H_
#define GLITCHWATCH_RESULTS_HISTORY_STORE_DATABASE_H_

#include <cstdint>
#include <filesystem>
#include <initializer_list>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>

#include "absl/functional/function_ref.h"
#include "absl/status/status.h"
#include "base/progress.h"

struct sqlite3;
struct sqlite3_stmt;

namespace glitchwatch {

// One connection to an SQLite file. After the first failure nothing more is run, and status() says
// what it was, so a transaction with a failed step is never committed.
class Database {
 public:
  struct Blob {
    std::string_view bytes;
  };
  using Values = std::initializer_list<std::variant<int64_t, int, double, std::string_view, Blob>>;

  // Each call reads the next column. Null reads as 0, or as empty.
  class Row {
   public:
    explicit Row(sqlite3_stmt* statement) : statement_(statement) {}
    int64_t Integer();
    double Real();
    std::string Text();

   private:
    sqlite3_stmt* statement_;
    int column_ = 0;
  };

  // While another process holds the file it waits, until `progress` asks it to stop. `progress`
  // must outlive it.
  Database(std::filesystem::path path, bool create, const Progress& progress);
  Database(const Database&) = delete;
  Database& operator=(const Database&) = delete;
  // Takes back a transaction that was not committed.
  ~Database();

  // `sql` is one statement in static text, with a ? for each value.
  void Each(const char* sql, Values values, absl::FunctionRef<void(Row&)> use);
  // The first column of the last row, if there is a row.
  std::optional<int64_t> Integer(const char* sql, Values values = {});
  // Returns how many rows it changed.
  int64_t Run(const char* sql, Values values = {});
  void RunScript(const std::string& statements);

  const std::filesystem::path& path() const { return path_; }
  const absl::Status& status() const { return status_; }

 private:
  bool Check(int code);

  const std::filesystem::path path_;
  const Progress& progress_;
  sqlite3* connection_ = nullptr;
  std::map<const char*, sqlite3_stmt*> prepared_;
  absl::Status status_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_HISTORY_STORE_DATABASE_H_
