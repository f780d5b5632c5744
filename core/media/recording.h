#ifndef GLITCHWATCH_MEDIA_RECORDING_H_
#define GLITCHWATCH_MEDIA_RECORDING_H_

#include <algorithm>
#include <cmath>
#include <cstdint>
#include <filesystem>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <utility>
#include <vector>

#include "absl/status/statusor.h"
#include "base/progress.h"
#include "frame/frame_stream.h"
#include "frame/image.h"

namespace glitchwatch {

// The rate given to pictures that carry no times.
inline constexpr double kDefaultImageRate = 30;

struct ReadOptions {
  double image_rate = kDefaultImageRate;
  // A large video is reduced by a whole factor as it is decoded, but not to a longest side below
  // this.
  int enough_side = 480;
  int threads = 1;  // For decoding large video.
  bool sound = false;
  bool remove_bars = true;
  // For live streams.
  double reconnect_seconds = 20;
  const std::atomic<bool>* stop = nullptr;
  int video_track = 0;   // From 1. With 0, the one that a player would choose.
  int sound_track = 0;   // From 1. With 0, all of them.
  Size model_size;       // Empty if there is no model.
  bool details = false;  // See DecodedFrame::detail.

  // These options, with enough pixels for a model of that size.
  ReadOptions For(Size model) const {
    ReadOptions options = *this;
    options.enough_side = std::max({enough_side, 2 * model.width, 2 * model.height});
    options.model_size = model;
    return options;
  }
};

// Picks the frames that are worth keeping at full size: two in each second.
class DetailClock {
 public:
  static constexpr double kSeconds = 0.5;
  // A picture twice as large as this is still reduced.
  static constexpr int kEnoughSide = 1920;

  // Call with each frame's time.
  bool IsDue(double time) {
    const double period = std::floor(time / kSeconds);
    return std::exchange(period_, period) != period;
  }

 private:
  double period_ = -HUGE_VAL;
};

struct DecodedFrame {
  int64_t index = 0;  // From 0.
  double time = 0;    // Seconds since the first frame.
  Image image;        // RGB.
  // RGB, and not black where a bug shows. Only labelled episodes have one.
  std::optional<Image> mask;
  std::optional<Size> source_size;  // Where the image may have been reduced.
  std::optional<Sound> sound;
  std::optional<double> wall_time;
  Showing showing = Showing::kPlay;
  std::shared_ptr<const Context> context;
  bool after_cut = false;                          // Frames are missing before it.
  std::vector<std::optional<Sound>> other_sounds;  // Of the second sound track, and on.
  // The picture in gray and with all its pixels, if `image` has fewer. Only the frames that a
  // DetailClock picks have one, and only if ReadOptions asks.
  std::shared_ptr<const Image> detail;

  Frame View() const {
    return {.index = index,
            .time = time,
            .image = image.View(),
            .wall_time = wall_time,
            .showing = showing,
            .sound = sound,
            .context = context};
  }
};

// Something that went wrong with the source itself, such as a game that crashed.
struct Incident {
  std::string inspector;
  std::string look;
};

// A video file, a live stream, a series of images or a World of Bugs episode, read once from start
// to end. Errors name the file.
class Recording {
 public:
  static absl::StatusOr<std::unique_ptr<Recording>> Open(const std::filesystem::path& path,
                                                         const ReadOptions& options = {});
  virtual ~Recording() = default;

  // Nothing at the end. A damaged recording yields the frames it has, then kDataLoss.
  virtual absl::StatusOr<std::optional<DecodedFrame>> Next() = 0;
  // The mean, in frames a second.
  virtual double frame_rate() const = 0;
  // From the header, where there is one. Good for progress only.
  virtual std::optional<int64_t> expected_frames() const = 0;
  // What was done to its pictures that a user should know, once the first has been read.
  virtual std::vector<std::string> notes() const { return {}; }
  // Ends it, wherever it has got to, and says if that cut it short. A game saves its recording.
  virtual absl::Status Close() { return absl::OkStatus(); }

  // These are known once it is closed. The first is what should have been judged and was lost, such
  // as dropped frames: with any, the recording cannot pass.
  virtual std::vector<std::string> unseen() const { return {}; }
  virtual std::vector<Incident> incidents() const { return {}; }
  // How many frames a game drew between those that were taken.
  virtual int64_t passed_over() const { return 0; }
};

// Gives each frame to `use`, until the end, an error from either, or a request to stop.
absl::Status ForEachFrame(Recording& recording, const Progress& progress,
                          const std::function<absl::Status(const DecodedFrame&)>& use);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MEDIA_RECORDING_H_
