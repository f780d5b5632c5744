#include "media/find_recordings.h"

#include <algorithm>
#include <set>
#include <utility>

#include "base/status.h"
#include "media/codec/decoder.h"
#include "media/episodes/episode.h"
#include "media/folders/image_series.h"
#include "media/folders/playlist_pieces.h"

namespace glitchwatch {
namespace {

namespace fs = std::filesystem;

class Finder {
 public:
  explicit Finder(fs::path output, bool each_link = false)
      : output_(std::move(output)), each_link_(each_link) {}

  void AddInput(const fs::path& input) {
    std::error_code ignored;
    if (!fs::is_directory(input, ignored)) {
      Add(input);
    } else if (std::set<fs::path> visited; !AddFolder(input, {}, visited)) {
      found_.recordings.push_back(
          {input,
           About(input.string(), absl::NotFoundError("the folder holds no videos or images"))});
    }
  }

  FoundFootage Take() { return std::move(found_); }

 private:
  static fs::path Identity(const fs::path& path) {
    std::error_code error;
    const fs::path canonical = fs::canonical(path, error);
    return error ? path : canonical;
  }

  void Add(const fs::path& path) {
    if (seen_.insert(each_link_ ? path : Identity(path)).second)
      found_.recordings.push_back({path, absl::OkStatus()});
  }

  void LeaveOut(const std::vector<fs::path>& files, std::string_view why) {
    if (files.empty()) return;
    found_.left_out.push_back(absl::StrCat(
        files[0].string(), files.size() > 1 ? absl::StrCat(" and ", files.size() - 1, " more") : "",
        ": ", why));
  }

  // What a scan wrote has names such as results/videos/0001-run.mp4.
  void DropResults(const fs::path& folder, FolderListing& listing) {
    std::error_code ignored;
    if ((folder.filename() != "videos" && folder.filename() != "diagrams") ||
        !(fs::exists(folder.parent_path() / "features.jsonl", ignored) ||
          fs::equivalent(folder.parent_path(), output_, ignored)))
      return;
    const auto numbered = [](const fs::path& file) {
      const std::string name = file.filename().string();
      const size_t digits = name.find_first_not_of("0123456789");
      return digits >= 4 && digits < name.size() && name[digits] == '-';
    };
    if (std::erase_if(listing.videos, numbered) + std::erase_if(listing.images, numbered) > 0)
      found_.results.push_back(folder);
  }

  // False when there is nothing under the folder to read or to complain of.
  bool AddFolder(const fs::path& folder, const PlaylistPieces& above, std::set<fs::path>& visited) {
    if (!visited.insert(Identity(folder)).second) return false;  // Links can form a loop.
    absl::StatusOr<FolderListing> listing = ListFolder(folder);
    if (!listing.ok()) {
      found_.recordings.push_back({folder, listing.status()});
      return true;
    }
    if (visited.size() > 1) DropResults(folder, *listing);
    const SortedImages images = SortImages(*listing);
    PlaylistPieces pieces = above;
    for (const fs::path& playlist : listing->playlists) pieces.AddPlaylist(playlist);
    for (std::vector<fs::path>* files : {&listing->videos, &listing->sounds})
      std::erase_if(*files, [&pieces](const fs::path& file) { return pieces.Contains(file); });

    for (const fs::path& video : listing->videos) Add(video);
    for (const ImageSeries& series : images.series)
      Add(listing->videos.empty() && images.series.size() == 1 ? folder : folder / series.name);
    LeaveOut(images.strays, "not part of a series of images");
    LeaveOut(listing->sounds, "no picture");
    bool any = !listing->videos.empty() || !images.series.empty();
    for (const fs::path& inner : listing->folders) any |= AddFolder(inner, pieces, visited);
    return any;
  }

  const fs::path output_;
  const bool each_link_;
  std::set<fs::path> seen_;
  FoundFootage found_;
};

}  // namespace

FoundFootage FindFootage(std::span<const fs::path> inputs, const fs::path& output) {
  Finder finder(output);
  for (const fs::path& input : inputs) finder.AddInput(input);
  return finder.Take();
}

FoundFootage FindFootageByName(const fs::path& folder) {
  Finder finder({}, /*each_link=*/true);
  finder.AddInput(folder);
  return finder.Take();
}

std::vector<FoundRecording> FindRecordings(std::span<const fs::path> inputs) {
  return FindFootage(inputs).recordings;
}

int CountVideoTracks(const fs::path& recording) {
  std::error_code ignored;
  if (!fs::is_regular_file(recording, ignored) || IsEpisode(recording)) return 1;
  return std::max(1, Decoder::CountVideoTracks(recording.string()).value_or(1));
}

}  // namespace glitchwatch
