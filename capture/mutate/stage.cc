#include "capture/mutate/stage.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "base/status.h"

namespace glitchwatch {
namespace {

// A frame with a mutation has hung after so long, and so many times as long as the clean one took.
constexpr double kSecondsToRedraw = 10;
constexpr double kTimesTheCleanFrame = 10;

}  // namespace

absl::StatusOr<std::unique_ptr<Stage>> Stage::Start(const PlayTest& test, const Replay& replay,
                                                    Redrawing way, const std::atomic<bool>* stop) {
  std::unique_ptr<Stage> stage(new Stage(replay, test.timeout_seconds, stop));
  while (stage->copies_.size() < (way == Redrawing::kCopies ? 1 + kLanes : 1)) {
    GW_ASSIGN_OR_RETURN(std::unique_ptr<GameCopy> copy, GameCopy::Start(test, replay));
    const std::optional<Image> first = stage->Await(*copy, test.timeout_seconds, {});
    if (!first.has_value()) {
      const std::string& fault = stage->ending_.fault;
      return absl::FailedPreconditionError(absl::StrCat(
          "the game ", fault.empty() ? "ended before it drew through OpenGL or Vulkan" : fault,
          copy->last_line().empty() ? "" : "; it printed last: ", copy->last_line()));
    }
    if (stage->copies_.empty()) stage->input_ = stage->player_.Follow(*first);
    stage->copies_.push_back(std::move(copy));
  }
  return stage;
}

std::optional<Image> Stage::Await(GameCopy& copy, double seconds, const GwMutation& mutation) {
  std::optional<Image> picture = copy.Await(seconds, stop_);
  if (!picture.has_value()) ending_ = {copy.End(), mutation};
  return picture;
}

std::optional<DrawnMoment> Stage::Draw(const Orders& orders) {
  const bool held = copies_.size() == 1;
  const Stopwatch stopwatch;
  for (size_t i = 0; i < copies_.size(); ++i)
    copies_[i]->DrawNext(input_, i == 0 ? GwMutation() : orders[i - 1].value_or(GwMutation()));
  std::optional<Image> clean = Await(*copies_.front(), timeout_seconds_, {});
  if (!clean.has_value()) return std::nullopt;
  DrawnMoment moment = {.clean = *std::move(clean), .things = copies_.front()->Things()};
  const double patience =
      std::min(timeout_seconds_, kSecondsToRedraw) + kTimesTheCleanFrame * stopwatch.Seconds();

  for (size_t lane = 0; lane < kLanes; ++lane) {
    if (held && !orders[lane].has_value()) continue;
    const GwMutation mutation = orders[lane].value_or(GwMutation());
    GameCopy& copy = *copies_[held ? 0 : 1 + lane];
    if (held) copy.DrawAgain(mutation);
    std::optional<Image> picture = Await(copy, patience, mutation);
    if (!picture.has_value()) return std::nullopt;
    if (orders[lane].has_value() && picture->size == moment.clean.size)
      moment.lanes[lane] = std::move(picture);
  }
  input_ = player_.Follow(moment.clean);
  return moment;
}

}  // namespace glitchwatch
