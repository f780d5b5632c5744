#ifndef GLITCHWATCH_RESULTS_REPORT_EVIDENCE_CURVE_H_
#define GLITCHWATCH_RESULTS_REPORT_EVIDENCE_CURVE_H_

#include <cstdint>
#include <vector>

namespace glitchwatch {

// A recording's regularity and frame times in bounded memory. Once it is long, each point is the
// worst of a run of frames, so a one-frame dip or hitch still shows.
class Curve {
 public:
  static constexpr size_t kMostPoints = 8192;

  struct Point {
    double time = 0;
    float regularity = 1;  // Not a number if there is no model.
    float frame_seconds = 0;
  };

  void Add(Point point);

  const std::vector<Point>& points() const { return points_; }
  // With 1 where there is none.
  std::vector<float> Regularities() const;

 private:
  std::vector<Point> points_;
  int64_t frames_ = 0;
  int64_t frames_per_point_ = 1;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_EVIDENCE_CURVE_H_
