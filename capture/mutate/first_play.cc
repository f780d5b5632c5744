#include "capture/mutate/first_play.h"

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "capture/explore/explore.h"
#include "capture/game_input.h"

namespace glitchwatch {
namespace {

absl::Status RecordPerson(const PlayTest& test, double seconds, const std::filesystem::path& folder,
                          const Progress& progress) {
  progress.note(
      absl::StrFormat("Play for %.0f seconds, or until you quit. Your play is then "
                      "repeated with faults in it.",
                      seconds));
  const auto warn = [&progress](std::string_view text) {
    progress.note(absl::StrCat("warning: ", text));
  };
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Recording> game,
                      GameInput(test, Config::Default(), {.output = folder, .warn = warn})
                          .open({.stop = progress.stop}));
  while (true) {
    GW_ASSIGN_OR_RETURN(const std::optional<DecodedFrame> frame, game->Next());
    if (!frame.has_value() || frame->time >= seconds) return game->Close();
  }
}

}  // namespace

absl::StatusOr<std::vector<std::filesystem::path>> PlayFirst(const MutateOptions& options,
                                                             const Progress& progress) {
  const std::filesystem::path folder = options.output / "play";
  PlayTest test = options.game;
  test.name = "play";
  test.own_home = true;
  test.capture = CaptureWay::kHooks;
  if (!test.headless && test.script.empty() && options.keys.empty()) {
    test.record_input = folder / "play.replay";
    GW_RETURN_IF_ERROR(RecordPerson(test, options.seconds, folder, progress));
    return std::vector{test.record_input};
  }
  ExploreOptions exploring = {test, options.seconds, options.seed, options.keys};
  exploring.scan.output = folder;
  GW_ASSIGN_OR_RETURN(const Explored explored, Explore(exploring, progress));
  std::vector<std::filesystem::path> replays;
  replays.reserve(explored.routes.size());
  for (const Route& route : explored.routes) replays.push_back(route.replay);
  return replays;
}

}  // namespace glitchwatch
