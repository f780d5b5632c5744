// The model: frames whose regularity is too low, and evidence that has mounted up, unless a tester
// has accepted their like.

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "detect/inspectors/evidence/blink.h"
#include "detect/inspectors/evidence/fade.h"
#include "detect/inspectors/excuses.h"
#include "detect/inspectors/inspector.h"
#include "detect/inspectors/picture_facts.h"

namespace glitchwatch::rules::regularity {

// The place counts as unknown while its chance has been above this lately,
constexpr double kUnknownChance = 0.3;
// unless it is now below this, as when a plain fault shows there.
constexpr double kPlainChance = 0.1;

constexpr double kCutFromBlack = 100;

struct State {
  double excused_at;
  double excused;
  double time;
  double waiting;  // 1 while a finding waits for the place to be known again.
  Fade fade;
  Blink blink;
};

class Regularity final : public Inspector {
 public:
  Finding Inspect(const FrameSample& sample, InspectorState& numbers) const override {
    if (std::isnan(sample.score.regularity)) return {};
    const bool first = numbers.empty();
    return WithState<State>(numbers, [&](State& state) -> Finding {
      const Score& score = sample.score;
      const double elapsed = first ? 0 : std::clamp(score.time - state.time, 0.0, 0.5);
      state.time = score.time;
      Finding finding = JudgeRegularity(score, sample.thresholds);
      const bool was_opening = state.fade.opening != 0;
      if (state.fade.Add(sample.picture, first, elapsed)) {
        // A cut is no fade: the black before it was a bug, unless clean play has such frames too.
        if (was_opening && state.fade.level > kCutFromBlack && !sample.allowances.Cover("blank"))
          return {.level = Finding::Level::kDoubtful, .region = std::nullopt};
        finding.least_seconds = kUndecided;
        if (state.fade.opening == 0) finding = {};
        finding.clears_evidence = true;
        return finding;
      }
      // It must not confirm a streak that is undecided.
      if (finding.level == Finding::Level::kDoubtful) finding.least_seconds = kUndecided;
      if (sample.gathered.has_value()) {
        IsBlank(sample.picture) ? LeaveToTheRule(sample, finding) : JudgeGathered(sample, finding);
        NoteBlink(sample, state.blink.Add(sample.picture, elapsed), finding);
        if (sample.unfit.has_value()) WaitOutUnknownPlace(sample, state, finding);
      } else if (sample.unfit == true) {  // It would find one bug after another.
        finding.level = std::min(finding.level, Finding::Level::kDoubtful);
      }
      if (finding.level == Finding::Level::kFine || sample.allowances.excuses.empty())
        return finding;
      // An accepted view has only some of its event's frames, so it also covers the moment after.
      if (IsExcused(sample.allowances, sample.score, sample.picture))
        std::tie(state.excused, state.excused_at) = std::pair(1, score.time);
      if (state.excused != 0 && score.time - state.excused_at < kQuietSeconds / 2) {
        finding.level = Finding::Level::kDoubtful;
        finding.least_seconds = kUndecided;
        finding.clears_evidence = true;
      }
      return finding;
    });
  }

 private:
  static bool IsSure(const Finding& finding) {
    return finding.level == Finding::Level::kWrong && finding.least_seconds == 0;
  }

  // Unless its first frame proves a bug, how long a blank picture may last is the rule `blank`'s.
  static void LeaveToTheRule(const FrameSample& sample, Finding& finding) {
    if (sample.previous != nullptr && IsBlank(*sample.previous) && IsSure(finding))
      finding = {.level = Finding::Level::kDoubtful,
                 .severity = finding.severity,
                 .region = std::nullopt,
                 .least_seconds = kUndecided};
    finding.look = "blank picture";
    finding.clears_evidence = true;
  }

  // What no one frame proves, evidence over a while may.
  static void JudgeGathered(const FrameSample& sample, Finding& finding) {
    if (IsSure(finding)) return;
    const double regularity = glitchwatch::Regularity(sample.gathered->Highest());
    const bool wrong = sample.gathered->strangest > 0 && regularity < sample.thresholds.open;
    if (!wrong && !sample.gathered->holds) return;
    finding = {.level = wrong ? Finding::Level::kWrong : Finding::Level::kDoubtful,
               .severity = 1 - regularity,
               .look = sample.score.look,
               .region = std::nullopt,
               .least_seconds = wrong ? 0 : kUndecided,
               .heat_map = sample.gathered_heat};
  }

  // A game that cuts through black has taught the networks and the rule `blank` to let a black
  // frame pass.
  static void NoteBlink(const FrameSample& sample, Blink::Step step, Finding& finding) {
    if (step == Blink::Step::kNone || IsSure(finding) || !sample.allowances.Cover("blank")) return;
    const bool back = step == Blink::Step::kBack;
    finding = {.level = back ? Finding::Level::kDoubtful : Finding::Level::kWrong,
               .severity = back ? 0.9 : 0,
               .look = "blank picture",
               .least_seconds = back ? 0 : kUndecided,
               .prolongs_event = !back};
  }

  // Everything is strange in a place that training never showed. If the place is soon known again,
  // that was a bug. If not, model_fit reports it.
  static void WaitOutUnknownPlace(const FrameSample& sample, State& state, Finding& finding) {
    const bool unknown = sample.score.evidence->unknown_place > 0.5 ||
                         sample.gathered->unknown_lately > kUnknownChance || *sample.unfit;
    if (unknown && (sample.gathered->unknown_now > kPlainChance ||
                    sample.score.evidence->unknown_place > kPlainChance)) {
      state.waiting = (IsSure(finding) || state.waiting != 0) && !*sample.unfit ? 1 : 0;
      if (*sample.unfit) finding = {.clears_evidence = true};
      if (state.waiting != 0 && finding.level == Finding::Level::kFine)
        finding = {.level = Finding::Level::kDoubtful, .region = std::nullopt};
      finding.least_seconds = kUndecided;
    } else if (std::exchange(state.waiting, 0) != 0) {
      if (finding.level == Finding::Level::kFine)
        finding = {.level = Finding::Level::kDoubtful, .region = std::nullopt};
      finding.least_seconds = 0;
    }
  }
};

std::unique_ptr<Inspector> Make(Section& /*section*/) { return std::make_unique<Regularity>(); }

}  // namespace glitchwatch::rules::regularity
