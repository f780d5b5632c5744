#include "scan/shots.h"

#include <algorithm>
#include <set>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/text/text.h"
#include "results/report/test_name.h"
#include "scan/still_inputs.h"

namespace glitchwatch {
namespace {

// For each shot. A game that stands still for longer has frozen.
constexpr double kLongestPoseSeconds = 10;

bool IsStillness(const Event& event) {
  return event.inspector == "frozen" || event.inspector == "nearly_frozen";
}

bool IsPose(const Event& event, std::span<const ShotFolder::Shot> shots) {
  if (!IsStillness(event)) return false;
  const auto within = std::ranges::count_if(shots, [&event](const ShotFolder::Shot& shot) {
    return event.start_time <= shot.time && shot.time <= event.end_time;
  });
  return event.end_time - event.start_time < kLongestPoseSeconds * static_cast<double>(within);
}

class ShotStream final : public FrameStream {
 public:
  explicit ShotStream(ResultCallback on_result) : on_result_(std::move(on_result)) {}

  const ModelInfo& model() const override { return model_; }
  const Thresholds& thresholds() const override { return thresholds_; }
  absl::Status Push(const Frame& frame) override {
    on_result_(Score{.frame = frame.index, .time = frame.time, .regularity = kNoRegularity});
    return absl::OkStatus();
  }
  absl::Status Cut() override { return absl::OkStatus(); }
  absl::Status Finish() override { return absl::OkStatus(); }

 private:
  const ResultCallback on_result_;
  const ModelInfo model_;
  const Thresholds thresholds_;
};

}  // namespace

void AllowForShots(const ScanInput& game, InputSummary& summary) {
  if (game.shots == nullptr || game.shots->saved().empty()) return;
  std::erase_if(summary.events,
                [&game](const Event& event) { return IsPose(event, game.shots->saved()); });
  if (game.repeatable || (summary.baseline.has_value() && !summary.baseline->runs.empty())) return;
  summary.baseline.reset();
  summary.gaps.push_back({Gap::Cause::kByShots,
                          "has no replay, so only its shots are compared",
                          {std::string(kBaselineInspector)}});
}

void AllowForRests(const ScanInput& game, InputSummary& summary) {
  if (game.rest == nullptr) return;
  const size_t rests = std::erase_if(summary.events, [&rest = *game.rest](const Event& event) {
    return IsStillness(event) && event.end_time - event.start_time <
                                     (event.inspector == "frozen" ? rest.still : rest.nearly_still);
  });
  if (rests == 0) return;
  summary.notes.push_back(absl::StrCat("stood still ", Counted(static_cast<int64_t>(rests), "time"),
                                       " for no longer than its input explains"));
}

ScanOptions OptionsForShots(ScanOptions options) {
  std::error_code ignored;
  std::erase_if(options.baselines, [&ignored](const std::filesystem::path& baseline) {
    return is_regular_file(baseline, ignored);
  });
  // A ticket's command plays the game again, which finds the shot's baseline by its name.
  for (const std::filesystem::path& folder : options.baselines)
    options.judging.insert(options.judging.end(), {"--baseline", folder});
  options.stills = true;
  options.captioned_videos = false;
  options.config.skips.clear();
  return options;
}

std::vector<ScanInput> ShotInputs(std::span<const ScanInput> games,
                                  std::span<const InputSummary> played,
                                  std::span<const std::string> approved) {
  std::vector<ScanInput> inputs;
  for (size_t i = 0; i < games.size(); ++i) {
    if (games[i].shots == nullptr) continue;
    const ShotFolder& shots = *games[i].shots;
    std::set<std::string> taken;
    for (const ShotFolder::Shot& shot : shots.saved()) {
      const std::filesystem::path file = shots.root() / shot.path;
      ScanOptions unused;
      ScanInput& input = inputs.emplace_back(FindStillInputs({&file, 1}, unused).front());
      input.test_name = *taken.insert(AsTestName(shot.path.string())).first;
      input.replay = games[i].replay;
    }
    const std::string folder = AsTestName(shots.folder().string()) + "/";
    for (const std::string& test : approved) {
      if (played[i].status.ok() && test.starts_with(folder) && !taken.contains(test))
        inputs.push_back(
            {.name = shots.root() / test, .test_name = test, .replay = games[i].replay});
    }
  }
  return inputs;
}

absl::StatusOr<std::unique_ptr<FrameStream>> OpenShotStream(const StreamRequest& /*request*/,
                                                            ResultCallback on_result) {
  return std::make_unique<ShotStream>(std::move(on_result));
}

}  // namespace glitchwatch
