#ifndef GLITCHWATCH_CAPTURE_LINK_GAME_LINK_H_
#define GLITCHWATCH_CAPTURE_LINK_GAME_LINK_H_

#include <poll.h>
#include <sys/types.h>

#include <filesystem>
#include <list>
#include <memory>
#include <optional>
#include <vector>

#include "absl/status/statusor.h"
#include "base/files/descriptor.h"
#include "capture/link/messages.h"
#include "capture/link/window_choice.h"
#include "frame/image.h"

namespace glitchwatch {

// The receiving end of the link. Any number of a game's processes may send, and one at a time is
// watched.
class GameLink {
 public:
  static absl::StatusOr<std::unique_ptr<GameLink>> Create(GwMode mode);

  GameLink(const GameLink&) = delete;
  GameLink& operator=(const GameLink&) = delete;
  ~GameLink();

  // A private one, which goes with this object.
  const std::filesystem::path& folder() const { return folder_; }
  std::filesystem::path socket_path() const { return folder_ / "socket"; }

  // One is readable when Receive may have something.
  std::vector<pollfd> descriptors() const;
  bool connected() const { return !senders_.empty(); }

  // The watched process's next kGwSwapped, kGwPixels, kGwLost or kGwUnreadable, whose `window` is
  // unique in the game. Does not wait. Null if there is nothing; valid until the next call.
  const GwMessage* Receive();
  // For pixels, which are valid until the reply.
  ImageView Pixels() const;
  void Reply(GwReply reply);

  // Of the process that was watched last: its id or 0, whether it has said that it is exiting, and
  // whether its window is grabbed.
  pid_t process() const { return process_; }
  bool exited() const { return exited_; }
  bool grabbed() const { return grabbed_; }
  // The signal of the first process to say that it has crashed, or 0.
  int crash_signal() const { return crash_signal_; }

  // Lets a game that waits for a reply go on.
  void Close() { senders_.clear(), listener_ = Descriptor(); }

 private:
  struct Sender {
    uint64_t number = 0;
    Descriptor socket;
    pid_t process = 0;
    bool grabber = false;
    std::shared_ptr<const uint8_t> slots;
    std::optional<GwMessage> next;
  };

  explicit GameLink(GwMode mode) : mode_(mode) {}
  void Accept();
  // Returns false once it has gone.
  static bool ReadAhead(Sender& sender);
  // Returns whether message_ is for the caller.
  bool Take(Sender& sender);

  const GwMode mode_;
  std::filesystem::path folder_;
  Descriptor listener_;
  std::list<Sender> senders_;
  uint64_t joined_ = 0;
  GwWindowChoice choice_ = {};
  GwMessage message_ = {};
  Sender* from_ = nullptr;
  pid_t process_ = 0;
  bool exited_ = false;
  bool grabbed_ = false;
  int crash_signal_ = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_LINK_GAME_LINK_H_
