#ifndef GLITCHWATCH_SERVER_SESSIONS_LOG_AND_TEXT_H_
#define GLITCHWATCH_SERVER_SESSIONS_LOG_AND_TEXT_H_

#include <deque>
#include <functional>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "detect/inspectors/config.h"
#include "detect/log/game_log.h"
#include "detect/text/text_follower.h"
#include "frame/frame_stream.h"
#include "results/report/input_record.h"

namespace glitchwatch {

// The inspectors `log` and `text` for one served stream. No score waits for them. One thread may
// give it frames while another gives it results.
class LogAndText {
 public:
  struct Callbacks {
    std::function<void(std::string_view)> log;  // For the server's own log.
    // Has the stream's record changed, if it is kept. Called from any thread.
    std::function<void(std::function<void(InputRecord&)>)> amend;
  };

  // `config` must outlive it.
  LogAndText(const Config& config, ModelInfo model, Context tags, Callbacks callbacks);

  // Call with each valid frame. Text is read only in those that were not shrunk for the model.
  void Add(const Frame& frame);
  // Calls `done` once all of them have been read, perhaps on another thread.
  void WhenRead(std::function<void()> done);

  // The whole events that go just before this score. An inspector gets one at each frame, since
  // clients tell events apart by their first frames.
  std::vector<Event> EventsAt(const Score& score);
  // Those that are left when the stream ends.
  std::vector<Event> LastEvents();
  void AddCauses(Event& event);

 private:
  void AddLog(const Frame& frame);
  void AddText(const ScreenText& text, const TextPicture& picture);
  void Queue(Event event, const Context* context, std::deque<Event>& waiting);
  std::vector<Event> TakeEvents(int64_t frame, double time);

  const Config& config_;
  const ModelInfo model_;
  const Context tags_;
  const Callbacks callbacks_;
  GameLog log_;  // It belongs to the thread that gives frames.

  std::mutex mutex_;  // Guards all below.
  std::vector<LoggedError> new_errors_;
  std::set<std::string> reported_texts_;
  bool told_of_unread_ = false;
  std::deque<Event> log_events_, text_events_;
  Score last_score_;

  std::optional<TextFollower> follower_;  // Last, for its thread uses the rest.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_SERVER_SESSIONS_LOG_AND_TEXT_H_
