#include "detect/inspectors/inspector_set.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "detect/inspectors/excuses.h"
#include "detect/inspectors/picture_facts.h"

namespace glitchwatch {
namespace {

// Among the inspectors' names.
constexpr const char* kFadeMemory = "(fade)";
constexpr const char* kExcusedMemory = "(excused) ";

}  // namespace

InspectorSet::InspectorSet(const Config& config, const Allowances& allowances,
                           const Thresholds& thresholds, const WatchState& from,
                           Accumulator accumulator)
    : config_(config),
      allowances_(allowances),
      screens_(config, from),
      fade_(from.MemoryOf(kFadeMemory)),
      model_(config, allowances, thresholds, from, std::move(accumulator)) {
  for (const Config::Named& named : config.rules) {
    const std::vector<double> excused = from.MemoryOf(kExcusedMemory + named.name);
    rules_.push_back(
        {&named, from.MemoryOf(named.name),
         StartTracker(named.name, named.inspector->quiet_seconds(), config, allowances, from),
         excused.empty() ? 0 : excused.front()});
  }
}

void InspectorSet::NotePrevious(const Observation& frame) {
  const bool ready = frame.picture->channels == 1 && config_.masks.empty();
  previous_ = ready ? frame.picture
                    : std::make_shared<Image>(GrayWithoutMasks(*frame.picture, config_.masks));
  previous_unmasked_ = frame.picture;
}

void InspectorSet::Add(Score score, const Observation& frame, const ResultCallback& emit) {
  const ScreenWatch::Shown shown = screens_.Add(score, frame, previous_unmasked_.get(), emit);
  score.ignored = shown != ScreenWatch::Shown::kPlay;
  if (score.ignored) {
    NotePrevious(frame);
    EndPlay(/*withdraw=*/shown == ScreenWatch::Shown::kScreen, emit);
    if (!std::isnan(score.regularity)) score.regularity = 1;
  } else {
    Inspect(score, frame, emit);
  }
  emit(std::move(score));
}

void InspectorSet::Inspect(const Score& score, const Observation& frame,
                           const ResultCallback& emit) {
  const std::shared_ptr<const Image> before = previous_;
  const std::shared_ptr<const Image> began_with =
      before != nullptr ? previous_unmasked_ : frame.picture;
  NotePrevious(frame);
  const Fade fade = WithState<Fade>(fade_, [&](Fade& followed) {
    followed.Add(*previous_, before.get(), score.time);
    return followed;
  });
  const FrameSample sample = {score,
                              allowances_,
                              *previous_,
                              before.get(),
                              fade,
                              frame.sound,
                              frame.shadowed.has_value() ? &*frame.shadowed : nullptr,
                              frame.unshadowed.has_value() ? &*frame.unshadowed : nullptr};
  const bool model_reports = model_.Add(sample, frame.context.get(), emit);
  for (RunningRule& rule : rules_) {
    const bool yields = model_reports && rule.named->inspector->yields_to_model();
    if (yields) rule.state.clear();
    rule.tracker.Add(score,
                     yields ? Finding{.clears_streak = true} : Ask(rule, sample, *began_with),
                     frame.context.get(), emit);
  }
}

Finding InspectorSet::Ask(RunningRule& rule, const FrameSample& sample,
                          const Image& began_with) const {
  Finding finding = rule.named->inspector->Inspect(sample, rule.state);
  if (rule.named->inspector->on_purpose() == OnPurpose::kNever) return finding;
  if (!rule.tracker.streak().has_value() && finding.level == Finding::Level::kWrong)
    rule.excused_seconds = ExcusedSeconds(allowances_, *rule.named, began_with, config_.masks);
  finding.least_seconds = std::max(finding.least_seconds, rule.excused_seconds);
  return finding;
}

void InspectorSet::EndPlay(bool withdraw, const ResultCallback& emit) {
  withdraw ? model_.Withdraw(emit) : model_.Flush(emit);
  for (RunningRule& rule : rules_) {
    withdraw ? rule.tracker.Withdraw(emit) : rule.tracker.Flush(emit);
    rule.state.clear();
  }
  fade_.clear();
}

void InspectorSet::Cut(const ResultCallback& emit) {
  EndPlay(/*withdraw=*/false, emit);
  screens_.Cut(emit);
  previous_ = previous_unmasked_ = nullptr;
}

WatchState InspectorSet::State() const {
  WatchState state;
  state.Keep(kFadeMemory, fade_);
  model_.Save(state);
  for (const RunningRule& rule : rules_) {
    state.Keep(rule.named->name, rule.state);
    state.Keep(rule.tracker);
    if (rule.tracker.streak().has_value() && rule.excused_seconds > 0)
      state.Keep(kExcusedMemory + rule.named->name, {rule.excused_seconds});
  }
  screens_.Save(state);
  return state;
}

}  // namespace glitchwatch
