#ifndef GLITCHWATCH_CAPTURE_RECORDER_H_
#define GLITCHWATCH_CAPTURE_RECORDER_H_

#include <filesystem>
#include <functional>
#include <memory>
#include <string>

#include "base/files/atomic_file.h"
#include "detect/log/game_log.h"
#include "media/codec/video_writer.h"

namespace glitchwatch {

inline constexpr int kLongestRecordedSide = 1280;
inline constexpr VideoWriter::Options kAsRecorded = {.quality = 20, .quickest = true};

// The path of a run's files, without an extension, when this many earlier choices are taken.
using StemChooser = std::function<std::filesystem::path(size_t taken)>;

// Keeps a run of a game as STEM.mp4, STEM.frames.csv with the time of every frame that it drew, and
// STEM.log with what it printed. STEM.log.json has its errors and assets.
class Recorder {
 public:
  // A run that can be had again replaces the first stem's files when it ends. Any other takes a
  // stem that nothing has, and its files grow in place, so that no way of ending loses them.
  static absl::StatusOr<std::unique_ptr<Recorder>> Create(const StemChooser& choose,
                                                          bool repeatable);

  void AddOutput(std::string_view text);
  void AddSwap(double seconds);
  absl::Status AddFrame(const Image& picture, double time);
  absl::Status Finish(const GameLog& log);

  const std::string& stem() const { return stem_; }

 private:
  Recorder(std::string stem, AtomicFile log, AtomicFile times, bool repeatable);

  const std::string stem_;
  AtomicFile log_;
  AtomicFile times_;
  const std::unique_ptr<VideoWriter> video_;
  int64_t swaps_ = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_RECORDER_H_
