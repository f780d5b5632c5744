#ifndef GLITCHWATCH_DETECT_INSPECTORS_MODEL_MODEL_JUDGE_H_
#define GLITCHWATCH_DETECT_INSPECTORS_MODEL_MODEL_JUDGE_H_

#include "detect/events/watch_state.h"
#include "detect/inspectors/model/accumulator.h"
#include "detect/inspectors/model/blink.h"
#include "detect/inspectors/model/model_fit.h"

namespace glitchwatch {

// Turns what a model makes of one stream into events. Something strange is either a bug, under the
// name `regularity`, or footage that the model does not know, under `model_fit`, so one judge
// decides both.
class ModelJudge {
 public:
  // `config` and `allowances` must outlive it.
  ModelJudge(const Config& config, const Allowances& allowances, const Thresholds& thresholds,
             const WatchState& from, Accumulator accumulator);

  // Returns whether it is reporting a bug in this frame.
  bool Add(const FrameSample& sample, const Context* context, const ResultCallback& emit);

  // Both close its events and forget the frames so far, as EventTracker's do.
  void Flush(const ResultCallback& emit);
  void Withdraw(const ResultCallback& emit);

  void Save(WatchState& state) const;

 private:
  struct Memory {
    double excused_at;
    double excused;
    double time;
    double waiting;  // 1 while a finding waits for the place to be known again.
    Blink blink;
    ModelFit fit;
  };
  using Reading = Accumulator::Reading;

  Finding FindBug(const FrameSample& sample, const std::optional<Reading>& gathered,
                  Memory& memory);
  void JudgeGathered(const Score& score, const Reading& gathered, Finding& finding) const;
  void WaitOutUnknownPlace(const Score& score, const Reading& gathered, Memory& memory,
                           Finding& finding);
  void HoldBackIfExcused(const FrameSample& sample, Memory& memory, Finding& finding);

  const ModelSettings& settings_;
  const Thresholds thresholds_;
  Accumulator accumulator_;
  InspectorState memory_;
  EventTracker bugs_;
  EventTracker unfit_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_INSPECTORS_MODEL_MODEL_JUDGE_H_
