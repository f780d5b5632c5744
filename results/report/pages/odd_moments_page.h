#ifndef GLITCHWATCH_RESULTS_REPORT_PAGES_ODD_MOMENTS_PAGE_H_
#define GLITCHWATCH_RESULTS_REPORT_PAGES_ODD_MOMENTS_PAGE_H_

#include <cstdint>
#include <string>
#include <vector>

#include "frame/image.h"

namespace glitchwatch {

// A moment of the training footage that the model finds strange.
struct OddMoment {
  struct Picture {
    double time = 0;
    Image image;
  };

  std::string source;
  double time = 0;
  double regularity = 1;
  std::vector<Picture> pictures;  // Before it, of it and after it.
};

struct OddMoments {
  int64_t frames = 0;  // How many were looked at.
  std::vector<OddMoment> oddest;
};

// Shows each, with the lines of configuration that would leave it out.
std::string OddMomentsPage(const OddMoments& moments);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_PAGES_ODD_MOMENTS_PAGE_H_
