#include "capture/replay/replay_player.h"

#include <algorithm>

#include "absl/strings/str_cat.h"

namespace glitchwatch {
namespace {

// After this a replay goes on, and has drifted unless the picture is only broken.
constexpr int64_t kLongestAwaitSeconds = 30;
// Of an awaited thumbnail: what moves on a screen, or is wrong with it, may cover this much.
constexpr double kShareThatMayDiffer = 0.25;

}  // namespace

GwReply ReplayPlayer::Follow(const Image& picture) {
  GwReply reply = {.needs_pad = needs_pad_ ? 1 : 0};
  if (const auto thumbnail = replay_.thumbnails.find(frames_);
      thumbnail != replay_.thumbnails.end()) {
    const Thumbnail shown = MakeThumbnail(picture.View());
    if (replay_.awaited.contains(frames_) &&
        ShareThatDiffers(thumbnail->second, shown) > kShareThatMayDiffer &&
        ++frames_waited_ < kLongestAwaitSeconds * replay_.rate)
      return reply;
    frames_waited_ = 0;
    drift_.Compare(frames_, thumbnail->second, shown);
  }
  if (const auto next = replay_.inputs.find(++frames_); next != replay_.inputs.end()) {
    std::ranges::copy(next->second, reply.inputs.items);
    reply.inputs.count = static_cast<int32_t>(next->second.size());
  }
  return reply;
}

const std::string* ReplayPlayer::ShotDue() const {
  const auto shot = replay_.shots.find(frames_);
  return shot == replay_.shots.end() || frames_waited_ > 0 ? nullptr : &shot->second;
}

std::optional<std::string> ReplayPlayer::Drift(bool game_gone) const {
  if (drift_.since().has_value())
    return absl::StrCat("the replay had drifted by frame ", *drift_.since());
  // What a person gave an X window may have been recorded a frame early, the key that quit too.
  if (game_gone && frames_ + 1 < replay_.frames)
    return absl::StrCat("the game ended before the replay's frame ", replay_.frames);
  return std::nullopt;
}

}  // namespace glitchwatch
