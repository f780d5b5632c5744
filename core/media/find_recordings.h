#ifndef GLITCHWATCH_MEDIA_FIND_RECORDINGS_H_
#define GLITCHWATCH_MEDIA_FIND_RECORDINGS_H_

#include <filesystem>
#include <span>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "media/folders/folder_listing.h"

namespace glitchwatch {

struct FoundRecording {
  std::filesystem::path path;  // For Recording::Open.
  absl::Status status;         // An error for a folder that cannot be listed or holds no recording.
};

struct FoundFootage {
  std::vector<FoundRecording> recordings;
  // Pictures and sound that are part of no recording, a sentence for each folder.
  std::vector<std::string> left_out;
  // Folders with the captioned videos or the diagrams of an earlier scan.
  std::vector<std::filesystem::path> results;
};

// A file stands for itself. A folder stands for the videos and the series of images under it, at
// any depth. A recording reached twice is listed once. `output` is where a scan's results will go.
FoundFootage FindFootage(std::span<const std::filesystem::path> inputs,
                         const std::filesystem::path& output = {});

// The same, but several links to one file are each listed.
FoundFootage FindFootageByName(const std::filesystem::path& folder);

std::vector<FoundRecording> FindRecordings(std::span<const std::filesystem::path> inputs);

// 1 for whatever is not a video file, or cannot be opened.
int CountVideoTracks(const std::filesystem::path& recording);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MEDIA_FIND_RECORDINGS_H_
