#include "capture/explore/piloted_run.h"

#include "capture/script/script_pilot.h"

namespace glitchwatch {

ScanInput PilotedRun::Input(const Config& config, GameInputOptions options,
                            std::shared_ptr<Pilot> pilot, std::shared_ptr<RunFacts> facts) const {
  if (script != nullptr) pilot = std::make_shared<ScriptPilot>(script, test.rate, std::move(pilot));
  options.start = [pilot = std::move(pilot), facts = std::move(facts)](
                      const PlayTest& started, RunSetup setup, const ReadOptions& reading) {
    setup.pilot = pilot;
    setup.on_end = [facts, on_end = setup.on_end](const RunFacts& ended) {
      on_end(*facts = ended);
    };
    return StartGame(started, std::move(setup), reading);
  };
  PlayTest from_the_start = test;
  from_the_start.own_home = true;
  from_the_start.seconds = 0;
  return GameInput(std::move(from_the_start), config, options);
}

}  // namespace glitchwatch
