#ifndef GLITCHWATCH_CAPTURE_INPUT_PILOT_H_
#define GLITCHWATCH_CAPTURE_INPUT_PILOT_H_

#include <optional>
#include <string>

#include "capture/input/hands.h"
#include "frame/pixels.h"
#include "frame/rest.h"

namespace glitchwatch {

// Plays one run of a game from its pictures, as a script or the explorer does.
class Pilot {
 public:
  struct Sight {
    int64_t frame = 0;
    ImageView screen;       // RGBA or BGRA, at the window's size.
    bool shooting = false;  // A shot is still waiting for the picture to stand still.
  };

  // What it wants of the run, besides input.
  struct Cue {
    std::optional<std::string> shot;  // To be taken from the next frame on.
    bool awaited = false;             // It had been waiting for this frame's picture.
  };

  virtual ~Pilot() = default;

  // Call with every frame until it has finished. What it does with `hands` is for the next.
  virtual Cue Follow(const Sight& sight, Hands& hands) = 0;

  virtual bool finished() const = 0;
  // Why it could not finish, if the run were to end now.
  virtual std::optional<std::string> unfinished_business() const { return std::nullopt; }
  // Whether it has tried all that it can for a long while, and nothing has come of it.
  virtual bool stuck() const { return false; }
  // By how it has played so far.
  virtual Rest rest() const = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_INPUT_PILOT_H_
