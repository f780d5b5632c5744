#include "results/report/judged/gap_log.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_join.h"
#include "detect/inspectors/config.h"
#include "results/report/baseline_use.h"

namespace glitchwatch {
namespace {

// A test that ends on a loading screen may have shown a logo or a fade before it. With less play
// than this, that is all it showed.
constexpr double kLeastShareOfPlay = 0.2;

std::optional<Gap> GapAt(const Score& score, bool skipped) {
  if (skipped) return Gap{Gap::Cause::kSkipped, "is in a [skip] of the configuration then"};
  if (score.ignored) return Gap{Gap::Cause::kNotPlay, "shows a loading screen or a menu then"};
  if (!score.gray_only) return std::nullopt;
  return Gap{
      Gap::Cause::kTooSmall, std::string(kGrayOnlyNote), {std::string(kRegularityInspector)}};
}

}  // namespace

void GapLog::Add(const Score& score, bool skipped) {
  if (!skipped) {
    ++(score.ignored ? not_played_ : played_);
    on_screen_ = score.ignored;
  }
  std::optional<Gap> gap = GapAt(score, skipped);
  if (!gap.has_value()) return last_cause_.reset();
  if (std::exchange(last_cause_, gap->cause) != gap->cause) {
    gap->from = gap->to = score.time;
    gaps_.push_back(*std::move(gap));
  }
  gaps_.back().from = std::min(gaps_.back().from, score.time);  // A game's clock may be set back.
  gaps_.back().to = std::max(gaps_.back().to, score.time);
}

std::vector<Gap> GapLog::Take() {
  last_cause_.reset();
  return std::exchange(gaps_, {});
}

std::optional<Gap> GapLog::LackOfPlay() const {
  const auto frames = static_cast<double>(played_ + not_played_);
  if (!on_screen_ || static_cast<double>(played_) >= kLeastShareOfPlay * frames)
    return std::nullopt;
  return Gap{Gap::Cause::kNoPlay, "never got past a loading screen or a menu"};
}

std::vector<Gap> GapsOf(const Config& config) {
  std::vector<Gap> gaps;
  gaps.reserve(config.masks.size() + 3);
  for (const Region& mask : config.masks) {
    // The rules judge the picture as a whole, and do so from the rest of it.
    gaps.push_back({.cause = Gap::Cause::kMasked,
                    .what = "is under a [mask] of the configuration there",
                    .inspectors = {std::string(kRegularityInspector),
                                   std::string(kBaselineInspector), std::string(kTextInspector)},
                    .region = mask});
  }
  std::vector<std::string> off = InspectorNames();
  std::erase_if(off, [&config](const std::string& name) { return config.IsOn(name); });
  if (!off.empty()) gaps.push_back(NotRun(std::move(off)));
  // These stand until there proves to be something for them to judge.
  for (const std::string_view inspector : {kLogInspector, kTextInspector})
    gaps.push_back(NotRun({std::string(inspector)}));
  return gaps;
}

Gap NotRun(std::vector<std::string> inspectors) {
  std::string what = "was not judged by " + absl::StrJoin(inspectors, ", ");
  return {Gap::Cause::kNotRun, std::move(what), std::move(inspectors)};
}

}  // namespace glitchwatch
