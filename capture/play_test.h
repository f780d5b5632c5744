#ifndef GLITCHWATCH_CAPTURE_PLAY_TEST_H_
#define GLITCHWATCH_CAPTURE_PLAY_TEST_H_

#include <filesystem>
#include <string>
#include <vector>

#include "absl/status/statusor.h"
#include "capture/link/hook_files.h"
#include "detect/log/log_settings.h"

namespace glitchwatch {

// Where frames are taken: inside the game, from its window, or from its window if the first fails.
enum class CaptureWay : uint8_t { kAuto, kHooks, kWindow };

// One run of a game.
struct PlayTest {
  std::string name;
  std::vector<std::string> command;
  std::filesystem::path folder;  // Where it runs. Empty for the current one.
  std::filesystem::path replay;  // It goes with neither of the next two.
  std::filesystem::path record_input;
  std::filesystem::path script;
  bool own_home = false;             // It gets a new home folder, as a replay may ask too,
  std::filesystem::path home;        // which is a copy of this one, if that is given.
  std::filesystem::path raw_frames;  // Gets every frame too, with no loss. Empty for none.
  bool headless = false;
  CaptureWay capture = CaptureWay::kAuto;
  Hooks hooks = Hooks::kWatcher;
  int rate = 30;       // The most frames a second that are taken; when recording, the step.
  double seconds = 0;  // Of play, after which it is stopped. 0 for no limit.
  double timeout_seconds = 60;        // With no frame, after which it has hung.
  double longest_screen_seconds = 0;  // That the configuration allows without play.
  bool must_pass = false;             // It fails unless it asserts success.
  bool in_suite = false;
  std::vector<std::filesystem::path> log_files;  // That it writes, and that are to be read.
  LogSettings log;

  // Whether its input is given or kept, so that the run can be had again.
  bool HasSetInput() const { return !(replay.empty() && record_input.empty() && script.empty()); }
};

inline constexpr int kSuiteFormat = 1;

// The tests of a suite file, each starting from `defaults`. docs/watching.md describes it.
absl::StatusOr<std::vector<PlayTest>> LoadSuite(const std::filesystem::path& path,
                                                const PlayTest& defaults);

// `shard` is as 2/5, for every fifth test from the second.
absl::StatusOr<std::vector<PlayTest>> TakeShard(std::span<const PlayTest> tests,
                                                std::string_view shard);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_PLAY_TEST_H_
