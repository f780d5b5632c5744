#include "capture/running_game.h"

#include <poll.h>

#include <cstdlib>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "capture/link/hook_files.h"
#include "capture/process/descendants.h"
#include "capture/process/own_home.h"
#include "capture/process/screen.h"

namespace glitchwatch {
namespace {

constexpr int kPollMilliseconds = 50;
constexpr double kLastWordsSeconds = 0.1;
// Marks the processes of one run.
constexpr const char* kRunVariable = "GLITCHWATCH_RUN";

}  // namespace

absl::StatusOr<std::unique_ptr<RunningGame>> RunningGame::Start(const PlayTest& test,
                                                                const Clock& clock, RunLog& run_log,
                                                                GameOutput::Log log) {
  const Secrets secrets(test.command);
  std::unique_ptr<RunningGame> game(new RunningGame(secrets, std::move(log)));
  GW_ASSIGN_OR_RETURN(game->link_, GameLink::Create(clock.mode));
  Child::Options options = {test.command, {}, test.folder};
  if (test.capture != CaptureWay::kWindow) {
    options.environment = {{GW_SOCKET, game->link_->socket_path()},
                           {GW_MODE, std::to_string(clock.mode)},
                           {GW_RATE, std::to_string(clock.rate)},
                           {GW_SEED, std::to_string(clock.seed)},
                           {GW_DATE, std::to_string(clock.date)}};
    if (test.log.enabled)
      GW_RETURN_IF_ERROR(
          run_log.TakeNotesIn(options.environment[GW_NOTES] = game->link_->folder() / "notes"));
    GW_RETURN_IF_ERROR(WriteHookFiles(game->link_->folder(), test.hooks, options.environment));
  }
  options.environment[kRunVariable] = game->link_->folder();
  if (test.own_home || !test.home.empty())
    GW_RETURN_IF_ERROR(MakeOwnHome(game->link_->folder() / "home", test.home, options.environment));
  if (test.headless) {
    GW_ASSIGN_OR_RETURN(game->screen_, StartScreen(options.environment));
    game->display_ = options.environment.at("DISPLAY");
  } else if (const char* users = std::getenv("DISPLAY")) {
    game->display_ = users;
  }
  game->window_input_.emplace(game->display_,
                              test.headless ? XSender::Display::kOwn : XSender::Display::kShared);
  if (test.capture != CaptureWay::kHooks) {
    const absl::Status grabbing = game->StartGrabber(test, clock);
    if (test.capture == CaptureWay::kWindow && !grabbing.ok())
      return About("--capture window", grabbing);
  }
  absl::StatusOr<std::unique_ptr<Child>> child = Child::Start(options);
  if (!child.ok())
    return absl::Status(child.status().code(), secrets.Hide(child.status().message()));
  game->child_ = *std::move(child);
  game->reader_.emplace(game->child_->output());
  game->silence_ = {};
  return game;
}

absl::Status RunningGame::StartGrabber(const PlayTest& test, const Clock& clock) {
  GW_ASSIGN_OR_RETURN(std::unique_ptr<XDisplay> display, XDisplay::Open(display_));
  grabber_ = std::make_unique<WindowGrabber>(
      std::move(display), WindowGrabber::Options{link_->socket_path(), clock.rate,
                                                 test.capture == CaptureWay::kAuto, clock.loose});
  return absl::OkStatus();
}

void RunningGame::Listen() {
  std::vector<PipeReader::Piece> pieces;
  talking_ = reader_->Take(pieces);
  for (const PipeReader::Piece& piece : pieces) output_.Add(piece);
}

bool RunningGame::HasGone() {
  const std::optional<std::string> launcher = child_->Ending();
  if (link_->connected() || !launcher.has_value()) return false;
  if (!launcher->empty()) return true;
  if (link_->process() == 0)
    return !talking_ && !child_->GroupAlive();  // It may be starting still.
  return !child_->FollowedRuns() && (!talking_ || !child_->GroupAlive());
}

const GwMessage* RunningGame::NextMessage() {
  Listen();
  // Asked first, so that no frame or line comes between the last look and the end.
  const bool had_gone = HasGone();
  const GwMessage* message = link_->Receive();
  child_->Follow(link_->process());
  if (message != nullptr) {
    // What it printed before this frame, so that an assertion falls at the same frame each time.
    Listen();
    if (!link_->grabbed()) grabber_.reset();
    silence_ = {};
    return message_ = message;
  }
  gone_ = had_gone && !link_->connected();
  std::vector<pollfd> wanted = link_->descriptors();
  if (!gone_) poll(wanted.data(), wanted.size(), kPollMilliseconds);
  return nullptr;
}

void RunningGame::Reply(const GwReply& reply) {
  if (message_->detail == kGwNoSdl) window_input_->Give(reply.inputs);
  link_->Reply(reply);
}

GwInputs RunningGame::Heard() {
  return message_->detail == kGwNoSdl ? window_input_->Hear() : message_->inputs;
}

std::optional<std::string> RunningGame::Ending() {
  if (std::string launcher = child_->Ending().value_or(""); !launcher.empty()) return launcher;
  if (link_->crash_signal() != 0) return DescribeCrash(link_->crash_signal());
  if (std::optional<std::string> game = child_->FollowedEnding()) return game;
  return gone_ && !link_->exited() ? std::nullopt : std::optional<std::string>("");
}

std::optional<std::string> RunningGame::End(double patience_seconds) {
  for (const Stopwatch waiting;
       talking_ && waiting.Seconds() < std::max(patience_seconds, kLastWordsSeconds);) {
    poll(nullptr, 0, kPollMilliseconds);
    Listen();
    if (patience_seconds > 0 && link_->Receive() != nullptr) break;
  }
  Listen();
  reader_.reset();
  output_.Finish();
  std::optional<std::string> ending = Ending();
  link_->Close();
  grabber_.reset();
  child_.reset();
  EndDescendantsWith(absl::StrCat(kRunVariable, "=", link_->folder().string()));
  screen_.reset();
  return ending;
}

}  // namespace glitchwatch
