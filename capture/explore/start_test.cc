#include "capture/explore/start_test.h"

#include "base/status.h"
#include "capture/explore/expedition.h"
#include "capture/script/script_pilot.h"

namespace glitchwatch {

absl::StatusOr<std::unique_ptr<Recording>> StartTest(const PlayTest& test, RunSetup setup,
                                                     const ReadOptions& options) {
  if (test.script.empty()) return StartGame(test, std::move(setup), options);
  GW_ASSIGN_OR_RETURN(Script script, Script::Load(test.script));
  PlayTest scripted = test;
  std::shared_ptr<Pilot> next;
  if (const Script::Line* line = script.exploring()) {
    const double seconds = line->seconds > 0 ? line->seconds : test.seconds;
    if (seconds <= 0) {
      return absl::InvalidArgumentError(absl::StrCat(test.script.string(), ": line ", line->number,
                                                     ": say for how long, as in 'explore 60'"));
    }
    GW_ASSIGN_OR_RETURN(std::vector<Control> controls, ParseControls(""));
    const auto expedition = std::make_shared<Expedition>(
        std::move(controls), Expedition::Options{.seconds = seconds,
                                                 .rate = test.rate,
                                                 .longest_screen_seconds = test.timeout_seconds,
                                                 .one_run = true});
    next = expedition->BeginRun();
    // The run holds this, and so keeps the expedition for as long as its pilot.
    setup.on_end = [expedition, on_end = setup.on_end](const RunFacts& facts) {
      if (on_end) on_end(facts);
    };
    scripted.seconds = 0;
    scripted.own_home = true;
  }
  setup.pilot = std::make_shared<ScriptPilot>(std::make_shared<Script>(std::move(script)),
                                              test.rate, std::move(next));
  return StartGame(scripted, std::move(setup), options);
}

}  // namespace glitchwatch
