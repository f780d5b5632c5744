#ifndef GLITCHWATCH_CAPTURE_SCRIPT_SCRIPT_PILOT_H_
#define GLITCHWATCH_CAPTURE_SCRIPT_SCRIPT_PILOT_H_

#include <memory>

#include "capture/input/pilot.h"
#include "capture/script/script.h"

namespace glitchwatch {

// Plays a script, by the game's frames, and then hands over to another pilot if it has one. A wait
// that runs out finishes it, with that line as its unfinished business.
class ScriptPilot final : public Pilot {
 public:
  // `next` may be null.
  ScriptPilot(std::shared_ptr<const Script> script, int rate, std::shared_ptr<Pilot> next);

  Cue Follow(const Sight& sight, Hands& hands) override;
  bool finished() const override;
  std::optional<std::string> unfinished_business() const override;
  Rest rest() const override;

 private:
  // Each plays one frame of its line, and returns whether that was the last.
  bool Play(const Script::Line& line, const Sight& sight, Hands& hands, Cue& cue);
  bool Look(const Script::Line& line, const Sight& sight, Cue& cue);
  bool Strike(std::span<const Key* const> keys, int64_t frames_down, Hands& hands) const;
  bool Type(std::string_view text, Hands& hands);
  bool Click(const Script::Line& line, const Sight& sight, Hands& hands, Cue& cue);
  bool Turn(WindowPoint by, Hands& hands) const;
  // For a line that has several parts, such as letters.
  bool GoOnToPart(size_t part, size_t parts);

  int64_t Frames(double seconds) const;
  bool script_over() const { return line_ == script_->lines.size(); }

  const std::shared_ptr<const Script> script_;
  const int rate_;
  const std::shared_ptr<Pilot> next_;
  size_t line_ = 0;
  size_t part_ = 0;
  int64_t frame_ = 0;  // Of that part.
  WindowPoint found_;
  Size window_;
  bool gave_up_ = false;
  int64_t frames_played_ = 0;
  int64_t frames_since_picture_ = 0;  // In lines that do not wait for one.
  int64_t longest_rest_ = 0;          // In frames.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_SCRIPT_SCRIPT_PILOT_H_
