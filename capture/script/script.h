#ifndef GLITCHWATCH_CAPTURE_SCRIPT_SCRIPT_H_
#define GLITCHWATCH_CAPTURE_SCRIPT_SCRIPT_H_

#include <filesystem>
#include <optional>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "capture/input/hands.h"
#include "frame/pixels.h"

namespace glitchwatch {

inline constexpr int kScriptFormat = 1;

// A few plain lines that play a game. docs/exploring.md describes the file.
struct Script {
  enum class Verb : uint8_t {
    kPause,
    kAwait,
    kPress,
    kHold,
    kType,
    kClick,
    kTurn,
    kShot,
    kExplore
  };

  struct Line {
    Verb verb = Verb::kPause;
    int number = 0;
    // How long it lasts or, with a picture, the longest that it waits. For `explore`, 0 if not
    // given.
    double seconds = 0;
    std::vector<const Key*> keys;  // They are down together.
    int times = 1;
    std::string text;  // What is typed, a shot's name, or the picture's file as it is written.
    std::optional<Image> picture;  // RGB.
    WindowPoint point;             // Of a click with no picture, or how far the mouse turns.
    MouseButton button = MouseButton::kLeft;
  };

  std::string name;  // Of its file.
  std::vector<Line> lines;

  // Pictures are looked for from `folder`.
  static absl::StatusOr<Script> Parse(std::string_view text, const std::filesystem::path& folder);
  static absl::StatusOr<Script> Load(const std::filesystem::path& path);

  // Null unless its last line is `explore`.
  const Line* exploring() const {
    return !lines.empty() && lines.back().verb == Verb::kExplore ? &lines.back() : nullptr;
  }
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_SCRIPT_SCRIPT_H_
