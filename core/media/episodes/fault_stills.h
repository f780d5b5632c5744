#ifndef GLITCHWATCH_MEDIA_EPISODES_FAULT_STILLS_H_
#define GLITCHWATCH_MEDIA_EPISODES_FAULT_STILLS_H_

#include <array>
#include <filesystem>
#include <memory>
#include <string>
#include <vector>

#include "base/progress.h"
#include "media/codec/video_writer.h"

namespace glitchwatch {

inline constexpr int kFaultStillsFormat = 1;
// In the folder that `mutate` writes.
inline constexpr const char* kFaultStillsFolder = "stills";

// One moment of a game, drawn with a fault and without. docs/formats.md describes their folder.
struct FaultStill {
  std::string kind;
  Image faulty;   // RGB
  Image clean;    // RGB
  Image changed;  // Gray: how much of each pixel the fault changed. It may be of another size.
};

class FaultStillWriter {
 public:
  // The folder must be there.
  FaultStillWriter(std::filesystem::path folder, const VideoWriter::Options& options);

  absl::Status Add(const FaultStill& still);
  absl::Status Finish();

  int64_t count() const { return count_; }

 private:
  const std::filesystem::path folder_;
  std::array<std::unique_ptr<VideoWriter>, 3> videos_;
  std::string list_;
  int64_t count_ = 0;
};

// The kind of each still in the folder.
absl::StatusOr<std::vector<std::string>> ReadFaultKinds(const std::filesystem::path& folder);

// At most `most`, spread evenly, with every picture of that size.
absl::StatusOr<std::vector<FaultStill>> ReadFaultStills(const std::filesystem::path& folder,
                                                        Size size, size_t most,
                                                        const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MEDIA_EPISODES_FAULT_STILLS_H_
