#ifndef GLITCHWATCH_BASE_TEXT_CSV_READER_H_
#define GLITCHWATCH_BASE_TEXT_CSV_READER_H_

#include <span>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"

namespace glitchwatch {

// Reads a table row by row, as RFC 4180 has it and as people and spreadsheets save it: with commas,
// semicolons or tabs, a byte-order mark, any line ending, padding, empty rows, comments and title
// rows above the header. The caller checks that the fields it uses are UTF-8.
//
// libcsv has no comments, and lets one stray quote swallow the rest of the file without an error.
// fast-cpp-csv-parser refuses a quoted field of several lines.
class CsvReader {
 public:
  struct Row {
    int line = 0;                     // On which it starts.
    std::vector<std::string> fields;  // As many as there are columns.
  };

  // The header is the first row with one of `keys` among at least two fields.
  static absl::StatusOr<CsvReader> Open(std::string_view text,
                                        std::span<const std::string_view> keys);

  // In lower case, with underscores for spaces and hyphens.
  const std::vector<std::string>& columns() const { return columns_; }

  // Null at the end. Valid until the next call.
  absl::StatusOr<const Row*> Next();

  // For a number such as 1,200, unless the table has shown that its commas are decimal ones.
  bool IsAmbiguous(std::string_view number) const;

 private:
  explicit CsvReader(std::string text) : text_(std::move(text)) {}
  void SkipComments();
  // Moves past one row, and leaves its fields in `row_` without the empty ones at its end.
  absl::Status ReadFields();
  absl::Status ReadQuoted(std::string& field);
  bool ReadHeader(std::span<const std::string_view> keys);

  std::string text_;
  size_t at_ = 0;
  int line_ = 1;
  char separator_ = ',';
  bool decimal_commas_ = false;
  std::vector<std::string> columns_;
  Row row_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_BASE_TEXT_CSV_READER_H_
