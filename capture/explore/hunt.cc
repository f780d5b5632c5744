#include "capture/explore/hunt.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "base/files/atomic_file.h"
#include "base/status.h"
#include "base/text/text.h"
#include "capture/explore/shorten.h"
#include "capture/explore/step_pilot.h"

namespace glitchwatch {
namespace {

constexpr size_t kMostBugsHunted = 4;
// A trial stands idle for this long after its steps, since a detector needs a moment to be sure.
constexpr double kSecondsAfterTrial = 1.5;

// These go by the machine, the model or an approved run, and not by the way that the game is
// played.
bool CanBeHunted(const KeptEvent& event) {
  return event.fails && !IsOneOf(event.inspector, {"hitch", "low_frame_rate", "model_fit",
                                                   "baseline", "replay_drift"});
}

struct Quarry {
  const KeptEvent* event;
  const Trail* trail;
};

// The earliest sighting of each of the worst bugs.
std::vector<Quarry> ChooseQuarry(const Summary& summary, const std::vector<Trail>& trails) {
  std::vector<Quarry> quarry;
  for (const std::vector<Summary::Listed>& bug : summary.Bugs()) {
    std::optional<Quarry> earliest;
    for (const auto& [input, event] : bug) {
      const auto run = static_cast<size_t>(input - summary.inputs.data());
      if (run < trails.size() && !trails[run].steps.empty() && CanBeHunted(*event) &&
          (!earliest.has_value() || event->first_frame < earliest->event->first_frame))
        earliest = {event, &trails[run]};
    }
    if (earliest.has_value() && quarry.size() < kMostBugsHunted) quarry.push_back(*earliest);
  }
  return quarry;
}

// Plays trials for one bug, and keeps the replay of the last that showed it.
class Trials {
 public:
  Trials(const ExploreOptions& options, PilotedRun run, const Expedition& expedition,
         const KeptEvent& bug, ShortestReplay& kept, const Progress& progress)
      : options_(options),
        run_(std::move(run)),
        expedition_(expedition),
        bug_(bug),
        kept_(kept),
        scan_(options.scan),
        quiet_{.stop = progress.stop} {
    scan_.output = HiddenBeside(options.scan.output / "trial");
    scan_.captioned_videos = false;
    scan_.baselines.clear();
    run_.test.name = "trial";
    run_.test.record_input = scan_.output / "trial.replay";
  }
  Trials(const Trials&) = delete;
  Trials& operator=(const Trials&) = delete;
  ~Trials() {
    std::error_code ignored;
    std::filesystem::remove_all(scan_.output, ignored);
  }

  std::optional<size_t> Play(std::span<const Step> steps) {
    if (!status_.ok() || quiet_.StopRequested()) return std::nullopt;
    const int rate = run_.test.rate;
    const size_t idle = expedition_.StepAt({}, static_cast<int64_t>(kSecondsAfterTrial * rate));
    Trail played;
    const auto source = [&](const StepPictures& pictures) -> std::optional<Step> {
      const size_t number = played.steps.size();
      if (number == 0) played.first_frame = pictures.frame;
      if (number > steps.size() + idle) return std::nullopt;
      return played.steps.emplace_back(number < steps.size() ? steps[number] : Step());
    };
    const auto pilot = std::make_shared<StepPilot>(expedition_.explorer().controls(), rate, source);
    if (bug_.inspector == "nearly_frozen") pilot->MarkStuck();
    const auto facts = std::make_shared<RunFacts>();
    const ScanInput input = run_.Input(
        scan_.config, {.output = scan_.output, .warn = [](std::string_view) {}}, pilot, facts);
    const absl::StatusOr<Summary> summary = Scan({&input, 1}, scan_, options_.open_stream, quiet_);
    status_ = summary.status();
    if (!summary.ok() || !summary->inputs.front().status.ok()) return std::nullopt;
    const std::vector<KeptEvent>& events = summary->inputs.front().events;
    const auto again = std::ranges::find_if(events, [this](const KeptEvent& event) {
      return event.inspector == bug_.inspector && event.look == bug_.look;
    });
    if (again == events.end()) return std::nullopt;
    std::error_code error;
    std::filesystem::create_directories(kept_.replay.parent_path(), error);
    std::filesystem::rename(run_.test.record_input, kept_.replay, error);
    if (error) status_ = absl::ErrnoToStatus(error.value(), kept_.replay.string());
    kept_.seconds = static_cast<double>(facts->frames) / rate;
    return expedition_.StepAt(played, again->last_frame) + 1;
  }

  const absl::Status& status() const { return status_; }

 private:
  const ExploreOptions& options_;
  PilotedRun run_;
  const Expedition& expedition_;
  const KeptEvent& bug_;
  ShortestReplay& kept_;
  ScanOptions scan_;
  const Progress quiet_;
  absl::Status status_;
};

}  // namespace

absl::StatusOr<std::vector<ShortestReplay>> Hunt(
    const ExploreOptions& options, const PilotedRun& run, const Expedition& expedition,
    const Summary& summary, const std::filesystem::path& folder, const Progress& progress) {
  const double seconds = options.hunt_seconds.value_or(options.seconds);
  std::vector<ShortestReplay> found;
  if (seconds <= 0) return found;
  const std::vector<Quarry> quarry = ChooseQuarry(summary, expedition.trails());
  for (const auto& [event, trail] : quarry) {
    if (progress.StopRequested()) break;
    progress.update({absl::StrCat("Looking for the shortest way to bug ", event->bug)});
    const size_t budget =
        expedition.StepAt({}, static_cast<int64_t>(seconds * run.test.rate)) / quarry.size();
    const size_t count = expedition.StepAt(*trail, event->last_frame) + 1;
    ShortestReplay kept = {event->Title(), folder / absl::StrFormat("bug-%d.replay", event->bug)};
    Trials trials(options, run, expedition, *event, kept, progress);
    const bool shown = Shorten(*trail, count, budget, [&trials](std::span<const Step> some) {
                         return trials.Play(some);
                       }).has_value();
    GW_RETURN_IF_ERROR(trials.status());
    if (shown) {
      found.push_back(std::move(kept));
    } else if (!progress.StopRequested()) {
      progress.note(absl::StrCat("note: bug ", event->bug, ", ", event->Title(),
                                 ", did not show when its route was played again"));
    }
  }
  return found;
}

}  // namespace glitchwatch
