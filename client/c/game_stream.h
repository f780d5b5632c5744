#ifndef GLITCHWATCH_CLIENT_C_GAME_STREAM_H_
#define GLITCHWATCH_CLIENT_C_GAME_STREAM_H_

#include <chrono>
#include <condition_variable>
#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <thread>

#include "client/c/messages/requests.h"
#include "client/c/transport/grpc_call.h"

namespace glitchwatch {

// What stands behind a glitchwatch_stream. The game's threads only ever touch its queues. Its own
// thread shrinks lent frames and talks to the server.
class GameStream {
 public:
  explicit GameStream(const glitchwatch_options& options);
  GameStream(const GameStream&) = delete;
  GameStream& operator=(const GameStream&) = delete;
  ~GameStream();

  // Calls the frame's `release` when the last copy goes.
  using Loan = std::shared_ptr<void>;

  // `loan` is null for pixels that are not lent.
  int Submit(const glitchwatch_frame& frame, Loan loan);
  int SubmitShot(std::string_view name, const glitchwatch_frame& picture);
  void Log(std::string_view lines);
  void Cut();
  void SetLoading(bool loading);
  bool Poll(glitchwatch_result& result);
  glitchwatch_status Status();
  bool Flush(double seconds);

 private:
  using Clock = std::chrono::steady_clock;

  struct Item {
    bool is_cut = false;
    std::string bytes;  // Or else, until they can be made,
    FrameFacts facts;
    ImageView picture;
    const void* unshadowed = nullptr;
    Loan loan;
  };

  // Called with mutex_ held.
  bool HasRoom() const;
  void AddLogAndText(const ImageView& picture, FrameFacts& facts);
  void Work();
  void Converse(GrpcCall& call);
  // Returns whether there was one.
  bool PrepareOne();
  void Take(const Response& response);
  void Report(const glitchwatch_result& result);
  void GiveUp(std::string_view cause);

  const std::string address_;
  const Endpoint endpoint_;
  const std::string token_;
  const std::string open_;
  const size_t most_queued_;
  const bool want_scores_;
  const bool read_text_;
  const bool coarse_colour_;
  const Clock::time_point start_ = Clock::now();

  std::mutex submit_mutex_;  // Keeps frames in order. Taken before mutex_.
  bool has_game_time_ = false;

  std::mutex mutex_;  // Guards all below. Never held while pixels are read, or while waiting.
  std::condition_variable changed_;
  std::deque<Item> queue_;
  std::deque<glitchwatch_result> results_;
  std::map<std::string, glitchwatch_result> open_events_;
  std::optional<InputForm> form_;
  glitchwatch_status status_ = {};
  int unkept_shots_ = 0;
  bool server_missing_ = false;
  bool loading_ = false;
  std::string log_;                    // Whole lines that no frame has taken yet.
  std::optional<double> text_period_;  // Of the last frame that went at full size.
  std::optional<Clock::time_point> closing_by_;
  std::thread thread_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLIENT_C_GAME_STREAM_H_
