#include "capture/script/script_pilot.h"

#include <algorithm>
#include <cmath>
#include <ranges>

#include "absl/strings/str_format.h"
#include "capture/script/find_picture.h"
#include "media/sources/from_screen.h"

namespace glitchwatch {
namespace {

// A game that reads its keys less often than it draws still sees a press, and then a release.
constexpr double kSecondsOfAPress = 0.1;
constexpr double kSecondsBetweenLooks = 0.2;
constexpr double kSecondsOfATurn = 0.5;
// How long a screen may stand still before a script's next line has had its effect.
constexpr int kSecondsToTakeEffect = 3;

}  // namespace

ScriptPilot::ScriptPilot(std::shared_ptr<const Script> script, int rate,
                         std::shared_ptr<Pilot> next)
    : script_(std::move(script)), rate_(rate), next_(std::move(next)) {}

int64_t ScriptPilot::Frames(double seconds) const {
  return std::max<int64_t>(1, std::llround(seconds * rate_));
}

Pilot::Cue ScriptPilot::Follow(const Sight& sight, Hands& hands) {
  if (script_over()) return next_->Follow(sight, hands);
  Cue cue;
  window_ = sight.screen.size;
  const Script::Line& line = script_->lines[line_];
  ++frames_played_;
  frames_since_picture_ = line.picture.has_value() ? 0 : frames_since_picture_ + 1;
  longest_rest_ = std::max(longest_rest_, frames_since_picture_);
  if (Play(line, sight, hands, cue)) {
    ++line_;
    part_ = 0;
    frame_ = -1;
  }
  ++frame_;
  return cue;
}

bool ScriptPilot::Play(const Script::Line& line, const Sight& sight, Hands& hands, Cue& cue) {
  switch (line.verb) {
    case Script::Verb::kPause:
      return frame_ + 1 >= Frames(line.seconds);
    case Script::Verb::kAwait:
      return Look(line, sight, cue);
    case Script::Verb::kPress:
      return Strike(line.keys, Frames(kSecondsOfAPress), hands) &&
             GoOnToPart(part_ + 1, line.times);
    case Script::Verb::kHold:
      return Strike(line.keys, Frames(line.seconds), hands);
    case Script::Verb::kType:
      return Type(line.text, hands);
    case Script::Verb::kClick:
      return Click(line, sight, hands, cue);
    case Script::Verb::kTurn:
      return Turn(line.point, hands);
    case Script::Verb::kShot:
      if (frame_ == 0) cue.shot = line.text;
      return frame_ > 0 && !sight.shooting;
    case Script::Verb::kExplore:
      return true;
  }
  return true;
}

bool ScriptPilot::GoOnToPart(size_t part, size_t parts) {
  part_ = part;
  frame_ = -1;
  return part >= parts;
}

bool ScriptPilot::Look(const Script::Line& line, const Sight& sight, Cue& cue) {
  const bool last = frame_ >= Frames(line.seconds);
  if (!last && frame_ % Frames(kSecondsBetweenLooks) != 0) return false;
  const std::optional<WindowPoint> found =
      FindPicture(*line.picture, FromScreen(sight.screen, kLargestFrameSide));
  found_ = found.value_or(found_);
  gave_up_ = last && !found.has_value();
  return cue.awaited = found.has_value();
}

bool ScriptPilot::Strike(std::span<const Key* const> keys, int64_t frames_down,
                         Hands& hands) const {
  if (frame_ < frames_down) {
    for (const Key* key : keys) hands.SetKey(*key, true);
  } else {
    for (const Key* key : keys | std::views::reverse) hands.SetKey(*key, false);
  }
  return frame_ + 1 >= frames_down + Frames(kSecondsOfAPress);
}

// A part is a byte, and a character that no key types goes as text alone.
bool ScriptPilot::Type(std::string_view text, Hands& hands) {
  const Key* key = KeyThatTypes(text[part_]);
  size_t end = part_ + 1;
  while (end < text.size() && (text[end] & 0xC0) == 0x80) ++end;
  std::vector<const Key*> keys;
  if (key != nullptr && key->letter != text[part_]) keys.push_back(KeyNamed("shift"));
  if (key != nullptr) keys.push_back(key);
  if (key == nullptr && frame_ == 0) hands.Type(text.substr(part_, end - part_));
  return Strike(keys, 1, hands) && GoOnToPart(end, text.size());
}

// It finds the picture, points at it, presses and releases, each in a part of its own.
bool ScriptPilot::Click(const Script::Line& line, const Sight& sight, Hands& hands, Cue& cue) {
  constexpr size_t kParts = 4;
  if (part_ == 0) {
    if (!line.picture.has_value()) found_ = line.point;
    return (!line.picture.has_value() || Look(line, sight, cue)) && GoOnToPart(1, kParts);
  }
  hands.MoveTo(found_);
  hands.SetButton(line.button, part_ == 2);
  return frame_ + 1 >= Frames(kSecondsOfAPress) && GoOnToPart(part_ + 1, kParts);
}

bool ScriptPilot::Turn(WindowPoint by, Hands& hands) const {
  const int64_t frames = Frames(kSecondsOfATurn);
  const auto share = [&](int whole) {
    return static_cast<int>(whole * (frame_ + 1) / frames - whole * frame_ / frames);
  };
  hands.Turn(share(by.x), share(by.y));
  return frame_ + 1 >= frames;
}

bool ScriptPilot::finished() const {
  return gave_up_ || (script_over() && (next_ == nullptr || next_->finished()));
}

std::optional<std::string> ScriptPilot::unfinished_business() const {
  if (script_over()) return std::nullopt;
  const Script::Line& line = script_->lines[line_];
  const std::string where = absl::StrFormat("%s, line %d: ", script_->name, line.number);
  if (gave_up_) {
    const Size size = line.picture->size;
    const bool fits = size.width <= window_.width && size.height <= window_.height;
    return absl::StrFormat("%s%s did not show in %g seconds%s", where, line.text, line.seconds,
                           fits ? ""
                                : absl::StrFormat("; it is larger than the window of %dx%d",
                                                  window_.width, window_.height));
  }
  // A script may well end by quitting the game.
  const bool is_last_input = line_ + 1 == script_->lines.size() &&
                             line.verb != Script::Verb::kShot &&
                             !(line.picture.has_value() && part_ == 0);
  if (is_last_input && next_ == nullptr) return std::nullopt;
  return where + "the game ended before this line was done";
}

// Nothing need move from one awaited picture to the next, and only a little while one is awaited.
Rest ScriptPilot::rest() const {
  const Rest after = next_ != nullptr ? next_->rest() : Rest();
  if (next_ != nullptr && next_->stuck()) return after;
  const int more = std::max(kSecondsToTakeEffect, after.still);
  return {static_cast<int>(longest_rest_ / rate_) + more,
          static_cast<int>(frames_played_ / rate_) + std::max(more, after.nearly_still)};
}

}  // namespace glitchwatch
