#include "capture/explore/explore.h"

#include <algorithm>
#include <numeric>

#include "absl/strings/str_format.h"
#include "base/files/atomic_file.h"
#include "base/status.h"
#include "base/stopwatch.h"
#include "base/text/text.h"
#include "capture/explore/hunt.h"
#include "capture/explore/route_files.h"

namespace glitchwatch {
namespace {

// A game that so many runs in a row end within so many steps ends whatever is pressed.
constexpr int kMostShortRuns = 8;
constexpr size_t kStepsOfAShortRun = 5;
// A control is named if it found this share of what the best one did.
constexpr float kShareOfAWorkingControl = 0.1F;

// Starts the game again and again, for as long as the expedition has time.
class RouteRuns {
 public:
  RouteRuns(const ExploreOptions& options, PilotedRun run, Expedition& expedition,
            const Progress& progress)
      : options_(options), run_(std::move(run)), expedition_(expedition), progress_(progress) {}

  ScanInput Next() {
    Route& route = routes_.emplace_back();
    route.name = run_.test.name = RouteName(routes_.size());
    route.replay = run_.test.record_input =
        options_.scan.output / "replays" / (route.name + ".replay");
    *facts_ = {};
    regularity_.clear();
    const auto warn = [this](std::string_view text) {
      progress_.note(absl::StrCat("warning: ", text));
    };
    ScanInput input = run_.Input(options_.scan.config, {options_.scan.output, routes_.size(), warn},
                                 pilot_ = expedition_.BeginRun(), facts_);
    input.on_result = [this](const Result& result) {
      const Score* score = std::get_if<Score>(&result);
      if (score != nullptr && score->regularity < kUnusualRegularity)
        regularity_[score->frame] = score->regularity;
    };
    input.next = [this, recorded = input.recorded](const InputSummary& summary) {
      End(summary, *recorded);
      return After(summary);
    };
    return input;
  }

  Progress::Update Describe() const {
    const PlaceCoverage& coverage = expedition_.coverage();
    Progress::Update update = {
        absl::StrFormat("Exploring: %.0f of %.0f seconds, %s, route %d", coverage.seconds,
                        options_.seconds, Counted(coverage.places(), "place"), routes_.size())};
    if (coverage.seconds > 1)
      update.seconds_left =
          stopwatch_.Seconds() * std::max(0.0, options_.seconds / coverage.seconds - 1);
    return update;
  }

  const PilotedRun& run() const { return run_; }
  // Each run's, whether it is to be kept or not.
  const std::vector<Route>& routes() const { return routes_; }

 private:
  void End(const InputSummary& summary, const std::filesystem::path& recording) {
    Route& route = routes_.back();
    route.recording = recording;
    route.seconds = static_cast<double>(facts_->frames) / run_.test.rate;
    route.faulty = !summary.events.empty();
    if (facts_->loose) run_.test.capture = CaptureWay::kWindow;
    for (const auto& [frame, regularity] : regularity_) {
      const double wrongness = 1 - regularity / kUnusualRegularity;
      expedition_.Suspect(frame, static_cast<float>(wrongness * wrongness));
    }
    expedition_.EndRun(!pilot_->finished() && !facts_->passed);
    const size_t steps = expedition_.trails().back().steps.size();
    short_runs_ = steps < kStepsOfAShortRun ? short_runs_ + 1 : 0;
  }

  // If it cannot go on and no result says why, what follows is an error, so that it cannot pass.
  std::optional<ScanInput> After(const InputSummary& summary) {
    if (!expedition_.has_time_left() || progress_.StopRequested() || !summary.status.ok())
      return std::nullopt;
    const bool started = !expedition_.trails().back().steps.empty();
    if (started && facts_->input_read && short_runs_ < kMostShortRuns) return Next();
    const std::string cause = absl::StrFormat(
        "explored for only %.0f of %.0f seconds, since the game %s", expedition_.coverage().seconds,
        options_.seconds,
        !started ? "did not get to the start"
                 : (facts_->input_read ? "keeps ending at once" : "takes no input"));
    if (std::ranges::any_of(summary.events, &KeptEvent::fails) && options_.open_stream) {
      progress_.note("warning: " + cause);
      return std::nullopt;
    }
    const std::string name = RouteName(routes_.size() + 1);
    return ScanInput{
        .name = name, .test_name = name, .live = true, .open = [=](const ReadOptions&) {
          return About(name, absl::FailedPreconditionError("was not started: " + cause));
        }};
  }

  const ExploreOptions& options_;
  PilotedRun run_;
  Expedition& expedition_;
  const Progress& progress_;
  const Stopwatch stopwatch_;
  std::vector<Route> routes_;
  int short_runs_ = 0;  // In a row.

  // Of the latest run.
  std::shared_ptr<Pilot> pilot_;
  const std::shared_ptr<RunFacts> facts_ = std::make_shared<RunFacts>();
  std::map<int64_t, double>
      regularity_;  // By frame, where it was unusual. The scorer's threads fill it.
};

// As Scan, with nothing judged but how each run ended.
absl::Status RecordOnly(ScanInput first, const Progress& progress) {
  for (std::optional<ScanInput> input = std::move(first); input.has_value();) {
    GW_ASSIGN_OR_RETURN(const std::unique_ptr<Recording> game,
                        input->open({.stop = progress.stop}));
    absl::Status status = ForEachFrame(*game, progress, [&progress](const DecodedFrame&) {
      progress.update({});
      return absl::OkStatus();
    });
    status.Update(game->Close());
    if (!absl::IsCancelled(status)) GW_RETURN_IF_ERROR(status);
    if (const std::vector<std::string> unseen = game->unseen(); !unseen.empty())
      progress.note(absl::StrCat("warning: ", input->name, " ", unseen.front()));
    InputSummary summary;
    for (const Incident& incident : game->incidents()) {
      progress.note(absl::StrCat("warning: ", input->name, ": ", incident.look));
      summary.events.emplace_back().inspector = incident.inspector;
    }
    std::optional<ScanInput> next = input->next(summary);
    input = std::move(next);
  }
  return absl::OkStatus();
}

std::vector<std::string> WorkingControls(const Explorer& explorer) {
  std::vector<int> order(explorer.controls().size());
  std::iota(order.begin(), order.end(), 0);
  const auto found = [&explorer](int control) { return explorer.effects().found_with(control); };
  std::ranges::stable_sort(order, std::greater(), found);
  std::vector<std::string> names;
  for (const int control : order) {
    if (found(control) > kShareOfAWorkingControl * found(order.front()))
      names.push_back(explorer.controls()[control].name);
  }
  return names;
}

std::vector<Route> RoutesToKeep(const std::vector<Route>& all, const Expedition& expedition) {
  std::vector<bool> keep;
  std::ranges::transform(all, std::back_inserter(keep), &Route::faulty);
  keep = expedition.TrailsToKeep(std::move(keep));
  std::vector<Route> kept;
  for (size_t i = 0; i < all.size(); ++i) {
    if (keep[i] && all[i].seconds > 0) kept.push_back(all[i]);
  }
  return kept;
}

}  // namespace

absl::StatusOr<Explored> Explore(const ExploreOptions& options, const Progress& progress) {
  if (options.test.command.empty()) return absl::InvalidArgumentError("no game was given");
  GW_ASSIGN_OR_RETURN(std::vector<Control> controls, ParseControls(options.keys));
  PilotedRun run = {options.test};
  if (!options.test.script.empty()) {
    GW_ASSIGN_OR_RETURN(Script script, Script::Load(options.test.script));
    run.script = std::make_shared<Script>(std::move(script));
  }
  Expedition expedition(std::move(controls),
                        {.seconds = options.seconds,
                         .seed = options.seed,
                         .rate = options.test.rate,
                         .screens = options.scan.config.screens,
                         .longest_screen_seconds = options.test.timeout_seconds});
  RouteRuns runs(options, std::move(run), expedition, progress);
  Progress of_runs = progress;
  of_runs.update = [&](const Progress::Update&) { progress.update(runs.Describe()); };
  Explored explored;
  const ScanInput first = runs.Next();
  if (options.open_stream) {
    GW_ASSIGN_OR_RETURN(explored.summary,
                        Scan({&first, 1}, options.scan, options.open_stream, of_runs));
  } else {
    GW_RETURN_IF_ERROR(RecordOnly(first, of_runs));
  }

  explored.routes = RoutesToKeep(runs.routes(), expedition);
  if (explored.routes.empty()) return explored;
  const std::filesystem::path& output = options.scan.output;
  explored.coverage = expedition.coverage();
  explored.working_controls = WorkingControls(expedition.explorer());
  RemoveOtherRoutes(output, explored.routes, runs.routes().size());
  GW_RETURN_IF_ERROR(
      WriteSuite(explored.suite = output / "suite.ini", options.test, explored.routes));
  GW_RETURN_IF_ERROR(WriteFileAtomically(explored.coverage_picture = output / "coverage.png",
                                         explored.coverage.Png()));
  GW_RETURN_IF_ERROR(WriteFileAtomically(output / "coverage.csv", explored.coverage.Csv()));
  if (expedition.missed_returns() > 0) {
    progress.note(absl::StrCat("note: ", Counted(expedition.missed_returns(), "route"),
                               " led elsewhere when played again, so the game is not repeatable"));
  }
  GW_ASSIGN_OR_RETURN(explored.shortest, Hunt(options, runs.run(), expedition, explored.summary,
                                              output / "shortest", progress));
  return explored;
}

}  // namespace glitchwatch
