#ifndef GLITCHWATCH_RESULTS_CATEGORIES_CATALOG_H_
#define GLITCHWATCH_RESULTS_CATEGORIES_CATALOG_H_

#include <filesystem>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "results/report/evidence/evidence.h"

namespace glitchwatch {

inline constexpr int kCatalogFormat = 1;

// Named examples of bugs. It keeps their descriptions and frames, so it outlives a model.
struct Catalog {
  struct Entry {
    int id = 0;  // Never used again once removed.
    std::string category;
    std::string source;  // Where it came from, for people.
    std::vector<float> curve;
    std::vector<float> video_curve;
    std::vector<TimedJpeg> frames;
    std::string description;  // Empty if an earlier release added it.
  };

  std::vector<Entry> entries;
  int next_id = 1;

  static absl::StatusOr<Catalog> Load(const std::filesystem::path& path);
  // An empty catalog if there is no such file.
  static absl::StatusOr<Catalog> LoadOrStart(const std::filesystem::path& path);
  absl::Status Save(const std::filesystem::path& path) const;

  // An example that is there already takes the new category. Returns how many were given.
  absl::StatusOr<int> Add(std::vector<Entry> added);
  // `which` is a category, or #N for one entry. Each returns how many entries it changed.
  absl::StatusOr<int> Rename(std::string_view which, std::string_view category);
  absl::StatusOr<int> Remove(std::string_view which);
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_CATEGORIES_CATALOG_H_
