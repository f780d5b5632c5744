#ifndef GLITCHWATCH_DETECT_BASELINE_EVENTS_THING_H_
#define GLITCHWATCH_DETECT_BASELINE_EVENTS_THING_H_

#include <array>
#include <optional>
#include <vector>

#include "detect/baseline/events/review_pictures.h"
#include "detect/baseline/events/shift.h"
#include "detect/baseline/events/words.h"

namespace glitchwatch {

// One stretch of frames in which a thing is in view and wrong.
struct Glimpse {
  FrameTime first;
  FrameTime last;
  std::shared_ptr<const Context> context;
  int frames = 0;   // In which it is wrong, and of those,
  int stalled = 0;  // how many are a picture that the approved run has moved on from,
  int waiting = 0;  // or that or look like a loading screen that has got less far.

  // Of the frame that shows it best.
  int64_t worst_frame = 0;
  Change change;
  Pictures pictures;  // Once it has ended.
};

// Something that has changed, followed through a run.
struct Thing {
  std::vector<Glimpse> glimpses;  // In order.
  Shift shift;
  double weight = 0;
  std::optional<cv::Rect> pinned;             // In blocks, if it is fixed to the screen.
  cv::Mat heat;                               // Its excess in each block, summed over time.
  std::array<double, kVerbCount> verbs = {};  // The weight of the frames that each one fits.
  DescriptionSum description;
  std::optional<SpotInPictures> best;                         // Its greatest spot,
  std::shared_ptr<const Sketch> best_tonight, best_approved;  // whose pixels these keep alive.
  int64_t best_frame = 0;
  std::optional<Verb> known_verb;  // That no one frame could tell.

  void Absorb(Thing other);
  Verb verb() const;
};

// Joins the things that turn out to be one: those that changed in the same way, a part of the HUD
// and what was seen of it before the view moved, and a thing's old place and its new one.
void JoinThings(std::vector<Thing>& things);

// Keeps what was seen of `tears` while nothing else was wrong, since a fault that hides what moves
// stands still too.
void AddTears(std::vector<Thing> tears, std::vector<Thing>& things);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_EVENTS_THING_H_
