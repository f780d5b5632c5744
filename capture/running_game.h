#ifndef GLITCHWATCH_CAPTURE_RUNNING_GAME_H_
#define GLITCHWATCH_CAPTURE_RUNNING_GAME_H_

#include <memory>
#include <optional>
#include <string>

#include "base/stopwatch.h"
#include "capture/grab/window_grabber.h"
#include "capture/input/window_input.h"
#include "capture/link/game_link.h"
#include "capture/log/run_log.h"
#include "capture/play_test.h"
#include "capture/process/child.h"
#include "capture/process/game_output.h"

namespace glitchwatch {

// The source of frames: a game's processes, with our library loaded into them or a grabber
// beside them.
class RunningGame {
 public:
  struct Clock {
    GwMode mode = kGwFreely;
    int rate = 30;
    int seed = 1;
    int64_t date = 0;    // Seconds since 1970.
    bool loose = false;  // It runs freely, and its window is grabbed steadily for input to go by.
  };

  static absl::StatusOr<std::unique_ptr<RunningGame>> Start(const PlayTest& test,
                                                            const Clock& clock, RunLog& run_log,
                                                            GameOutput::Log log);

  // Waits a moment at most. Null if the game has drawn nothing more; valid until the next call.
  const GwMessage* NextMessage();
  // Of a message with pixels. Valid until Reply, which each of those needs.
  ImageView Pixels() const { return link_->Pixels(); }
  // A private one, which goes with this object.
  const std::filesystem::path& folder() const { return link_->folder(); }
  pid_t process() const { return link_->process(); }
  bool grabbed() const { return link_->grabbed(); }
  void StopGrabbing() { grabber_.reset(); }
  // Its inputs go through SDL or, if the game has none, through its X window.
  void Reply(const GwReply& reply);
  // What a person gave the game for the frame of a message with pixels.
  GwInputs Heard();
  const WindowInput& window_input() const { return *window_input_; }

  // It has ended by itself, and every frame of it has been given.
  bool gone() const { return gone_; }
  double silent_seconds() const { return silence_.Seconds(); }
  const GameOutput& output() const { return output_; }

  // Listens until its next frame, or for this long, and then ends it. Returns what went wrong, such
  // as "crashed (Aborted)", or an empty text; or nothing if a launcher hid how it ended. Call once.
  std::optional<std::string> End(double patience_seconds);

 private:
  RunningGame(const Secrets& secrets, GameOutput::Log log) : output_(secrets, std::move(log)) {}
  absl::Status StartGrabber(const PlayTest& test, const Clock& clock);
  void Listen();
  bool HasGone();
  std::optional<std::string> Ending();

  GameOutput output_;
  std::unique_ptr<GameLink> link_;
  std::string display_;
  std::unique_ptr<Child> screen_;
  std::unique_ptr<Child> child_;
  std::optional<PipeReader> reader_;
  std::unique_ptr<WindowGrabber> grabber_;
  std::optional<WindowInput> window_input_;
  const GwMessage* message_ = nullptr;  // The last.
  bool talking_ = true;
  bool gone_ = false;
  Stopwatch silence_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_RUNNING_GAME_H_
