#ifndef GLITCHWATCH_SCAN_SCAN_INPUT_H_
#define GLITCHWATCH_SCAN_SCAN_INPUT_H_

#include <filesystem>
#include <functional>
#include <optional>
#include <span>
#include <vector>

#include "frame/rest.h"
#include "media/find_recordings.h"
#include "media/pictures/shot_folder.h"
#include "media/recording.h"

namespace glitchwatch {

struct InputSummary;

// One thing to scan.
struct ScanInput {
  std::string name;
  std::string test_name;
  std::filesystem::path path;  // Empty unless it is on disk.
  // It goes on until it is stopped, so a request to stop ends it, and its results are kept.
  bool live = false;
  std::function<absl::StatusOr<std::unique_ptr<Recording>>(const ReadOptions&)> open;
  // Of a game: where its recording is, once it has been opened.
  std::shared_ptr<const std::filesystem::path> recorded;
  // Of a game: the arguments of `watch` that play it again.
  std::vector<std::string> replay;
  // If set, it is given each of this input's results, from any thread.
  ResultCallback on_result;
  // Of a game: the screenshots that it asked for, once it has ended, and whether it has a replay.
  std::shared_ptr<const ShotFolder> shots;
  bool repeatable = false;
  // Of a game, once it has ended.
  std::shared_ptr<const Rest> rest;
  // If the last input has this, it is given that one's results, and may give one more to scan.
  std::function<std::optional<ScanInput>(const InputSummary&)> next;

  // What a [skip] is matched against.
  std::string PathOrName() const { return path.empty() ? name : path.string(); }
};

// The path below the folder among `arguments` that holds the recording, or else its own name.
std::string TestName(const std::filesystem::path& recording,
                     std::span<const std::filesystem::path> arguments);

// Gives each test its name as it is stored. Files that would share one get as many of their folders
// before it as tell them apart.
void NameApart(std::span<ScanInput> inputs);

// An input for each recording, and for each video track of one that has several. A test's name
// leaves out the folder among `arguments` that it was found in, which often holds the date.
std::vector<ScanInput> ToInputs(std::span<const FoundRecording> recordings,
                                std::span<const std::filesystem::path> arguments);

// The recordings under each folder, and the other arguments as they are.
inline std::vector<ScanInput> FindInputs(std::span<const std::filesystem::path> arguments) {
  return ToInputs(FindRecordings(arguments), arguments);
}

}  // namespace glitchwatch

#endif  // GLITCHWATCH_SCAN_SCAN_INPUT_H_
