#include "detect/baseline/events/thing.h"

#include <algorithm>

#include "opencv2/core.hpp"

namespace glitchwatch {
namespace {

// A thing with less than this share of another's weight, and seen only beside it, is its fringe.
constexpr double kFringe = 0.05;

double ShareWithin(const cv::Mat& heat, const cv::Rect& box) {
  return cv::sum(heat(Grown(box, 2, heat.size())))[0] / std::max(1.0, cv::sum(heat)[0]);
}

bool AtOnce(const Glimpse& a, const Glimpse& b) {
  return a.first.frame <= b.last.frame && b.first.frame <= a.last.frame;
}

int64_t FramesOf(const Thing& thing) {
  int64_t frames = 0;
  for (const Glimpse& one : thing.glimpses) frames += one.frames;
  return frames;
}

// A sprite that stops before a scrolling background is fixed to the screen too, though only for a
// part of the time for which it is seen.
bool CameToRest(const Thing& moving, const Thing& resting) {
  return !moving.pinned.has_value() && resting.pinned.has_value() &&
         2 * FramesOf(resting) < FramesOf(moving) &&
         moving.shift.Likeness(resting.shift) > kSameThing &&
         ShareWithin(moving.heat, *resting.pinned) > 0;
}

// `greater` has the more weight.
bool AreOne(const Thing& greater, const Thing& lesser) {
  constexpr double kMostly = 0.6;
  if ((greater.pinned.has_value() && ShareWithin(lesser.heat, *greater.pinned) > kMostly) ||
      (lesser.pinned.has_value() && ShareWithin(greater.heat, *lesser.pinned) > kMostly))
    return true;
  if (greater.pinned.has_value()) {
    // The parts of a bar change alike, and lie side by side.
    return lesser.pinned.has_value() && greater.shift.Likeness(lesser.shift) > kSameThing &&
           !(Grown(*greater.pinned, 3, greater.heat.size()) & *lesser.pinned).empty();
  }
  if (greater.shift.Likeness(lesser.shift) > kSameThing) return true;
  const auto beside_greater = [&](const Glimpse& one) {
    return std::ranges::any_of(greater.glimpses,
                               [&one](const Glimpse& other) { return AtOnce(one, other); });
  };
  return lesser.weight < kFringe * greater.weight && !lesser.pinned.has_value() &&
         greater.shift.Likeness(lesser.shift) > 0 &&
         std::ranges::all_of(lesser.glimpses, beside_greater);
}

void JoinRests(std::vector<Thing>& things) {
  for (auto rest = things.begin(); rest != things.end();) {
    const auto moving =
        std::ranges::find_if(things, [&rest](const Thing& one) { return CameToRest(one, *rest); });
    if (moving == things.end()) {
      ++rest;
      continue;
    }
    rest->pinned.reset();
    moving->Absorb(std::move(*rest));
    rest = things.erase(rest);
  }
}

void JoinPlacesOfWhatMoved(std::vector<Thing>& things) {
  for (size_t i = 0; i < things.size(); ++i) {
    const std::optional<cv::Rect> to =
        things[i].best.has_value() ? MovedTo(*things[i].best) : std::nullopt;
    if (!to.has_value()) continue;
    things[i].known_verb = Verb::kMoved;
    const Glimpse moment = {{things[i].best_frame}, {things[i].best_frame}};
    const auto there = std::ranges::find_if(things, [&](const Thing& other) {
      const cv::Rect within = *to & cv::Rect({}, other.heat.size());
      return &other != &things[i] && !within.empty() &&
             cv::countNonZero(other.heat(within)) > within.area() / 4 &&
             std::ranges::any_of(other.glimpses,
                                 [&](const Glimpse& one) { return AtOnce(one, moment); });
    });
    if (there == things.end()) continue;
    things[i].Absorb(std::move(*there));
    i -= there - things.begin() < static_cast<ptrdiff_t>(i) ? 1 : 0;
    things.erase(there);
  }
}

}  // namespace

void Thing::Absorb(Thing other) {
  std::ranges::move(other.glimpses, std::back_inserter(glimpses));
  std::ranges::stable_sort(glimpses, {}, [](const Glimpse& one) { return one.first.frame; });
  if (!pinned.has_value() && other.pinned.has_value() && ShareWithin(heat, *other.pinned) > 0.5)
    pinned = other.pinned;
  shift += other.shift;
  weight += other.weight;
  heat += other.heat;
  description.Add(other.description);
  for (size_t i = 0; i < verbs.size(); ++i) verbs[i] += other.verbs[i];
}

Verb Thing::verb() const {
  return known_verb.value_or(static_cast<Verb>(std::ranges::max_element(verbs) - verbs.begin()));
}

void AddTears(std::vector<Thing> tears, std::vector<Thing>& things) {
  const auto is_explained = [&things](const Glimpse& tear) {
    return std::ranges::any_of(things, [&tear](const Thing& thing) {
      return std::ranges::any_of(thing.glimpses,
                                 [&tear](const Glimpse& one) { return AtOnce(one, tear); });
    });
  };
  for (Thing& tear : tears) {
    std::erase_if(tear.glimpses, is_explained);
    tear.known_verb = Verb::kTorn;
    if (!tear.glimpses.empty()) things.push_back(std::move(tear));
  }
}

void JoinThings(std::vector<Thing>& things) {
  std::ranges::stable_sort(things, std::greater(), &Thing::weight);

  std::vector<Thing> joined;
  for (Thing& thing : things) {
    const auto same =
        std::ranges::find_if(joined, [&thing](const Thing& one) { return AreOne(one, thing); });
    same != joined.end() ? same->Absorb(std::move(thing)) : joined.push_back(std::move(thing));
  }
  JoinRests(joined);
  JoinPlacesOfWhatMoved(joined);
  things = std::move(joined);
}

}  // namespace glitchwatch
