#ifndef GLITCHWATCH_TRAINING_FOOTAGE_SAMPLER_H_
#define GLITCHWATCH_TRAINING_FOOTAGE_SAMPLER_H_

#include <cstdint>
#include <span>
#include <vector>

#include "base/random.h"
#include "models/model.h"
#include "models/networks/example.h"
#include "opencv2/core/mat.hpp"
#include "training/faults/scene.h"
#include "training/footage/footage.h"
#include "training/footage/hard_cases.h"
#include "training/footage/omissions.h"

namespace glitchwatch {

// Makes training examples from clean clips, which must outlive it. The examples depend on the
// seed, the step, the shard and the hard cases alone, so a resumed run sees what an unbroken one
// would.
class Sampler {
 public:
  Sampler(const ModelSpec& spec, std::span<const Clip> clips, uint64_t seed,
          const Omissions& omissions = {});

  // Thread-safe. Throws what OpenCV throws.
  std::vector<Example> Draw(int64_t step, int shard) const;

  HardCases& hard_cases() { return hard_cases_; }

  // How many steps show the paper's network each window once.
  int64_t StepsPerEpoch() const;

 private:
  Example PaperExample(int64_t number) const;
  Example VariedExample(int64_t run, int length, bool faulty, Random& random) const;
  Layer Frames(int64_t run, int count) const;
  Layer RandomFrames(int count, Random& random) const;
  // The `number`th run of `count` frames, counting through all clips.
  std::span<const Image> Run(int64_t number, int count) const;
  int64_t CountRuns(int count) const;

  const ModelSpec spec_;
  const Omissions omissions_;
  const std::span<const Clip> clips_;
  const int64_t frames_;
  const Random random_;
  const cv::Mat overlay_;
  HardCases hard_cases_;  // Among the short examples.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FOOTAGE_SAMPLER_H_
