#ifndef GLITCHWATCH_FRAME_FRAME_STREAM_H_
#define GLITCHWATCH_FRAME_FRAME_STREAM_H_

#include <cstdint>
#include <functional>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "frame/image.h"
#include "frame/masks.h"
#include "frame/normal_lines.h"
#include "frame/result.h"

namespace glitchwatch {

// What a frame shows, as far as its sender knows.
enum class Showing : uint8_t {
  kPlay,
  kLoading,  // Not judged, unless it lasts too long.
  kSkipped,  // Not judged.
};

// The sound that played since the frame before. Full scale is 1.
struct Sound {
  float level = 0;    // Root mean square.
  float clipped = 0;  // The share of samples at full scale.
};

struct Frame {
  int64_t index = 0;  // Must rise. After a gap, a new window starts.
  double time = 0;    // Seconds of game time.
  ImageView image;
  std::optional<double> wall_time;  // Seconds, from any start.
  Showing showing = Showing::kPlay;
  std::optional<Sound> sound;
  std::optional<ImageView> unshadowed;  // The same frame, drawn without shadows.
  std::shared_ptr<const Context> context;
  std::vector<std::string> log;  // What the game logged since the frame before. For a server.
  // With these, the frame is a SplitPicture, and `image` its gray part.
  std::optional<ImageView> colours;
  // If set, it keeps the pixels of both valid, so that a stream need not copy them.
  std::shared_ptr<const void> owner;
};

inline constexpr size_t kMostPlaces = 64;

// What a stream's user may need to know about its model.
struct ModelInfo {
  std::string name;
  std::string hash;  // SHA-256 of the model file. Empty when there is no model.
  std::string preset;
  Size input_size;
  int channels = 1;
  int shrink_version = 0;
  int colour_block = 0;  // kColourBlock if a SplitPicture scores as the whole picture does.
  double frame_rate = 0;
  int window = 0;
  int step = 0;
  int history = 0;           // How many earlier frames, at `frame_rate`, can affect a score.
  NormalLines normal_lines;  // Of its clean play. A server gives them only to a stream that asks,
  Masks server_masks;        // and with them the masks of its configuration.
  // A small JPEG file of each place that it knows, or an empty one if its pictures are not at hand.
  std::vector<std::string> places;
};

inline constexpr double kDefaultFalseAlarmsPerHour = 2;

struct Thresholds {
  double false_alarms_per_hour = kDefaultFalseAlarmsPerHour;
  double open = 0;     // An event opens at a regularity below this,
  double release = 0;  // and goes on while regularity is below this.
  // The calibration footage was too short to show so low a rate; a fitted tail stands in.
  bool extrapolated = false;
};

// Gets a stream's results in order, one call at a time, on a thread that is not the pusher's.
using ResultCallback = std::function<void(Result)>;

// Frames in, results out, whether the model is in this process or on a server. One thread at a
// time may call it. No result is delivered after it is destroyed.
class FrameStream {
 public:
  virtual ~FrameStream() = default;

  virtual const ModelInfo& model() const = 0;
  virtual const Thresholds& thresholds() const = 0;

  // Copies what it needs of the pixels. Waits while too many frames are unscored.
  virtual absl::Status Push(const Frame& frame) = 0;
  // The next frame does not follow from the last: closes any open event and starts a new window.
  virtual absl::Status Cut() = 0;
  // Closes any open event and waits for every result. The last call on a stream.
  virtual absl::Status Finish() = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_FRAME_FRAME_STREAM_H_
