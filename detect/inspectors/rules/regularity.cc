// The model: frames whose regularity is too low, and faults that last, unless a tester has accepted
// their like.

#include <algorithm>
#include <cmath>
#include <tuple>
#include <utility>

#include "detect/inspectors/evidence/blink.h"
#include "detect/inspectors/evidence/fade.h"
#include "detect/inspectors/evidence/lasting_evidence.h"
#include "detect/inspectors/evidence/rest.h"
#include "detect/inspectors/evidence/sustained_dip.h"
#include "detect/inspectors/evidence/unknown_place.h"
#include "detect/inspectors/excuses.h"
#include "detect/inspectors/inspector.h"
#include "detect/inspectors/picture_facts.h"

namespace glitchwatch::rules::regularity {

// The place counts as unknown while it has been for this share of the last moments.
constexpr double kUnknownShare = 0.3;
constexpr double kUnknownSeconds = 1.5;

constexpr double kCutFromBlack = 100;

struct State {
  double excused_at;
  double excused;
  double time;
  double unknown_share;
  double waiting;  // 1 while a finding waits for the place to be known again.
  Fade fade;
  LastingEvidence lasting;
  Blink blink;
  SustainedDip dip;
  Rest rest;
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
        return state.fade.opening != 0 ? finding : Finding();
      }
      // It must not confirm a streak that is undecided.
      if (finding.level == Finding::Level::kDoubtful) finding.least_seconds = kUndecided;
      if (score.appearance != nullptr) {
        const Rest::Step rest = state.rest.Add(sample.picture, sample.previous, elapsed);
        // The same picture again is no more evidence.
        const double fresh = rest == Rest::Step::kStill ? 0 : elapsed;
        finding =
            IsSoundAtRest(sample, rest)
                ? Finding()
                : Stronger(std::move(finding), state.dip.Add(score, sample.thresholds, fresh));
        Finding lasting =
            state.lasting.Add(*score.appearance, sample.drift, elapsed, IsSure(finding));
        finding = Stronger(std::move(finding), std::move(lasting));
        NoteBlink(sample, state.blink.Add(sample.picture, elapsed), finding);
        if (sample.unfit.has_value()) WaitOutUnknownPlace(sample, first, elapsed, state, finding);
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
        state.lasting = {};
        state.dip = {};
      }
      return finding;
    });
  }

 private:
  static bool IsSure(const Finding& finding) {
    return finding.level == Finding::Level::kWrong && finding.least_seconds == 0;
  }

  static Finding Stronger(Finding now, Finding gathered) {
    if (IsSure(now) || gathered.level == Finding::Level::kFine) return now;
    if (now.level == Finding::Level::kWrong && !IsSure(gathered)) return now;
    gathered.prolongs_event |= now.level != Finding::Level::kFine;
    return gathered;
  }

  // The ConvLSTM judges what moves. Where nothing does, it has no say in a known view, nor at first
  // in one with no plain fault.
  static bool IsSoundAtRest(const FrameSample& sample, Rest::Step rest) {
    const AppearanceScore& appearance = *sample.score.appearance;
    const bool sound =
        appearance.novelty < appearance.levels.familiar ||
        (rest == Rest::Step::kSettling && appearance.small_fault < 2 * appearance.levels.fault[0]);
    return rest != Rest::Step::kMoving && sound && sample.score.signals.new_colours == 0 &&
           !IsBlank(sample.picture);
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
  static void WaitOutUnknownPlace(const FrameSample& sample, bool first, double elapsed,
                                  State& state, Finding& finding) {
    const bool unknown = IsUnknownPlace(*sample.score.appearance, sample.drift, sample.picture);
    state.unknown_share =
        RecentShare(state.unknown_share, unknown, first ? HUGE_VAL : elapsed, kUnknownSeconds);
    if (unknown || state.unknown_share > kUnknownShare || *sample.unfit) {
      state.waiting = (IsSure(finding) || state.waiting != 0) && !*sample.unfit ? 1 : 0;
      if (*sample.unfit) finding = {};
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
