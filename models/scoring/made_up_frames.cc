#include "models/scoring/made_up_frames.h"

#include <algorithm>
#include <cmath>

#include "base/random.h"
#include "base/status.h"

namespace glitchwatch {

Image MadeUpFrame(Size size, int channels, int number) {
  Image image = Image::Black(size, channels);
  Random random(number);
  const size_t length = static_cast<size_t>(size.width) * channels;
  const auto wave = [number](size_t at, size_t of, double turns, double speed) {
    return std::sin(turns * static_cast<double>(at) / static_cast<double>(of) + speed * number);
  };
  std::vector<double> across(length);
  for (size_t x = 0; x < length; ++x)
    across[x] = wave(x, length, 23, 0.3) + wave(x, length, 61, 0.8) / 3;
  uint8_t* out = image.pixels.data();
  for (int y = 0; y < size.height; ++y) {
    const double down = 45 * wave(y, size.height, 13, 0.05);
    for (const double value : across)
      *out++ = static_cast<uint8_t>(80 + down * value + random.Signed(3));
  }
  return image;
}

std::vector<CachedFrame> MadeUpFrames(const ModelSpec& spec, int count) {
  std::vector<CachedFrame> frames(count);
  for (int i = 0; i < count; ++i) {
    frames[i].image = std::make_shared<Image>(MadeUpFrame(spec.size, spec.channels, i));
    frames[i].previous = frames[std::max(i - 1, 0)].image;
  }
  return frames;
}

absl::StatusOr<std::vector<RawScore>> ScoreAll(const Scorer& scorer,
                                               std::vector<CachedFrame> frames, int window,
                                               int batch) {
  std::vector<RawScore> scores;
  const int count = static_cast<int>(frames.size());
  batch = std::min(batch, scorer.largest_batch());
  for (int first = 0; first < count; first += batch) {
    std::vector<CachedFrame*> fresh;
    std::vector<Scorer::Window> windows;
    for (int last = first; last < std::min(first + batch, count); ++last) {
      fresh.push_back(&frames[last]);
      if (last + 1 < window) continue;
      Scorer::Window& held = windows.emplace_back();
      for (int i = last + 1 - window; i <= last; ++i) held.push_back(&frames[i]);
    }
    GW_RETURN_IF_ERROR(scorer.Encode(fresh));
    if (windows.empty()) continue;
    GW_ASSIGN_OR_RETURN(std::vector<RawScore> more, scorer.Score(windows));
    std::ranges::move(more, std::back_inserter(scores));
    for (const Scorer::Window& done : windows)
      frames[done.front() - frames.data()].encoding.reset();
  }
  return scores;
}

}  // namespace glitchwatch
