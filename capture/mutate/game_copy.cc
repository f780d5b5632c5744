#include "capture/mutate/game_copy.h"

#include <fcntl.h>
#include <sys/mman.h>

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "absl/time/clock.h"
#include "base/files/descriptor.h"
#include "base/status.h"
#include "capture/recorder.h"
#include "media/sources/from_screen.h"

namespace glitchwatch {

absl::StatusOr<std::unique_ptr<GameCopy>> GameCopy::Start(PlayTest test, const Replay& replay) {
  test.capture = CaptureWay::kHooks;
  test.hooks = Hooks::kMutator;
  test.log.enabled = false;
  test.own_home |= replay.own_home;
  std::unique_ptr<GameCopy> copy(new GameCopy(test));
  const RunningGame::Clock clock = {
      kGwReplaying, replay.rate, replay.seed,
      replay.date == Replay::Date::kNow ? absl::ToUnixSeconds(absl::Now()) : replay.fixed_date};
  const auto keep = [&last = copy->last_line_](std::string_view line) {
    line = absl::StripAsciiWhitespace(line);
    if (!line.empty()) last = line;
  };
  GW_ASSIGN_OR_RETURN(copy->game_, RunningGame::Start(test, clock, copy->log_, keep));
  GW_RETURN_IF_ERROR(copy->MapBoard());
  return copy;
}

absl::Status GameCopy::MapBoard() {
  const std::string path = game_->folder() / GW_BOARD_FILE;
  const Descriptor file(open(path.c_str(), O_RDWR | O_CREAT | O_CLOEXEC, 0600));
  if (file.get() < 0) return absl::ErrnoToStatus(errno, path);
  if (const int error = posix_fallocate(file.get(), 0, sizeof *board_))
    return absl::ErrnoToStatus(error, path);
  void* shared = mmap(nullptr, sizeof *board_, PROT_READ | PROT_WRITE, MAP_SHARED, file.get(), 0);
  if (shared == MAP_FAILED) return absl::ErrnoToStatus(errno, path);
  board_ = static_cast<GwBoard*>(shared);
  return absl::OkStatus();
}

GameCopy::~GameCopy() {
  if (game_ != nullptr) End();
  if (board_ != nullptr) munmap(board_, sizeof *board_);
}

void GameCopy::Draw(const GwReply& input, const GwMutation& mutation, bool clock_held) {
  *board_ = {board_->frame + 1, clock_held ? 1 : 0, mutation};
  game_->Reply(input);
}

void GameCopy::DrawNext(const GwReply& input, const GwMutation& mutation) {
  no_input_.needs_pad = input.needs_pad;
  Draw(input, mutation, /*clock_held=*/false);
}

void GameCopy::DrawAgain(const GwMutation& mutation) {
  Draw(no_input_, mutation, /*clock_held=*/true);
}

std::optional<Image> GameCopy::Await(double seconds, const std::atomic<bool>* stop) {
  for (const Stopwatch waiting; waiting.Seconds() < seconds && !game_->gone();) {
    if (stop != nullptr && stop->load()) break;
    const GwMessage* message = game_->NextMessage();
    if (message != nullptr && message->news == kGwPixels)
      return FromScreen(game_->Pixels(), kLongestRecordedSide);
  }
  return std::nullopt;
}

std::vector<GwThing> GameCopy::Things() const {
  std::vector<GwThing> things;
  std::ranges::copy_if(board_->things, std::back_inserter(things),
                       [](const GwThing& thing) { return thing.sort != kGwNoThing; });
  std::ranges::sort(things, {},
                    [](const GwThing& thing) { return std::pair(thing.sort, thing.number); });
  return things;
}

std::string GameCopy::End() {
  const std::unique_ptr<RunningGame> game = std::move(game_);
  const bool gone = game->gone();
  const std::string ending = game->End(0).value_or("");
  return gone || !ending.empty() ? ending : "drew no frame through OpenGL or Vulkan in time";
}

}  // namespace glitchwatch
