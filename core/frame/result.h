#ifndef GLITCHWATCH_FRAME_RESULT_H_
#define GLITCHWATCH_FRAME_RESULT_H_

#include <cstdint>
#include <limits>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <variant>
#include <vector>

#include "frame/image.h"

namespace glitchwatch {

// Free text about a stream or a frame, such as build, level and position.
using Context = std::map<std::string, std::string>;

// The regularity of every frame and event when there is no model.
inline constexpr double kNoRegularity = std::numeric_limits<double>::quiet_NaN();

// Clean play is above this in about 19 frames of 20.
inline constexpr double kUnusualRegularity = 0.83;

// How suspect each cell of the picture is, from 0 to 255. Row by row from the top left.
struct HeatMap {
  Size size;
  std::vector<uint8_t> cells;
};

// What the network measured, before calibration. Higher is stranger.
struct Signals {
  float fault = 0;          // Log-odds that the most suspect cells are faulty.
  float lasting_fault = 0;  // The same, over the last few frames.
  float unfamiliarity = 0;  // How badly the worst-rebuilt part of the picture was rebuilt.
  // These come from the gray frames themselves.
  float row_jump = 0;  // How unevenly the rows changed pace.
  float judder = 0;    // The same, if it did so in most of the last few frames.
};

struct Evidence;

struct Score {
  int64_t frame = 0;
  double time = 0;  // Seconds.
  // In (0, 1), 1 for normal. It means the same in every stream of one model.
  double regularity = 1;
  // The Euclidean distance between what was shown and what the decoder rebuilt.
  double reconstruction_error = 0;
  // Fewer frames than the model's history came before this one, so its window was padded.
  bool warming_up = false;
  // It is not play but a loading screen, a menu or a skipped range. Its regularity is 1.
  bool ignored = false;
  // Since the frame before, by the wall clock if there is one. 0 after a cut.
  double frame_seconds = 0;
  Signals signals;        // Not sent over the network.
  std::string_view look;  // As an event's, in static text. Not sent over the network.
  HeatMap heat_map;
  std::vector<float> embedding;  // What the network saw where the heat map is hot.
  // The frame was gray or too small, so it could not be compared with the clean views.
  bool gray_only = false;
  // What the comparator found, if it could judge. Not sent over the network.
  std::shared_ptr<const Evidence> evidence;
  std::optional<int> place;  // Which of the model's places it shows, if any.
};

// A box in shares of the picture's width and height, from the top left.
struct Region {
  double left = 0;
  double top = 0;
  double right = 1;
  double bottom = 1;

  bool operator==(const Region&) const = default;
  bool Meets(const Region& other) const {
    return left < other.right && other.left < right && top < other.bottom && other.top < bottom;
  }
};

inline constexpr std::string_view kLogInspector = "log";
inline constexpr std::string_view kTextInspector = "text";

// Whether its events quote the game, so that their words tell one from another.
constexpr bool QuotesTheGame(std::string_view inspector) {
  return inspector == kLogInspector || inspector == kTextInspector;
}

// One stretch of frames that went wrong. In a stream, `inspector` and `first_frame` identify it.
struct Event {
  std::string inspector;
  int64_t first_frame = 0;
  int64_t last_frame = 0;  // Inclusive.
  double start_time = 0;
  double end_time = 0;  // The time of the last frame.
  double min_regularity = 1;
  double severity = 0;  // From 0 to 1. It orders the events of different inspectors.
  Context context;      // The stream's tags, and the context of the first frame.
  // From a catalog, when it has an example near enough. The confidence is from 0 to 1.
  std::optional<std::string> category;
  std::optional<double> confidence;
  std::string look;              // A plain description, such as "flicker", which needs no catalog.
  std::vector<float> curve;      // Its regularity from first frame to last, resampled.
  std::vector<float> embedding;  // The mean of its frames', the worse ones counting more.

  // The frame that shows it best, and what was seen in it.
  int64_t worst_frame = 0;
  Region region;
  HeatMap heat_map;
  // The number of the model's clean view that is nearest to that frame, and once the event has
  // closed, that view as a JPEG file.
  std::optional<int> nearest_view;
  std::string expected_jpeg;
  // What changed, in a form that no model shapes: the text of a Description. May be empty.
  std::string description;
  // What may explain it, the likeliest first. For an event of `log`, other errors of its file.
  std::vector<std::string> causes;
};

// Comes just before the score of the frame that made its inspector sure, and describes the event so
// far. Events of different inspectors may overlap.
struct EventOpened {
  Event event;
};
struct EventClosed {
  Event event;
};

// What a stream of frames yields, in order.
using Result = std::variant<Score, EventOpened, EventClosed>;

// Null for a score.
template <typename AnyResult>
auto* EventOf(AnyResult& result) {
  auto* opened = std::get_if<EventOpened>(&result);
  auto* closed = std::get_if<EventClosed>(&result);
  return opened != nullptr ? &opened->event : (closed != nullptr ? &closed->event : nullptr);
}

}  // namespace glitchwatch

#endif  // GLITCHWATCH_FRAME_RESULT_H_
