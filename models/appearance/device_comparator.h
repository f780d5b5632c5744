#ifndef GLITCHWATCH_MODELS_APPEARANCE_DEVICE_COMPARATOR_H_
#define GLITCHWATCH_MODELS_APPEARANCE_DEVICE_COMPARATOR_H_

#include <map>
#include <memory>
#include <span>
#include <vector>

#include "models/appearance/device_planes.h"
#include "models/appearance/heads.h"
#include "models/backends/cuda/mirror.h"
#include "models/backends/cuda/queue.h"

namespace glitchwatch {

// A frame that is to be compared with the views.
struct FrameToCompare {
  const SplitPicture* picture;
  MotionCues cues;  // With heat of the model's size.
};

// One worker's queue and buffers for the whole comparator on the device: pictures go up, and only
// evidence comes down. A batch is padded to a power of two, each of which has its own recording.
// Given no GPU it does the same on the CPU, which is how it is tested. It throws, as LibTorch does.
class DeviceComparator {
 public:
  // `comparer` and `heads` must outlive it.
  DeviceComparator(const Model& model, const Comparer& comparer, const Heads& heads,
                   at::Device device);

  std::vector<Evidence> Judge(std::span<const FrameToCompare> frames);

 private:
  void Run(int64_t count) const;
  void JudgeBatch(std::span<const FrameToCompare> frames, std::vector<Evidence>& found);

  const Comparer& comparer_;
  const Heads& heads_;
  const std::vector<float> shares_;
  const int64_t largest_batch_;
  const DevicePlanes planes_;
  const std::unique_ptr<Queue> queue_;
  Mirror gray_, colours_, heat_, cues_, evidence_;
  std::map<size_t, Queue::Work> recordings_;  // By padded size.
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_DEVICE_COMPARATOR_H_
