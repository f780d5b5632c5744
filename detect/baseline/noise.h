#ifndef GLITCHWATCH_DETECT_BASELINE_NOISE_H_
#define GLITCHWATCH_DETECT_BASELINE_NOISE_H_

#include <map>
#include <string>
#include <vector>

#include "detect/baseline/measure/sketch.h"

namespace glitchwatch {

// How a test differs from itself, as by clouds, water and particles: at which moment of the
// approved run, in which part of the view, and between which two colours. Any other difference
// there counts.
class Noise {
 public:
  static constexpr Size kCells = {8, 6};
  static constexpr double kMomentSeconds = 2;

  static int MomentAt(double time) { return static_cast<int>(time / kMomentSeconds); }

  struct Place {
    int moment = 0;
    int column = 0;
    int row = 0;

    auto operator<=>(const Place&) const = default;
  };

  // Blocks there were seen in both of these colours.
  struct Swing {
    cv::Vec3b one;
    cv::Vec3b other;
    int least_texture = 0;
    int most_texture = 0;
    int forth = 0;  // How many blocks went from `one` to `other`, and how many back.
    int back = 0;
  };

  // One frame beside the approved one.
  struct Pair {
    const Sketch& tonight;
    const Sketch& approved;
    double approved_time;
  };

  // `blocks` is above 0 where the two differ.
  void Learn(const Pair& pair, const cv::Mat& blocks);
  // A copy of the map, with 0 where the noise explains it.
  cv::Mat Without(const Pair& pair, const cv::Mat& excess) const;

  // What was seen in enough blocks. With `both_ways`, only what went back as well as forth, which
  // no regression does, however slowly it grows.
  Noise Confirmed(bool both_ways) const;
  void Add(const Noise& other);
  void Add(const Place& place, const Swing& swing);

  // Such as "at the top, from 0:02 to 0:20". It must not be empty.
  std::string WhereAndWhen() const;

  // Its play is not the same to the pixel.
  bool loose() const { return loose_; }
  void set_loose(bool loose) { loose_ = loose; }

  bool empty() const { return swings_.empty(); }
  const std::map<Place, std::vector<Swing>>& swings() const { return swings_; }

 private:
  std::vector<const Swing*> Around(const Place& place) const;

  std::map<Place, std::vector<Swing>> swings_;
  bool loose_ = false;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_BASELINE_NOISE_H_
