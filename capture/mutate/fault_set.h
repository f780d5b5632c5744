#ifndef GLITCHWATCH_CAPTURE_MUTATE_FAULT_SET_H_
#define GLITCHWATCH_CAPTURE_MUTATE_FAULT_SET_H_

#include <filesystem>
#include <map>
#include <memory>
#include <string>

#include "capture/mutate/labeller.h"
#include "media/episodes/fault_stills.h"

namespace glitchwatch {

// A video that has no place in the data set until it is known to be worth one.
class PendingVideo {
 public:
  PendingVideo(const std::filesystem::path& folder, int rate);
  PendingVideo(const PendingVideo&) = delete;
  PendingVideo& operator=(const PendingVideo&) = delete;
  ~PendingVideo();

  absl::Status Add(const Image& picture);
  // It may be put in several places, and takes no more pictures after the first.
  absl::Status PutAt(const std::filesystem::path& path);

  int64_t frames() const { return frames_; }

 private:
  const std::filesystem::path hidden_;
  const int rate_;
  std::unique_ptr<VideoWriter> writer_;
  int64_t frames_ = 0;
};

// A stretch of play with one fault, and its labels.
class PendingClip {
 public:
  PendingClip(const std::filesystem::path& folder, int rate) : video_(folder, rate) {}

  absl::Status AddClean(const Image& picture);
  absl::Status AddBroken(const Image& picture, const Damage& damage);

  // Its fault showed for long enough to be looked for.
  bool Shows(int rate) const;
  absl::Status PutAt(const std::filesystem::path& path);

 private:
  PendingVideo video_;
  std::string labels_ = "frame,bug,changed_share,left,top,right,bottom\n";
  int64_t broken_ = 0;
  int64_t showing_ = 0;
};

// The folder that `mutate` writes. docs/formats.md describes it.
class FaultSet {
 public:
  // An earlier run's is replaced only by Finish. A folder that holds anything else is refused.
  static absl::StatusOr<std::unique_ptr<FaultSet>> Create(const std::filesystem::path& folder);

  FaultSet(const FaultSet&) = delete;
  FaultSet& operator=(const FaultSet&) = delete;
  ~FaultSet();

  // Where pending videos may wait.
  const std::filesystem::path& workplace() const { return workplace_; }

  absl::Status AddStill(const FaultStill& still) { return stills_.Add(still); }
  absl::Status AddClip(const std::string& kind, PendingClip& clip, PendingVideo& twin);
  // Of each replay, the longest is kept.
  absl::Status AddCleanPlay(size_t replay, PendingVideo& play);
  absl::Status Finish();

  int64_t stills() const { return stills_.count(); }
  // By the folder's name.
  const std::map<std::string, int>& clips() const { return clips_; }

 private:
  FaultSet(std::filesystem::path folder, std::filesystem::path workplace);

  const std::filesystem::path folder_;
  const std::filesystem::path workplace_;
  FaultStillWriter stills_;
  std::map<std::string, int> clips_;
  std::map<size_t, int64_t> clean_frames_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_MUTATE_FAULT_SET_H_
