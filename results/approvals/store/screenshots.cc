#include "results/approvals/store/screenshots.h"

#include <set>

namespace glitchwatch {

FoundFootage FindScreenshots(std::span<const std::filesystem::path> inputs,
                             std::span<const std::filesystem::path> apart) {
  FoundFootage found;
  std::error_code ignored;
  std::set<std::filesystem::path> visited;  // Links can form a loop.
  for (const std::filesystem::path& folder : apart)
    visited.insert(std::filesystem::canonical(folder, ignored));
  for (const std::filesystem::path& input : inputs) {
    if (!std::filesystem::is_directory(input, ignored)) {
      found.recordings.push_back({input});
      continue;
    }
    for (std::vector<std::filesystem::path> waiting = {input}; !waiting.empty();) {
      const std::filesystem::path folder = std::move(waiting.back());
      waiting.pop_back();
      if (!visited.insert(std::filesystem::canonical(folder, ignored)).second && folder != input)
        continue;
      const absl::StatusOr<FolderListing> listing = ListFolder(folder);
      if (!listing.ok()) {
        found.recordings.push_back({folder, listing.status()});
        continue;
      }
      for (const std::filesystem::path& image : listing->images)
        found.recordings.push_back({image});
      for (const std::filesystem::path& video : listing->videos)
        found.left_out.push_back(video.string() + ": a video, which --stills does not read");
      waiting.insert(waiting.end(), listing->folders.rbegin(), listing->folders.rend());
    }
  }
  return found;
}

}  // namespace glitchwatch
