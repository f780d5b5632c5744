#ifndef GLITCHWATCH_RESULTS_CATEGORIES_MARKS_H_
#define GLITCHWATCH_RESULTS_CATEGORIES_MARKS_H_

#include <filesystem>
#include <optional>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"

namespace glitchwatch {

inline constexpr int kMarksFormat = 1;

// What a tester said of one event in a report.
struct EventMark {
  std::string input;  // As the report shows it.
  std::string inspector;
  int64_t first_frame = 0;
  double severity = 0;
  std::optional<std::string> category;  // Without one, it is not a bug.
};

absl::StatusOr<std::vector<EventMark>> LoadMarks(const std::filesystem::path& path);

struct LearnOptions {
  std::filesystem::path marks;
  std::vector<std::filesystem::path> results;  // The folders that the report was of.
  std::filesystem::path model;                 // Needed for "not a bug".
  std::filesystem::path catalog;               // Needed for names.
  std::filesystem::path known;                 // May be empty.
};

struct Learned {
  int excused = 0;
  int named = 0;
  std::vector<std::string> notes;  // One for each mark that was not taken.
};

// Adds the events that are not bugs to the model's allowances, and the named ones to the catalog.
// Both files are changed in place. The same marks again change nothing.
absl::StatusOr<Learned> Learn(const LearnOptions& options);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_CATEGORIES_MARKS_H_
