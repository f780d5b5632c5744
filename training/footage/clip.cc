#include "training/footage/clip.h"

namespace glitchwatch {

std::vector<std::vector<const Image*>> SampleRuns(std::span<const Clip> clips, size_t most) {
  constexpr size_t kLength = 12;
  std::vector<std::vector<const Image*>> runs;
  for (size_t i = 0; i < clips.size(); ++i) {
    if (clips[i].colour.size() < kLength || i * most < runs.size() * clips.size()) continue;
    std::vector<const Image*>& run = runs.emplace_back();
    for (const Image& picture : std::span(clips[i].colour).first(kLength)) run.push_back(&picture);
  }
  return runs;
}

int64_t CountFrames(std::span<const Clip> clips) {
  int64_t frames = 0;
  for (const Clip& clip : clips) frames += std::ssize(clip);
  return frames;
}

}  // namespace glitchwatch
