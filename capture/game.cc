#include "capture/game.h"

#include <algorithm>
#include <utility>

#include "base/status.h"
#include "capture/replay/input_recorder.h"
#include "capture/replay/replay_player.h"
#include "capture/running_game.h"
#include "capture/verdict.h"
#include "media/sources/from_screen.h"

namespace glitchwatch {
namespace {

constexpr int kLongestRecordedSide = 1280;
// After a failed assertion, the frame that shows it is still to come.
constexpr int kFramesAfterFailure = 2;
constexpr double kSecondsAfterFailure = 2;

// Takes each frame from the game to the recorders and the replay, and decides when the run is over.
class Game final : public Recording {
 public:
  Game(PlayTest test, const std::atomic<bool>* stop, std::function<void(std::string_view)> warn)
      : test_(std::move(test)), stop_(stop), warn_(std::move(warn)) {}
  ~Game() override { Close().IgnoreError(); }

  absl::Status Start(const StemChooser& stem) {
    if (test_.capture == CaptureWay::kWindow &&
        !(test_.replay.empty() && test_.record_input.empty())) {
      return absl::InvalidArgumentError(
          "--capture window: input can be recorded and replayed only from inside the game");
    }
    clock_.rate = test_.rate;
    if (!test_.replay.empty()) {
      GW_ASSIGN_OR_RETURN(Replay replay, Replay::Load(test_.replay));
      clock_ = {kGwReplaying, replay.rate, replay.seed};
      facts_.has_input_to_give = !replay.inputs.empty();
      player_.emplace(std::move(replay));
    } else if (!test_.record_input.empty()) {
      GW_RETURN_IF_ERROR(PrepareToWrite(test_.record_input));
      clock_.mode = kGwRecording;
      input_recorder_.emplace(test_.record_input, test_.rate);
    }
    GW_ASSIGN_OR_RETURN(recorder_, Recorder::Create(stem, player_.has_value()));
    GW_ASSIGN_OR_RETURN(game_, RunningGame::Start(test_, clock_, [this](std::string_view text) {
                          recorder_->AddOutput(text);
                        }));
    return absl::OkStatus();
  }

  absl::StatusOr<std::optional<DecodedFrame>> Next() override {
    while (game_ != nullptr && (stop_ == nullptr || !stop_->load()) && !IsOver()) {
      const GwMessage* message = game_->NextMessage();
      if (game_->output().failure().has_value() && !failed_at_.has_value())
        failed_at_ = facts_.frames;
      if (message != nullptr && game_->grabbed() && clock_.mode != kGwFreely) {
        RefuseGrabbed();
      } else if (message != nullptr) {
        if (message->news == kGwPixels) return Take(*message);
        if (message->news == kGwSwapped) NoteSwap(*message);
        if (message->news == kGwUnreadable)
          facts_.obstacle = static_cast<GwObstacle>(message->detail);
      } else if (game_->gone() ||
                 game_->silent_seconds() >
                     (failed_at_.has_value() ? kSecondsAfterFailure : test_.timeout_seconds)) {
        facts_.end = game_->gone() ? RunFacts::End::kByItself : RunFacts::End::kHung;
        break;
      }
    }
    GW_RETURN_IF_ERROR(Close());
    return std::nullopt;
  }

  absl::Status Close() override {
    if (game_ == nullptr) return verdict_.status;
    const std::unique_ptr<RunningGame> game = std::move(game_);
    if (IsOver()) facts_.end = RunFacts::End::kAsPlanned;
    // Saved first, since a game may be slow to end, and the replay is small on a disk that is full.
    absl::Status saved = input_recorder_.has_value() ? input_recorder_->Finish() : absl::OkStatus();
    // What the game makes of a replay's last input is still to come.
    facts_.fault = game->End(player_.has_value() && player_->finished() ? kSecondsAfterFailure : 0);
    saved.Update(recorder_->Finish());

    facts_.passed = game->output().passed();
    facts_.failed_assertion = game->output().failure();
    if (player_.has_value()) facts_.drift = player_->Drift(game->gone());
    facts_.stem = recorder_->stem();
    verdict_ = JudgeRun(test_, facts_);
    if (!saved.ok()) verdict_.status = saved;
    return verdict_.status;
  }

  double frame_rate() const override { return clock_.rate; }
  std::optional<int64_t> expected_frames() const override {
    return player_.has_value() ? std::optional(player_->replay().frames) : std::nullopt;
  }
  std::vector<std::string> unseen() const override { return verdict_.unseen; }
  std::vector<Incident> incidents() const override { return verdict_.incidents; }

 private:
  bool IsOver() const {
    return facts_.obstacle.has_value() || (test_.seconds > 0 && time_ >= test_.seconds) ||
           (player_.has_value() && player_->finished()) ||
           (failed_at_.has_value() && facts_.frames >= *failed_at_ + kFramesAfterFailure);
  }

  // Since the first swap.
  double SecondsOf(const GwMessage& message) {
    if (!first_swap_.has_value()) first_swap_ = message.seconds;
    return message.seconds - *first_swap_;
  }

  // It is no error yet: the window may be a launcher's.
  void RefuseGrabbed() {
    game_->StopGrabbing();
    if (std::exchange(refused_grabbed_, true)) return;
    warn_(absl::StrCat(
        test_.name, ": its window is not drawn through OpenGL or Vulkan, so its input cannot be ",
        player_.has_value() ? "replayed" : "recorded"));
  }

  void NoteSwap(const GwMessage& swap) {
    const bool cannot_have_input =
        swap.detail == kGwNoSdl && (input_recorder_.has_value() || facts_.has_input_to_give);
    if (cannot_have_input && !first_swap_.has_value()) {
      warn_(absl::StrCat(test_.name, ": its input cannot be ",
                         player_.has_value() ? "replayed" : "recorded",
                         ", since its window is not one of a shared SDL 2 or SDL 3"));
    }
    if (game_->grabbed() && !facts_.grabbed && test_.capture == CaptureWay::kAuto) {
      warn_(absl::StrCat(
          test_.name, ": no frame comes through OpenGL or Vulkan, so its window is being grabbed"));
    }
    recorder_->AddSwap(SecondsOf(swap));
    facts_.other_windows |= swap.other_windows != 0;
    facts_.input_read |= swap.detail == kGwInputRead;
    facts_.grabbed |= game_->grabbed();
  }

  absl::StatusOr<std::optional<DecodedFrame>> Take(const GwMessage& swap) {
    const int64_t index = facts_.frames++;
    time_ = clock_.mode == kGwFreely ? std::max(time_, SecondsOf(swap))
                                     : static_cast<double>(index) / clock_.rate;
    const bool new_window = std::exchange(window_, swap.window) != swap.window && index > 0;
    const ImageView pixels = game_->Pixels();
    DecodedFrame frame = {.index = index,
                          .time = time_,
                          .image = FromScreen(pixels, kLongestRecordedSide),
                          .source_size = pixels.size,
                          .after_cut = swap.after_gap != 0 || new_window};
    facts_.gaps += swap.after_gap;
    game_->Reply(player_.has_value() ? player_->Follow(frame.image) : GwReply());
    if (input_recorder_.has_value()) input_recorder_->Add(swap.inputs, frame.image);
    GW_RETURN_IF_ERROR(recorder_->AddFrame(frame.image, time_));
    return frame;
  }

  const PlayTest test_;
  const std::atomic<bool>* const stop_;
  const std::function<void(std::string_view)> warn_;
  RunningGame::Clock clock_;
  std::optional<ReplayPlayer> player_;
  std::optional<InputRecorder> input_recorder_;
  std::unique_ptr<Recorder> recorder_;
  std::unique_ptr<RunningGame> game_;  // Null once it has ended.
  std::optional<double> first_swap_;
  double time_ = 0;
  uint64_t window_ = 0;
  bool refused_grabbed_ = false;
  std::optional<int64_t> failed_at_;
  RunFacts facts_;
  RunVerdict verdict_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Recording>> StartGame(const PlayTest& test, const StemChooser& stem,
                                                     const ReadOptions& options,
                                                     std::function<void(std::string_view)> warn) {
  auto game = std::make_unique<Game>(test, options.stop, std::move(warn));
  GW_RETURN_IF_ERROR(game->Start(stem));
  return game;
}

}  // namespace glitchwatch
