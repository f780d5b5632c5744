#include "training/footage/reservoir.h"

#include <utility>

namespace glitchwatch {
namespace {

constexpr int kLongestColourStep = 24;

int64_t BytesOf(const Clip& clip) {
  return std::ssize(clip) * std::ssize(clip.front().pixels) +
         (clip.colour.empty() ? 0 : std::ssize(clip.colour) * std::ssize(clip.colour[0].pixels));
}

// `step` is a multiple of the clip's own.
void ThinColour(Clip& clip, int step) {
  std::vector<Image> kept;
  for (size_t i = 0; i < clip.colour.size(); i += step / clip.colour_step)
    kept.push_back(std::move(clip.colour[i]));
  clip.colour = std::move(kept);
  clip.colour_step = step;
}

}  // namespace

void Reservoir::Offer(uint64_t ticket, Clip clip) {
  ThinColour(clip, colour_step_);
  room_ -= BytesOf(clip);
  clips_.emplace(ticket, std::move(clip));
  while (room_ < 0 && colour_step_ < kLongestColourStep) {
    colour_step_ *= 2;
    for (auto& [number, kept] : clips_) {
      room_ += BytesOf(kept);
      ThinColour(kept, colour_step_);
      room_ -= BytesOf(kept);
    }
  }
  while (room_ < 0 && clips_.size() > 2)
    room_ += BytesOf(clips_.extract(std::prev(clips_.end())).mapped());
}

std::vector<Clip> Reservoir::Take() {
  std::vector<Clip> clips;
  clips.reserve(clips_.size());
  for (auto& [ticket, clip] : clips_) clips.push_back(std::move(clip));
  return clips;
}

}  // namespace glitchwatch
