#ifndef GLITCHWATCH_DETECT_INSPECTORS_INSPECTOR_SET_H_
#define GLITCHWATCH_DETECT_INSPECTORS_INSPECTOR_SET_H_

#include <memory>
#include <vector>

#include "detect/inspectors/model/model_judge.h"
#include "detect/inspectors/screen_watch.h"

namespace glitchwatch {

// The inspectors of one stream. It shows each frame of play to all of them, and turns what they
// find into events. One thread at a time may call it.
class InspectorSet {
 public:
  // `config` and `allowances` must outlive it.
  InspectorSet(const Config& config, const Allowances& allowances, const Thresholds& thresholds,
               const WatchState& from = {}, Accumulator accumulator = {});

  // Emits the openings and closings that this frame causes, and then its score.
  void Add(Score score, const Observation& frame, const ResultCallback& emit);

  // Only notes the frame as the one before the next.
  void NotePrevious(const Observation& frame);

  // Closes every open event, and forgets the frames so far.
  void Cut(const ResultCallback& emit);

  WatchState State() const;

 private:
  struct RunningRule {
    const Config::Named* named;
    InspectorState state;
    EventTracker tracker;
    double excused_seconds = 0;  // For the streak that is under way.
  };

  void Inspect(const Score& score, const Observation& frame, const ResultCallback& emit);
  Finding Ask(RunningRule& rule, const FrameSample& sample, const Image& began_with) const;
  // With `withdraw`, events that were kept back are dropped.
  void EndPlay(bool withdraw, const ResultCallback& emit);

  const Config& config_;
  const Allowances& allowances_;
  ScreenWatch screens_;
  InspectorState fade_;
  ModelJudge model_;
  std::vector<RunningRule> rules_;
  std::shared_ptr<const Image> previous_;
  std::shared_ptr<const Image> previous_unmasked_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_INSPECTORS_INSPECTOR_SET_H_
