#include "capture/mutate/mutate.h"

#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "base/text/text.h"
#include "capture/mutate/first_play.h"
#include "capture/mutate/take.h"

namespace glitchwatch {
namespace {

// So many controls in a row tell that a way of redrawing does not work.
constexpr int kControlsToGiveUp = 4;
// Copies that part after this long are started again. Sooner, the game is not repeatable.
constexpr double kSecondsInStep = 20;
// So many runs in a row may yield nothing, or fail before their first clip.
constexpr int kMostBarrenRuns = 6;

class Mutator {
 public:
  Mutator(const MutateOptions& options, std::vector<Replay> replays, FaultSet& set,
          const Progress& progress)
      : options_(options),
        replays_(std::move(replays)),
        set_(set),
        progress_(progress),
        chooser_(options.seed) {}

  absl::StatusOr<Mutated> Run() {
    for (int barren = 0; !IsOver() && barren < kMostBarrenRuns;) {
      const int64_t before = set_.stills();
      failed_early_ = false;
      GW_RETURN_IF_ERROR(PlayOnce());
      barren = set_.stills() > before && !failed_early_ ? 0 : barren + 1;
    }
    if (set_.stills() == 0) {
      if (progress_.StopRequested()) return absl::CancelledError("stopped before the first fault");
      return absl::FailedPreconditionError(
          ever_trusted_
              ? "nothing that the game draws through OpenGL or Vulkan could be broken"
              : "no fault could be labelled: the game never draws one moment twice alike");
    }
    if (!IsOver())
      progress_.note("warning: the game keeps ending early, so there are fewer faults.");
    result_.stills = set_.stills();
    result_.clips = set_.clips();
    GW_RETURN_IF_ERROR(set_.Finish());
    return result_;
  }

 private:
  bool IsOver() const { return progress_.StopRequested() || result_.seconds >= options_.seconds; }

  absl::Status PlayOnce() {
    const Replay& replay = replays_[replay_];
    absl::StatusOr<std::unique_ptr<Stage>> stage =
        Stage::Start(options_.game, replay, way_, progress_.stop);
    if (progress_.StopRequested()) return absl::OkStatus();
    if (!stage.ok() && way_ == Redrawing::kCopies) {
      GiveUpCopies();
      return absl::OkStatus();
    }
    GW_RETURN_IF_ERROR(stage.status());
    Take take(replay.rate, chooser_, set_);
    const size_t played = replay_;
    GW_RETURN_IF_ERROR(Play(**stage, take));
    return take.Finish(played);
  }

  absl::Status Play(Stage& stage, Take& take) {
    const double start = result_.seconds;
    while (!IsOver() && !(stage.replay_finished() && take.has_had_a_stretch())) {
      const std::optional<DrawnMoment> moment = stage.Draw(take.Plan());
      if (!moment.has_value()) {
        NoteEnding(stage.ending(), result_.seconds - start);
        break;
      }
      GW_RETURN_IF_ERROR(take.Keep(*moment));
      ever_trusted_ |= take.trusted();
      result_.seconds += 1.0 / replays_[replay_].rate;
      ShowProgress();
      if (MustStartAgain(take, result_.seconds - start)) return absl::OkStatus();
    }
    replay_ = (replay_ + 1) % replays_.size();
    return absl::OkStatus();
  }

  // Exact labels are worth another start. If neither way gives them, the clock is held.
  bool MustStartAgain(const Take& take, double seconds) {
    if (way_ == Redrawing::kCopies) {
      if (take.lost_controls() < kControlsToGiveUp) return false;
      if (seconds < kSecondsInStep) GiveUpCopies();
      return true;
    }
    if (tried_copies_ || take.inexact_controls() < kControlsToGiveUp) return false;
    progress_.note("The game moves on while its clock is held, so three copies of it are run.");
    tried_copies_ = true;
    way_ = Redrawing::kCopies;
    return true;
  }

  // They have parted ways, or the game will not run twice at once.
  void GiveUpCopies() {
    progress_.note("The copies do not keep in step, so one is run, and its pictures are warped.");
    way_ = Redrawing::kHeldClock;
  }

  void NoteEnding(const Stage::Ending& ending, double seconds) {
    if (ending.fault.empty() || progress_.StopRequested()) return;
    failed_early_ = seconds < kStretchSeconds;
    if (way_ == Redrawing::kCopies && failed_early_) return GiveUpCopies();
    if (ending.mutation.kind == kGwNoMutation) {
      progress_.note(absl::StrCat("warning: the game ", ending.fault, "; it is started again."));
      return;
    }
    progress_.note(absl::StrCat("Skipped a mutation of the kind ", KindName(ending.mutation),
                                ": the game ", ending.fault, "."));
    chooser_.Ban(ending.mutation);
    ++result_.skipped;
  }

  void ShowProgress() const {
    progress_.update(
        {absl::StrFormat("Breaking the game: %.0f of %.0f seconds, %s", result_.seconds,
                         options_.seconds, Counted(set_.stills(), "fault")),
         stopwatch_.Seconds() * (options_.seconds / result_.seconds - 1)});
  }

  const MutateOptions& options_;
  const std::vector<Replay> replays_;
  FaultSet& set_;
  const Progress& progress_;
  const Stopwatch stopwatch_;
  MutationChooser chooser_;
  size_t replay_ = 0;
  Redrawing way_ = Redrawing::kHeldClock;
  bool tried_copies_ = false;
  bool ever_trusted_ = false;
  bool failed_early_ = false;  // The last run did.
  Mutated result_;
};

}  // namespace

absl::StatusOr<Mutated> Mutate(const MutateOptions& options, const Progress& progress) {
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<FaultSet> set, FaultSet::Create(options.output));
  std::vector<std::filesystem::path> paths = options.replays;
  if (paths.empty()) {
    GW_ASSIGN_OR_RETURN(paths, PlayFirst(options, progress));
  }
  std::vector<Replay> replays;
  for (const std::filesystem::path& path : paths) {
    GW_ASSIGN_OR_RETURN(replays.emplace_back(), Replay::Load(path));
  }
  if (replays.empty()) return absl::FailedPreconditionError("exploring found no route to play");
  return Mutator(options, std::move(replays), *set, progress).Run();
}

}  // namespace glitchwatch
