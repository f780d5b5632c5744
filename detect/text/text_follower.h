#ifndef GLITCHWATCH_DETECT_TEXT_TEXT_FOLLOWER_H_
#define GLITCHWATCH_DETECT_TEXT_TEXT_FOLLOWER_H_

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <vector>

#include "absl/status/status.h"
#include "base/work_queue.h"
#include "detect/text/screen_text.h"
#include "detect/text/text_settings.h"
#include "frame/masks.h"
#include "media/recording.h"

namespace glitchwatch {

class TextTracker;

// A frame that text is looked for in.
struct TextPicture {
  int64_t frame = 0;
  double time = 0;
  Image shown;
  std::shared_ptr<const Image> detail;  // As a DecodedFrame's.
  std::shared_ptr<const Context> context;
};

// Follows the text in a stream of frames, on a thread of its own. One thread at a time may call it.
class TextFollower {
 public:
  struct Options {
    TextSettings settings;
    Masks masks;
    bool stills = false;  // Text need not have settled.
    // It gives way to other work, and passes over the frames that come while it is busy.
    bool never_waits = false;
  };

  // Called on the follower's thread, for each text in each picture that is looked at.
  using Callback = std::function<void(const ScreenText&, const TextPicture&)>;

  TextFollower(Options options, Callback on_text);
  ~TextFollower();

  // Takes two frames of each second. `detail` is that of the DecodedFrame, or null.
  void Add(const Frame& frame, std::shared_ptr<const Image> detail);

  // Calls `done` once every frame so far has been read: at once, or on the follower's thread.
  void WhenDone(std::function<void(const absl::Status&)> done);
  // Waits for the same.
  absl::Status Finish();

 private:
  void Look(const TextPicture& picture);

  const Options options_;
  const Callback on_text_;
  DetailClock clock_;
  bool has_details_ = false;

  std::unique_ptr<TextTracker> tracker_;  // These two belong to the follower's thread.
  absl::Status status_;

  std::mutex mutex_;  // Guards waiting_.
  std::condition_variable one_done_;
  int waiting_ = 0;
  std::optional<WorkQueue> queue_;  // From the first picture on.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_TEXT_TEXT_FOLLOWER_H_
