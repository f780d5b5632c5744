#include "capture/game.h"

#include <algorithm>
#include <iterator>
#include <span>
#include <utility>

#include "absl/time/clock.h"
#include "base/status.h"
#include "capture/link/monotonic_clock.h"
#include "capture/raw_frames.h"
#include "capture/replay/input_recorder.h"
#include "capture/replay/replay_player.h"
#include "capture/running_game.h"
#include "capture/shots/shot_taker.h"
#include "capture/timing/frame_timer.h"
#include "capture/verdict.h"
#include "media/pictures/gray_copy.h"
#include "media/sources/from_screen.h"

namespace glitchwatch {
namespace {

// After a failed assertion, the frame that shows it is still to come.
constexpr int kFramesAfterFailure = 2;
constexpr double kSecondsAfterFailure = 2;
// After success, frames are not judged, but a last shot settles, and a crash on the way out or a
// failure still counts.
constexpr double kSecondsAfterPass = kSecondsToSettle;

// Takes each frame from the game to the recorders and the replay, and decides when the run is over.
class Game final : public Recording {
 public:
  Game(PlayTest test, RunSetup setup, const ReadOptions& options)
      : test_(std::move(test)),
        setup_(std::move(setup)),
        stop_(options.stop),
        shots_(setup_.shots) {
    if (options.details) detail_clock_.emplace();
  }
  ~Game() override { Close().IgnoreError(); }

  absl::Status Start() {
    GW_RETURN_IF_ERROR(SetClock());
    if (!test_.record_input.empty()) GW_RETURN_IF_ERROR(PrepareToWrite(test_.record_input));
    if (!test_.raw_frames.empty()) {
      GW_ASSIGN_OR_RETURN(raw_frames_, RawFrames::Create(test_.raw_frames));
    }
    GW_ASSIGN_OR_RETURN(recorder_, Recorder::Create(setup_.stem, IsDriven()));
    setup_.shots->Clear();
    return Launch();
  }

  absl::StatusOr<std::optional<DecodedFrame>> Next() override {
    if (game_ != nullptr) CountPlay();
    while (game_ != nullptr && (stop_ == nullptr || !stop_->load()) && !IsOver()) {
      const GwMessage* message = game_->NextMessage();
      if (game_->output().failure().has_value() && !failed_at_.has_value())
        failed_at_ = facts_.frames;
      facts_.passed = game_->output().passed_at().has_value();
      if (message == nullptr) {
        if (game_->silent_seconds() > test_.timeout_seconds && CanStartAgainLoosely()) {
          GW_RETURN_IF_ERROR(StartAgainLoosely());
        }
        if (HasEnded()) break;
      } else if (game_->grabbed() && CanStartAgainLoosely()) {
        GW_RETURN_IF_ERROR(StartAgainLoosely());
      } else if (game_->grabbed() && clock_.mode != kGwFreely) {
        RefuseGrabbed();
      } else if (message->news == kGwPixels) {
        DecodedFrame frame = Take(*message);
        if (!IsAfterPass(*message)) return Keep(std::move(frame));
        cut_ = true;
        if (!passed_time_.has_value()) passed_time_ = time_;
      } else {
        Note(*message);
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
    facts_.input_read |= game->window_input().reached();
    facts_.inputs_missed = game->window_input().missed();
    // What the game makes of the last input is still to come.
    facts_.fault = game->End(IsInputOver() ? kSecondsAfterFailure : 0);
    saved.Update(recorder_->Finish(log_.Finish(game->process())));
    for (const GameOutput::Shot& shot : std::span(game->output().shots()).subspan(shots_begun_))
      shots_.Begin(shot.name);
    shots_.Finish();

    facts_.passed = game->output().passed_at().has_value();
    facts_.failed_assertion = game->output().failure();
    if (player_.has_value()) facts_.drift = player_->Drift(game->gone() && !facts_.passed);
    const bool ended_well = facts_.fault.value_or("").empty() &&
                            (facts_.end == RunFacts::End::kByItself || IsInputOver());
    if (setup_.pilot != nullptr && ended_well && !facts_.passed &&
        !facts_.failed_assertion.has_value())
      facts_.failed_assertion = setup_.pilot->unfinished_business();
    facts_.stem = recorder_->stem();
    if (setup_.on_end) setup_.on_end(facts_);
    verdict_ = JudgeRun(test_, facts_);
    std::ranges::copy(shots_.lost(), std::back_inserter(verdict_.unseen));
    std::ranges::copy(shots_.notes(), std::back_inserter(verdict_.notes));
    for (const std::filesystem::path& file : log_.UnwrittenFiles()) {
      verdict_.unseen.push_back(
          absl::StrCat("wrote nothing to its log file ", file.string(), "; check the path"));
    }
    if (!saved.ok()) verdict_.status = saved;
    return verdict_.status;
  }

  double frame_rate() const override { return clock_.rate; }
  std::optional<int64_t> expected_frames() const override {
    return player_.has_value() ? std::optional(player_->replay().frames) : std::nullopt;
  }
  std::vector<std::string> notes() const override { return verdict_.notes; }
  std::vector<std::string> unseen() const override { return verdict_.unseen; }
  std::vector<Incident> incidents() const override { return verdict_.incidents; }
  int64_t passed_over() const override { return facts_.passed_over; }

 private:
  // By a replay or a pilot, and not by a person.
  bool IsDriven() const { return player_.has_value() || setup_.pilot != nullptr; }
  bool IsInputOver() const {
    return player_.has_value() ? player_->finished() : IsDriven() && setup_.pilot->finished();
  }

  absl::Status SetClock() {
    clock_ = {.rate = test_.rate, .date = absl::ToUnixSeconds(absl::Now())};
    if (!test_.replay.empty()) {
      GW_ASSIGN_OR_RETURN(Replay replay, Replay::Load(test_.replay));
      clock_ = {kGwReplaying, replay.rate, replay.seed,
                replay.date == Replay::Date::kNow ? clock_.date : replay.fixed_date};
      facts_.has_input_to_give = !replay.inputs.empty();
      facts_.rest = replay.rest;
      test_.own_home |= replay.own_home;
      if (replay.loose && test_.capture == CaptureWay::kAuto) test_.capture = CaptureWay::kWindow;
      player_.emplace(std::move(replay));
    } else if (setup_.pilot != nullptr) {
      clock_ = {.mode = kGwReplaying, .rate = test_.rate, .date = Replay().fixed_date};
      facts_.has_input_to_give = true;
    } else if (!test_.record_input.empty()) {
      clock_.mode = kGwRecording;
    }
    return absl::OkStatus();
  }

  absl::Status Launch() {
    if (test_.capture == CaptureWay::kWindow && clock_.mode != kGwFreely) {
      clock_.mode = kGwFreely;
      clock_.loose = facts_.loose = true;
    }
    if (!test_.record_input.empty()) {
      input_recorder_.emplace(test_.record_input,
                              Replay{.rate = clock_.rate,
                                     .fixed_date = clock_.date,
                                     .loose = clock_.loose,
                                     .own_home = test_.own_home || !test_.home.empty()});
    }
    swap_timer_.emplace(clock_.mode);
    frame_timer_.emplace(clock_.mode);
    GW_ASSIGN_OR_RETURN(game_,
                        RunningGame::Start(test_, clock_, log_, [this](std::string_view line) {
                          recorder_->AddOutput(line);
                          log_.AddPrinted(line);
                        }));
    return absl::OkStatus();
  }

  // A game that cannot be hooked has been given a clock that no frame moves on.
  bool CanStartAgainLoosely() const {
    return setup_.pilot != nullptr && test_.capture == CaptureWay::kAuto && facts_.frames == 0 &&
           !game_->gone();
  }

  absl::Status StartAgainLoosely() {
    setup_.warn(absl::StrCat(test_.name,
                             ": no frame comes through OpenGL or Vulkan, so it is started again "
                             "with --capture window"));
    std::exchange(game_, nullptr)->End(0);
    test_.capture = CaptureWay::kWindow;
    return verdict_.status = Launch();
  }

  bool IsOver() const {
    // After a script, it plays on for its --seconds.
    const bool plays_on = setup_.pilot != nullptr && test_.seconds > 0 &&
                          !setup_.pilot->unfinished_business().has_value();
    if (facts_.obstacle.has_value() || played_ || facts_.seconds_without_play.has_value() ||
        (IsInputOver() && !plays_on))
      return true;
    if (failed_at_.has_value()) return facts_.frames >= *failed_at_ + kFramesAfterFailure;
    return passed_time_.has_value() && time_ - *passed_time_ >= kSecondsAfterPass;
  }

  // With --seconds, a game that never gets to play has to end too.
  void CountPlay() {
    if (test_.seconds <= 0 || facts_.frames == 0) return;
    if (setup_.pilot != nullptr && !IsInputOver()) return;
    played_ = setup_.play->HasPlayed(test_.seconds + piloted_until_, facts_.frames - 1, time_,
                                     test_.timeout_seconds, stop_);
    const double waited = setup_.play->SecondsSincePlay();
    if (!played_ && (setup_.play->stuck() ||
                     waited > std::max(test_.timeout_seconds, test_.longest_screen_seconds)))
      facts_.seconds_without_play = waited;
  }

  // For when there is no message. Notes how.
  bool HasEnded() {
    const bool asserted = failed_at_.has_value() || (facts_.passed && facts_.frames > 0);
    if (game_->gone()) {
      facts_.end = RunFacts::End::kByItself;
    } else if (game_->silent_seconds() >
                   (asserted ? kSecondsAfterFailure : test_.timeout_seconds) &&
               MonotonicSeconds() - game_->output().passed_at().value_or(0) > kSecondsAfterPass) {
      facts_.end = asserted ? RunFacts::End::kAsPlanned : RunFacts::End::kHung;
    }
    return facts_.end != RunFacts::End::kStopped;
  }

  // Whether a line that has been read was printed before the swap. Frames may have waited for a
  // while, unless the game waits for each.
  bool CameBefore(double printed_at, const GwMessage& swap) const {
    return clock_.mode != kGwFreely || printed_at < swap.seconds;
  }

  bool IsAfterPass(const GwMessage& swap) const {
    const std::optional<double> passed_at = game_->output().passed_at();
    return passed_at.has_value() && !failed_at_.has_value() && facts_.frames > 0 &&
           CameBefore(*passed_at, swap);
  }

  // It is no error yet: the window may be a launcher's.
  void RefuseGrabbed() {
    game_->StopGrabbing();
    if (std::exchange(refused_grabbed_, true)) return;
    setup_.warn(absl::StrCat(
        test_.name, ": its window is not drawn through OpenGL or Vulkan, so its input cannot be ",
        IsDriven() ? "replayed" : "recorded", " by its clock; --capture window does it loosely"));
  }

  void Note(const GwMessage& message) {
    if (message.news == kGwUnreadable) facts_.obstacle = static_cast<GwObstacle>(message.detail);
    if (IsAfterPass(message)) return;
    if (message.news == kGwSwapped) NoteSwap(message);
    if (message.news == kGwLost) {
      ++facts_.lost;
      cut_ = true;
    }
  }

  void NoteSwap(const GwMessage& swap) {
    if (game_->grabbed() && !facts_.grabbed && test_.capture == CaptureWay::kAuto) {
      setup_.warn(absl::StrCat(
          test_.name, ": no frame comes through OpenGL or Vulkan, so its window is being grabbed"));
    }
    if (!first_swap_.has_value()) first_swap_ = swap.seconds;
    recorder_->AddSwap(swap_timer_->Add(swap));
    facts_.passed_over += swap.passed_over != 0 ? 1 : 0;
    if (clock_.mode == kGwFreely) {
      facts_.held_seconds = swap.held_seconds;
      facts_.seconds = swap.seconds - *first_swap_;
    }
    facts_.other_windows |= swap.other_windows != 0;
    facts_.input_read |= swap.detail == kGwInputRead;
    facts_.grabbed |= game_->grabbed();
  }

  // Lets the game go on.
  DecodedFrame Take(const GwMessage& swap) {
    time_ = clock_.mode == kGwFreely
                ? std::max(time_, swap.seconds - first_swap_.value_or(swap.seconds))
                : static_cast<double>(steps_++) / clock_.rate;
    cut_ |= std::exchange(window_, swap.window) != swap.window && facts_.frames > 0;
    const ImageView pixels = game_->Pixels();
    DecodedFrame frame = {.time = time_,
                          .image = FromScreen(pixels, kLongestRecordedSide),
                          .source_size = pixels.size,
                          .wall_time = frame_timer_->Add(swap)};
    if (detail_clock_.has_value() && detail_clock_->IsDue(time_) && frame.image.size != pixels.size)
      frame.detail = GrayCopy(FromScreen(pixels, 2 * DetailClock::kEnoughSide - 1));
    for (const std::vector<GameOutput::Shot>& asked = game_->output().shots();
         shots_begun_ < asked.size() && CameBefore(asked[shots_begun_].asked_at, swap);)
      shots_.Begin(asked[shots_begun_++].name);
    shots_.Add(pixels, time_);
    PassInput(swap, pixels, frame.image);
    return frame;
  }

  // Keeps what the game was given for this frame, and replies with what it gets for the next.
  void PassInput(const GwMessage& swap, const ImageView& pixels, const Image& picture) {
    if (input_recorder_.has_value()) {
      if (!IsDriven()) given_ = game_->Heard();
      input_recorder_->Add(given_, picture);
    }
    GwReply reply = {};
    if (player_.has_value()) {
      reply = player_->Follow(picture);
      if (const std::string* shot = player_->ShotDue()) shots_.Begin(*shot);
    } else if (setup_.pilot != nullptr && !IsInputOver()) {
      reply.inputs = AskPilot(pixels, picture);
    }
    given_ = reply.inputs;
    game_->Reply(reply);
    if (swap.detail == kGwNoSdl && facts_.frames == 0 && input_recorder_.has_value() &&
        !game_->window_input().reached()) {
      setup_.warn(absl::StrCat(test_.name,
                               ": its input cannot be recorded, since it has neither an X window "
                               "nor one of a shared SDL 2 or SDL 3"));
    }
  }

  GwInputs AskPilot(const ImageView& pixels, const Image& picture) {
    if (facts_.frames == 0) hands_.PlaceAt({pixels.size.width / 2, pixels.size.height / 2});
    const Pilot::Cue cue = setup_.pilot->Follow({facts_.frames, pixels, shots_.busy()}, hands_);
    piloted_until_ = time_;
    facts_.rest = setup_.pilot->rest();
    if (cue.shot.has_value()) shots_.Begin(*cue.shot);
    if (input_recorder_.has_value()) {
      input_recorder_->SetRest(facts_.rest);
      if (cue.shot.has_value()) input_recorder_->AddShotAfter(*cue.shot);
      if (cue.awaited) input_recorder_->MarkAwaited(picture);
    }
    return hands_.Take();
  }

  absl::StatusOr<std::optional<DecodedFrame>> Keep(DecodedFrame frame) {
    frame.index = facts_.frames++;
    log_.MoveTo({frame.index, frame.time});
    frame.after_cut = std::exchange(cut_, false);
    GW_RETURN_IF_ERROR(recorder_->AddFrame(frame.image, frame.time));
    if (raw_frames_.has_value()) GW_RETURN_IF_ERROR(raw_frames_->Add(frame.image));
    return frame;
  }

  PlayTest test_;
  const RunSetup setup_;
  const std::atomic<bool>* const stop_;
  RunLog log_{test_};
  std::optional<DetailClock> detail_clock_;  // If details are wanted.
  ShotTaker shots_;
  size_t shots_begun_ = 0;
  RunningGame::Clock clock_;
  std::optional<ReplayPlayer> player_;
  std::optional<InputRecorder> input_recorder_;
  Hands hands_;               // The pilot's.
  GwInputs given_ = {};       // For the frame that is to come.
  double piloted_until_ = 0;  // The time of the last frame that the pilot saw.
  std::unique_ptr<Recorder> recorder_;
  std::optional<RawFrames> raw_frames_;
  std::unique_ptr<RunningGame> game_;  // Null once it has ended.
  std::optional<double> first_swap_;
  std::optional<FrameTimer> swap_timer_, frame_timer_;
  int64_t steps_ = 0;
  double time_ = 0;      // Of the last frame, by the game's clock.
  bool cut_ = false;     // The next frame does not follow from the last that was kept.
  bool played_ = false;  // For its --seconds.
  std::optional<double> passed_time_;
  uint64_t window_ = 0;
  bool refused_grabbed_ = false;
  std::optional<int64_t> failed_at_;
  RunFacts facts_;
  RunVerdict verdict_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Recording>> StartGame(const PlayTest& test, RunSetup setup,
                                                     const ReadOptions& options) {
  auto game = std::make_unique<Game>(test, std::move(setup), options);
  GW_RETURN_IF_ERROR(game->Start());
  return game;
}

}  // namespace glitchwatch
