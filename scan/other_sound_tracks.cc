#include "scan/other_sound_tracks.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/text/text.h"
#include "frame/shrink.h"

namespace glitchwatch {

OtherSoundTracks::OtherSoundTracks(Config config) : config_(std::move(config)) {
  config_.model = {};
  std::erase_if(config_.rules,
                [](const Config::Named& named) { return !named.name.starts_with("sound_"); });
}

ResultCallback OtherSoundTracks::Collector(size_t track) {
  return [this, track](const Result& result) {
    const auto* closed = std::get_if<EventClosed>(&result);
    if (closed == nullptr || !config_.IsOn(closed->event.inspector)) return;
    absl::StrAppend(&events_.emplace_back(closed->event).look, " in track ", track + 2);
  };
}

void OtherSoundTracks::Add(const DecodedFrame& decoded, const Frame& frame) {
  if (decoded.other_sounds.empty()) return;
  constexpr float kSilence = 3e-4F;  // -70 dB.
  const bool heard = decoded.sound.has_value() && decoded.sound->level > kSilence;
  if (heard) (hearing_ ? first_heard_.rbegin()->second : first_heard_[frame.index]) = frame.index;
  hearing_ = heard;
  // The picture says only whether this is play.
  const auto picture = std::make_shared<const Image>(
      config_.screens.empty() ? Image::Black({1, 1}, 1) : Shrink(frame.image, {128, 96}, 1));
  const Score score = {.frame = frame.index,
                       .time = frame.time,
                       .regularity = kNoRegularity,
                       .frame_seconds = frame.time - std::exchange(last_time_, frame.time)};
  for (size_t i = 0; i < decoded.other_sounds.size(); ++i) {
    if (i == tracks_.size()) tracks_.emplace_back(config_, no_allowances_, Thresholds());
    tracks_[i].Add(score,
                   {.picture = picture,
                    .showing = frame.showing,
                    .sound = decoded.other_sounds[i],
                    .context = frame.context},
                   Collector(i));
  }
}

bool OtherSoundTracks::FirstPlaysThrough(const Event& event) const {
  const auto after = first_heard_.upper_bound(event.first_frame);
  return after != first_heard_.begin() && std::prev(after)->second > event.first_frame;
}

std::vector<Event> OtherSoundTracks::Finish(std::vector<Event> found,
                                            std::vector<std::string>& notes) {
  for (size_t i = 0; i < tracks_.size(); ++i) tracks_[i].Cut(Collector(i));
  const ptrdiff_t earlier = std::ssize(found);
  std::map<std::string, double> muted;  // The first time of each track, by its events' words.
  for (const Event& event : events_) {
    const auto same = [&event](const Event& other) {
      return other.inspector == event.inspector && other.first_frame <= event.last_frame &&
             event.first_frame <= other.last_frame;
    };
    if (std::ranges::any_of(found, same)) continue;
    if (event.inspector == "sound_dropout" && FirstPlaysThrough(event)) {
      muted.try_emplace(event.look, event.start_time);
    } else {
      found.push_back(event);
    }
  }
  for (const auto& [look, time] : muted) {
    notes.push_back(absl::StrCat("has a track that was muted while the first played on (", look,
                                 ", at ", ClockTime(time),
                                 "); if that one is the game's, name it with --sound-track"));
  }
  return {found.begin() + earlier, found.end()};
}

}  // namespace glitchwatch
