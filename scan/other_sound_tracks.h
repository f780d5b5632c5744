#ifndef GLITCHWATCH_SCAN_OTHER_SOUND_TRACKS_H_
#define GLITCHWATCH_SCAN_OTHER_SOUND_TRACKS_H_

#include <deque>
#include <map>
#include <vector>

#include "detect/inspectors/inspector_set.h"
#include "media/recording.h"

namespace glitchwatch {

// A stream carries one sound track. This puts each of a recording's others to the same rules.
class OtherSoundTracks {
 public:
  explicit OtherSoundTracks(Config config);

  void Add(const DecodedFrame& decoded, const Frame& frame);

  // Their events, but for those that `found` or an earlier track has: one track often mixes the
  // rest. A track that falls silent while the first plays on is a microphone that was muted, and
  // gets one of `notes` instead.
  std::vector<Event> Finish(std::vector<Event> found, std::vector<std::string>& notes);

 private:
  ResultCallback Collector(size_t track);
  bool FirstPlaysThrough(const Event& event) const;

  Config config_;
  const Allowances no_allowances_;
  std::deque<InspectorSet> tracks_;
  std::vector<Event> events_;
  double last_time_ = 0;
  // The stretches of frames in which the first track was heard, each as its last by its first.
  std::map<int64_t, int64_t> first_heard_;
  bool hearing_ = false;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_SCAN_OTHER_SOUND_TRACKS_H_
