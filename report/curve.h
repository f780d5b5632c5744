#ifndef GLITCHWATCH_REPORT_CURVE_H_
#define GLITCHWATCH_REPORT_CURVE_H_

#include <cstddef>
#include <cstdint>
#include <vector>

namespace glitchwatch {

// A regularity curve in bounded memory. Once it is long, each point is the lowest of a run of
// frames, so a one-frame dip still shows.
class Curve {
 public:
  static constexpr size_t kMostPoints = 2000;

  struct Point {
    double time = 0;
    double regularity = 1;
  };

  void Add(Point point);
  const std::vector<Point>& points() const { return points_; }

  std::vector<float> Regularities() const;

 private:
  std::vector<Point> points_;
  int64_t frames_ = 0;
  int64_t frames_per_point_ = 1;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_REPORT_CURVE_H_
