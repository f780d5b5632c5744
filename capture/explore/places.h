#ifndef GLITCHWATCH_CAPTURE_EXPLORE_PLACES_H_
#define GLITCHWATCH_CAPTURE_EXPLORE_PLACES_H_

#include <array>
#include <map>
#include <vector>

#include "capture/explore/motion.h"
#include "frame/pixels.h"

namespace glitchwatch {

// What the game showed at the end of a step, in RGB at kMotionSize.
struct StepPictures {
  int64_t frame = 0;
  Image screen;
  Image just_before;  // Empty before the first step.
};

// What one look at the game showed.
struct PlaceSeen {
  int place = 0;  // Both count from 0, in the order in which they were first seen.
  int scene = 0;
  bool new_place = false;
  bool new_scene = false;
  bool changed = false;  // At all, since the look before.
  PlayerMotion motion;   // Just before this look.
  Image picture;         // RGB, and small.
};

// Knows places again from their pictures: the cells of Go-Explore. A scene is the picture as a
// whole. A place is a scene with the spot in it where something last appeared, which is where the
// player is in a room that does not scroll, or which line of a menu is lit.
class Places {
 public:
  // The next look does not follow from the last.
  void Cut() { last_ = {}; }
  PlaceSeen Look(const StepPictures& pictures);

 private:
  static constexpr Size kSpots = {10, 10};
  static constexpr int kNoSpot = -1;
  static constexpr Size kOutlineSize = {12, 9};

  // A picture's coarse colours, with the dark ones spread out.
  struct Outline {
    std::array<float, size_t{3} * kOutlineSize.width * kOutlineSize.height> levels = {};
    float spread = 0;  // The sum of their squared distances from each colour's mean.
  };

  struct Scene {
    Outline outline;
    Image first;  // What appears is what differs from this.
    int looks = 0;
    std::array<int, size_t{kSpots.width} * kSpots.height> changes = {};  // In how many looks.
  };

  struct LastLook {
    Image screen;
    Image picture;
    int scene = -1;
    int spot = kNoSpot;
  };

  static Outline OutlineOf(const Image& picture);
  static float Unlikeness(const Outline& a, const Outline& b);
  int FindScene(const Image& picture);
  int FindSpot(Scene& scene, const Image& picture) const;

  std::vector<Scene> scenes_;
  std::map<std::pair<int, int>, int> places_;  // By scene and spot.
  LastLook last_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_EXPLORE_PLACES_H_
