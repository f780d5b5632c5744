#ifndef GLITCHWATCH_CAPTURE_VERDICT_H_
#define GLITCHWATCH_CAPTURE_VERDICT_H_

#include <optional>
#include <string>
#include <vector>

#include "capture/link/messages.h"
#include "capture/play_test.h"
#include "frame/rest.h"
#include "media/recording.h"

namespace glitchwatch {

// What happened in one run of a game.
struct RunFacts {
  enum class End : uint8_t {
    kByItself,
    kAsPlanned,  // Its time or its replay was over, or it had made an assertion.
    kHung,
    kStopped,  // By a signal, or by an error of ours.
  };

  End end = End::kStopped;
  std::optional<std::string> fault;  // As RunningGame::End gives it.
  bool passed = false;
  std::optional<std::string> failed_assertion;
  std::optional<std::string> drift;
  int64_t frames = 0;
  int64_t lost = 0;  // Frames that were due, and could not be read.
  int64_t passed_over = 0;
  double seconds = 0;                          // Of a game that ran freely,
  double held_seconds = 0;                     // and for how many of them it waited for `watch`.
  std::optional<double> seconds_without_play;  // After which it was given up.
  bool other_windows = false;
  bool grabbed = false;  // Some frames were taken from outside the game.
  std::optional<GwObstacle> obstacle;
  bool has_input_to_give = false;
  bool input_read = false;    // The game asked for its input where it can be recorded and replayed.
  int64_t inputs_missed = 0;  // Of kinds that its X window cannot be given.
  bool loose = false;         // Its input went by frames, and its clock was not held.
  Rest rest;
  std::string stem;  // Of its files.
};

struct RunVerdict {
  std::vector<Incident> incidents;
  std::vector<std::string> unseen;  // What was part of the test, and was not judged.
  std::vector<std::string> notes;   // The limits of a run that went as it should.
  absl::Status status;              // An error if the run cannot count as a test.
};

RunVerdict JudgeRun(const PlayTest& test, const RunFacts& facts);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_VERDICT_H_
