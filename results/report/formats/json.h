#ifndef GLITCHWATCH_RESULTS_REPORT_FORMATS_JSON_H_
#define GLITCHWATCH_RESULTS_REPORT_FORMATS_JSON_H_

#include <filesystem>
#include <fstream>
#include <string>

#include "base/files/read_file.h"
#include "base/status.h"
#include "nlohmann/json.hpp"

namespace glitchwatch {

using OrderedJson = nlohmann::ordered_json;

// One line, or indented. A file name need not be UTF-8.
inline std::string JsonText(const OrderedJson& json, int indent = -1) {
  return json.dump(indent, ' ', false, OrderedJson::error_handler_t::replace) + "\n";
}

// Text as it comes back from JSON.
inline std::string AsStored(std::string_view text) { return OrderedJson::parse(JsonText(text)); }

inline absl::Status CheckFormat(const OrderedJson& json, int newest) {
  return json.at("format").get<int>() <= newest
             ? absl::OkStatus()
             : absl::FailedPreconditionError("needs a newer glitchwatch");
}

inline absl::Status OutOfStep() {
  return absl::DataLossError("is not of the same scan as events.json; scan again");
}

// Why a file is not the JSON that it should be.
inline absl::Status Unreadable(const std::filesystem::path& path) {
  std::ifstream file(path, std::ios::binary);
  std::string line;
  for (int64_t number = 1; std::getline(file, line); ++number) {
    if (line.starts_with("<<<<<<<")) {
      return absl::DataLossError(absl::StrCat(
          "line ", number, " starts a merge conflict; keep one side, and remove git's marks"));
    }
  }
  return absl::DataLossError("is damaged, or was not written by glitchwatch");
}

// Calls `read` with the opened file, and names the file in any error.
template <typename Read>
absl::Status ReadResultFile(const std::filesystem::path& path, Read read) {
  GW_RETURN_IF_ERROR(NonEmptyFileSize(path).status());
  try {
    std::ifstream file(path, std::ios::binary);
    return About(path.string(), read(file));
  } catch (const OrderedJson::exception&) {
    return About(path.string(), Unreadable(path));
  }
}

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_FORMATS_JSON_H_
