#include "detect/inspectors/model/accumulator.h"

#include <algorithm>
#include <cmath>
#include <utility>

namespace glitchwatch {
namespace {

// Over a while, a frame counts as no surer than this.
constexpr float kSurestOfClean = -8;
constexpr float kSurestOfAFault = 12;
// A gap between frames counts as no longer than this.
constexpr double kLongestStepSeconds = 0.5;
constexpr double kSecondsOfNow = 0.4;
constexpr double kSecondsOfLately = 2;

static_assert(std::ranges::count(kSpans, Following::kEachOwnPatch, &Span::following) == 1);

double ShareOfTheNew(double elapsed, double seconds) { return 1 - std::exp(-elapsed / seconds); }

}  // namespace

// With no frame counting for more than twice the threshold, a glaring bug of two seconds does not
// lift the long spans over it, and so its event ends when it does.
Accumulator::Accumulator(const Calibration& calibration, const Thresholds& thresholds)
    : calibration_({.scales = calibration.scales}),
      holding_level_(StrangenessOf(thresholds.release)),
      most_of_a_frame_(2 * StrangenessOf(thresholds.open)) {
  for (size_t i = 0; i < kSpans.size(); ++i) {
    const auto scale = calibration.scales.find(kSpans[i].name);
    if (scale != calibration.scales.end()) scales_[i] = scale->second;
  }
}

double Accumulator::Scaled(size_t span, float log_odds) const {
  return std::min(scales_[span].Scaled(std::clamp(log_odds, kSurestOfClean, kSurestOfAFault)),
                  most_of_a_frame_);
}

std::optional<Accumulator::Reading> Accumulator::Add(const Score& score) {
  if (score.evidence == nullptr) return std::nullopt;
  const Evidence& evidence = *score.evidence;
  if (!state_.has_value()) state_ = {score.time, evidence.unknown_place, evidence.unknown_place};
  State& state = *state_;
  state.patches.resize(evidence.log_odds.size());
  const double elapsed =
      std::clamp(score.time - std::exchange(state.time, score.time), 0.0, kLongestStepSeconds);

  Reading reading;
  for (size_t i = 0; i < kSpans.size(); ++i) {
    const Span& span = kSpans[i];
    const float hottest = InputOf(span, calibration_, score).Sum();
    if (span.seconds == 0) {
      state.means[i] = scales_[i].Scaled(hottest);
    } else if (span.following == Following::kEachOwnPatch) {
      const double share = ShareOfTheNew(elapsed, span.seconds);
      for (size_t patch = 0; patch < state.patches.size(); ++patch) {
        state.patches[patch] = static_cast<float>(
            std::lerp(state.patches[patch], Scaled(i, evidence.log_odds[patch]), share));
      }
      state.means[i] = HottestMean(state.patches, span.share);
    } else {
      state.means[i] =
          std::lerp(state.means[i], Scaled(i, hottest), ShareOfTheNew(elapsed, span.seconds));
    }
    reading.holds |= std::min(state.means[i], scales_[i].Scaled(hottest)) > holding_level_;
  }
  reading.strangeness = state.means;
  reading.strangest = std::ranges::max_element(state.means) - state.means.begin();
  reading.unknown_now = state.unknown_now =
      std::lerp(state.unknown_now, evidence.unknown_place, ShareOfTheNew(elapsed, kSecondsOfNow));
  reading.unknown_lately = state.unknown_lately = std::lerp(
      state.unknown_lately, evidence.unknown_place, ShareOfTheNew(elapsed, kSecondsOfLately));
  return reading;
}

HeatMap Accumulator::Heat(size_t span, const Score& score) const {
  if (kSpans[span].following != Following::kEachOwnPatch || !state_.has_value())
    return score.heat_map;
  std::vector<float> log_odds;
  for (const float mean : state_->patches)
    log_odds.push_back(static_cast<float>(scales_[span].center + mean / scales_[span].gain));
  return HeatOf(log_odds, score.evidence->patches);
}

void Accumulator::ForgetFaults() {
  if (state_.has_value()) state_ = {state_->time, state_->unknown_now, state_->unknown_lately};
}

std::vector<double> Accumulator::Save() const {
  if (!state_.has_value()) return {};
  std::vector<double> numbers = {state_->time, state_->unknown_now, state_->unknown_lately};
  numbers.insert(numbers.end(), state_->means.begin(), state_->means.end());
  numbers.insert(numbers.end(), state_->patches.begin(), state_->patches.end());
  return numbers;
}

void Accumulator::Restore(const std::vector<double>& numbers) {
  constexpr ptrdiff_t kBeforeMeans = 3;
  constexpr ptrdiff_t kBeforePatches = kBeforeMeans + kSpans.size();
  if (std::ssize(numbers) < kBeforePatches) return Forget();
  state_ = {
      numbers[0], numbers[1], numbers[2], {}, {numbers.begin() + kBeforePatches, numbers.end()}};
  std::copy_n(numbers.begin() + kBeforeMeans, kSpans.size(), state_->means.begin());
}

}  // namespace glitchwatch
