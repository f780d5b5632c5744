#ifndef GLITCHWATCH_RESULTS_REPORT_EVIDENCE_EVIDENCE_H_
#define GLITCHWATCH_RESULTS_REPORT_EVIDENCE_EVIDENCE_H_

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <vector>

#include "detect/events/pictures.h"
#include "frame/result.h"

namespace glitchwatch {

// How many scored frames a PictureKeeper holds. An event that is announced later than that after
// its start is pictured from there. A server has many streams, and keeps few.
inline constexpr size_t kShortHistory = 8;
inline constexpr size_t kLongHistory = 72;

// Holds each frame's picture until its result arrives, and keeps those that an event needs.
class PictureKeeper {
 public:
  explicit PictureKeeper(size_t history = kShortHistory, int longest_side = kLongestPictureSide)
      : history_(history), longest_side_(longest_side) {}

  // Call before the frame is pushed. May run beside Follow.
  void Offer(Image frame);

  // Call with every result, in order. Returns the pictures of an event that closes.
  std::optional<Pictures> Follow(const Result& result);

  // The picture of the last score. May be null.
  const Image* latest() const { return recent_.empty() ? nullptr : recent_.back().picture.get(); }

  // Frees every picture.
  void Forget();

 private:
  struct Kept {
    int64_t frame = 0;
    double time = 0;
    double regularity = 1;
    std::shared_ptr<const Image> picture;
  };

  // Of one open event.
  struct Reel {
    Event event;
    std::vector<Kept> clip;
    Kept worst;
    std::vector<std::pair<int64_t, Thumbnail>> thumbnails;
    int64_t view_step = 1;

    void Add(const Kept& kept);
    Pictures Develop(const Event& closed) const;
  };

  const size_t history_;
  const int longest_side_;
  std::mutex mutex_;  // Guards unscored_.
  std::deque<Image> unscored_;
  std::deque<Kept> recent_;
  std::map<std::string, Reel> reels_;  // By inspector.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_EVIDENCE_EVIDENCE_H_
