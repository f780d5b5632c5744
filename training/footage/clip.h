#ifndef GLITCHWATCH_TRAINING_FOOTAGE_CLIP_H_
#define GLITCHWATCH_TRAINING_FOOTAGE_CLIP_H_

#include <span>
#include <string>
#include <vector>

#include "frame/image.h"
#include "models/model.h"

namespace glitchwatch {

// Consecutive frames at the model's size, one model interval apart.
struct Clip : std::vector<Image> {
  std::string source;  // The recording, and the time in it of the first frame.
  double start = 0;
  // Every `colour_step`th frame at the size of the model's Appearance, if it has one.
  std::vector<Image> colour;
  int colour_step = 1;
  int64_t first = 0;  // How many frames of its recording, thinned as these are, come before it.
};

inline constexpr int kClipFrames = 150;
inline constexpr int kFewestTrainingFrames = 240;

inline int ShortestClip(const ModelSpec& spec) { return spec.Depth() + 8; }

int64_t CountFrames(std::span<const Clip> clips);

// At most so many short runs of colour pictures, all of one length, from all over the clips.
std::vector<std::vector<const Image*>> SampleRuns(std::span<const Clip> clips, size_t most);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FOOTAGE_CLIP_H_
