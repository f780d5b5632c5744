#ifndef GLITCHWATCH_CAPTURE_PROCESS_GAME_OUTPUT_H_
#define GLITCHWATCH_CAPTURE_PROCESS_GAME_OUTPUT_H_

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "capture/process/pipe_reader.h"
#include "capture/secrets/secrets.h"

namespace glitchwatch {

// Passes on what a game prints, without its secrets, and finds its assertions and shots in it.
class GameOutput {
 public:
  using Log = std::function<void(std::string_view)>;

  struct Shot {
    std::string name;
    double asked_at = 0;  // By MonotonicSeconds.
  };

  // `log` gets one line at a time, with its end. A very long one comes in parts.
  GameOutput(Secrets secrets, Log log) : secrets_(std::move(secrets)), log_(std::move(log)) {}

  void Add(const PipeReader::Piece& piece);
  // Nothing more will come.
  void Finish();

  // When success was first asserted, by MonotonicSeconds.
  std::optional<double> passed_at() const { return passed_at_; }
  // The first failed assertion's message.
  const std::optional<std::string>& failure() const { return failure_; }
  // Past the most that a test can have, it holds only one more.
  const std::vector<Shot>& shots() const { return shots_; }

 private:
  void EndLine();
  void PassOn(std::string_view text) const;
  // The rest of the line, if it holds these words.
  std::optional<std::string> After(std::string_view words) const;

  const Secrets secrets_;
  Log log_;
  std::string unlogged_;  // A line that has not ended may hold the start of a secret.
  std::string line_;
  double heard_at_ = 0;
  std::vector<Shot> shots_;
  std::optional<double> passed_at_;
  std::optional<std::string> failure_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_PROCESS_GAME_OUTPUT_H_
