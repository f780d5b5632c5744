#include "detect/inspectors/model/model_judge.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "detect/inspectors/excuses.h"
#include "detect/inspectors/picture_facts.h"

namespace glitchwatch {
namespace {

constexpr std::string_view kJudgeMemory = "(model)";
constexpr std::string_view kEvidenceMemory = "(evidence)";
constexpr double kUnfitQuietSeconds = 6;
// The place counts as unknown while its chance has been above this lately,
constexpr double kUnknownChance = 0.3;
// unless it is now below this, as when a plain fault shows there.
constexpr double kPlainChance = 0.1;

bool IsSure(const Finding& finding) {
  return finding.level == Finding::Level::kWrong && finding.least_seconds == 0;
}

Finding KeepsStreak() { return {.level = Finding::Level::kDoubtful, .region = std::nullopt}; }

// Only its first frame can prove a bug: how long a picture may stay blank is for the user to set.
void JudgeBlank(const FrameSample& sample, Finding& finding) {
  if (sample.previous != nullptr && IsBlank(*sample.previous) && IsSure(finding))
    finding = {.level = Finding::Level::kDoubtful,
               .severity = finding.severity,
               .region = std::nullopt,
               .least_seconds = kUndecided};
  finding.look = "blank picture";
}

// A game that cuts through black has taught the networks and the rules to let a black frame pass.
void NoteBlink(Blink::Step step, Finding& finding) {
  if (step == Blink::Step::kNone || IsSure(finding)) return;
  const bool back = step == Blink::Step::kBack;
  finding = {.level = back ? Finding::Level::kDoubtful : Finding::Level::kWrong,
             .severity = back ? 0.9 : 0,
             .look = "blank picture",
             .least_seconds = back ? 0 : kUndecided,
             .prolongs_event = !back};
}

}  // namespace

ModelJudge::ModelJudge(const Config& config, const Allowances& allowances,
                       const Thresholds& thresholds, const WatchState& from,
                       Accumulator accumulator)
    : settings_(config.model),
      thresholds_(thresholds),
      accumulator_(std::move(accumulator)),
      memory_(from.MemoryOf(kJudgeMemory)),
      bugs_(StartTracker(kRegularityInspector, kQuietSeconds, config, allowances, from)),
      unfit_(StartTracker(kModelFitInspector, kUnfitQuietSeconds, config, allowances, from)) {
  accumulator_.Restore(from.MemoryOf(kEvidenceMemory));
}

bool ModelJudge::Add(const FrameSample& sample, const Context* context,
                     const ResultCallback& emit) {
  const Score& score = sample.score;
  if (std::isnan(score.regularity)) return false;
  return WithState<Memory>(memory_, [&](Memory& memory) {
    const Finding bug =
        settings_.finds_bugs ? FindBug(sample, accumulator_.Add(score), memory) : Finding();
    bugs_.Add(score, bug, context, emit);
    if (settings_.judges_fit) unfit_.Add(score, memory.fit.Add(score, settings_), context, emit);
    return bugs_.HasEvent() || (bugs_.streak().has_value() && bug.severity > 1 - thresholds_.open);
  });
}

Finding ModelJudge::FindBug(const FrameSample& sample, const std::optional<Reading>& gathered,
                            Memory& memory) {
  const Score& score = sample.score;
  const double elapsed = std::clamp(score.time - std::exchange(memory.time, score.time), 0.0, 0.5);
  Finding finding = JudgeRegularity(score, thresholds_);
  if (sample.fade.HidesThePicture()) {
    // A cut is no fade: the black before it was a bug, unless clean play has such frames too.
    if (sample.fade.OpenedByACut() && !sample.allowances.CutsThroughBlack()) return KeepsStreak();
    accumulator_.ForgetFaults();
    finding.least_seconds = kUndecided;
    return sample.fade.opening != 0 ? finding : Finding();
  }
  // It must not confirm a streak that is undecided.
  if (finding.level == Finding::Level::kDoubtful) finding.least_seconds = kUndecided;
  if (gathered.has_value()) {
    if (IsBlank(sample.picture)) {
      JudgeBlank(sample, finding);
      accumulator_.ForgetFaults();
    } else {
      JudgeGathered(score, *gathered, finding);
    }
    if (sample.allowances.CutsThroughBlack())
      NoteBlink(memory.blink.Add(sample.picture, elapsed), finding);
    if (settings_.judges_fit) WaitOutUnknownPlace(score, *gathered, memory, finding);
  } else if (unfit_.HasEvent()) {
    // A model that does not fit finds every frame strange, so its findings open no event.
    finding.level = std::min(finding.level, Finding::Level::kDoubtful);
  }
  if (finding.level != Finding::Level::kFine) HoldBackIfExcused(sample, memory, finding);
  return finding;
}

// What no one frame proves, evidence over a while may.
void ModelJudge::JudgeGathered(const Score& score, const Reading& gathered,
                               Finding& finding) const {
  if (IsSure(finding)) return;
  const double regularity = Regularity(gathered.Highest());
  const bool wrong = gathered.strangest > 0 && regularity < thresholds_.open;
  if (!wrong && !gathered.holds) return;
  finding = {.level = wrong ? Finding::Level::kWrong : Finding::Level::kDoubtful,
             .severity = 1 - regularity,
             .look = kSpans[gathered.strangest].following == Following::kRows ? "torn picture"
                                                                              : score.look,
             .region = std::nullopt,
             .least_seconds = wrong ? 0 : kUndecided,
             .heat_map = accumulator_.Heat(gathered.strangest, score)};
}

// Everything is strange in a place that training never showed. If the place is soon known again,
// that was a bug. If not, it is an event of model_fit.
void ModelJudge::WaitOutUnknownPlace(const Score& score, const Reading& gathered, Memory& memory,
                                     Finding& finding) {
  const bool unfit = unfit_.HasEvent();
  const bool unknown =
      score.evidence->IsOfAnUnknownPlace() || gathered.unknown_lately > kUnknownChance || unfit;
  if (unknown &&
      (gathered.unknown_now > kPlainChance || score.evidence->unknown_place > kPlainChance)) {
    memory.waiting = (IsSure(finding) || memory.waiting != 0) && !unfit ? 1 : 0;
    if (unfit) {
      finding = {};
      accumulator_.ForgetFaults();
    }
    if (memory.waiting != 0 && finding.level == Finding::Level::kFine) finding = KeepsStreak();
    finding.least_seconds = kUndecided;
  } else if (std::exchange(memory.waiting, 0) != 0) {
    if (finding.level == Finding::Level::kFine) finding = KeepsStreak();
    finding.least_seconds = 0;
  }
}

// An excuse has only some of its event's frames, so it also covers the moment after each.
void ModelJudge::HoldBackIfExcused(const FrameSample& sample, Memory& memory, Finding& finding) {
  if (sample.allowances.excuses.empty()) return;
  if (IsExcused(sample.allowances, sample.score, sample.picture)) {
    memory.excused = 1;
    memory.excused_at = sample.score.time;
  }
  if (memory.excused == 0 || sample.score.time - memory.excused_at >= kQuietSeconds / 2) return;
  finding.level = Finding::Level::kDoubtful;
  finding.least_seconds = kUndecided;
  accumulator_.ForgetFaults();
}

void ModelJudge::Flush(const ResultCallback& emit) {
  // It was still waiting for a known place, or for a fade from black, and must not pass in silence.
  if (bugs_.streak().has_value() && !unfit_.HasEvent() &&
      bugs_.streak()->event.severity > 1 - thresholds_.open)
    bugs_.Confirm();
  bugs_.Flush(emit);
  unfit_.Flush(emit);
  Withdraw(emit);
}

void ModelJudge::Withdraw(const ResultCallback& emit) {
  bugs_.Withdraw(emit);
  unfit_.Withdraw(emit);
  memory_.clear();
  accumulator_.Forget();
}

void ModelJudge::Save(WatchState& state) const {
  state.Keep(kJudgeMemory, memory_);
  state.Keep(kEvidenceMemory, accumulator_.Save());
  state.Keep(bugs_);
  state.Keep(unfit_);
}

}  // namespace glitchwatch
