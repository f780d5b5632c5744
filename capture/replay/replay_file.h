#ifndef GLITCHWATCH_CAPTURE_REPLAY_REPLAY_FILE_H_
#define GLITCHWATCH_CAPTURE_REPLAY_REPLAY_FILE_H_

#include <filesystem>
#include <map>
#include <set>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "capture/link/messages.h"
#include "frame/rest.h"
#include "frame/thumbnail.h"

namespace glitchwatch {

inline constexpr int kReplayFormat = 3;

// A play's input by frame, with a glimpse of what it showed. docs/formats.md describes the file.
struct Replay {
  enum class Date : uint8_t { kFixed, kNow };

  int rate = 30;
  int seed = 1;
  // Where the game's clock starts. Games seed their random numbers with it.
  Date date = Date::kFixed;
  int64_t fixed_date = 1'700'000'000;  // Seconds since 1970.
  bool loose = false;                  // The game's clock was not held, and its window was grabbed.
  bool own_home = false;               // The game started from a new home folder.
  Rest rest;
  int64_t frames = 0;
  std::map<int64_t, std::vector<GwInput>> inputs;
  std::map<int64_t, Thumbnail> thumbnails;
  std::set<int64_t> awaited;  // Frames whose thumbnail is waited for, as after a loading screen.
  std::map<int64_t, std::string> shots;  // By the frame from which each is taken.

  static absl::StatusOr<Replay> Parse(std::string_view text);
  static absl::StatusOr<Replay> Load(const std::filesystem::path& path);
  std::string Text() const;

  bool UsesPad() const;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_REPLAY_REPLAY_FILE_H_
