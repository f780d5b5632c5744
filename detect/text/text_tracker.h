#ifndef GLITCHWATCH_DETECT_TEXT_TEXT_TRACKER_H_
#define GLITCHWATCH_DETECT_TEXT_TEXT_TRACKER_H_

#include <list>
#include <memory>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "detect/text/line_finder.h"
#include "detect/text/screen_text.h"
#include "frame/masks.h"

namespace glitchwatch {

// Follows lines of text from picture to picture, and reads each one once. How much it reads goes by
// the pictures' times, so a recording gives the same texts on any machine.
class TextTracker {
 public:
  // With `stills`, text need not have been in the picture before.
  TextTracker(std::vector<std::string> languages, Masks masks, bool stills);

  // The texts in this gray picture that have been read.
  absl::StatusOr<std::vector<ScreenText>> Add(std::shared_ptr<const Image> picture, int64_t frame,
                                              double time);

 private:
  struct Known {
    cv::Rect box;
    cv::Mat ink;  // Over that box.
    ScreenText text;
    int changes = 0;  // How many other lines were read in its place before.
    double read_at = 0;
  };

  struct Moment {
    int64_t frame = 0;
    double time = 0;
  };

  const Known* LastInPlaceOf(const TextLine& line) const;
  ScreenText NoteSeen(std::list<Known>::iterator known, const Moment& now);

  const std::vector<std::string> languages_;
  const Masks masks_;
  const bool stills_;
  std::shared_ptr<const Image> before_;
  Moment then_;
  std::list<Known> known_;  // The last to be seen first.
  double allowance_;        // How much more may be read now.
  int64_t numbered_ = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_TEXT_TEXT_TRACKER_H_
