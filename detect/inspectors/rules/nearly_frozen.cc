// The picture stands still under something small that moves, such as a counter or a cursor, or
// under something faint, such as film grain. A picture that is wholly still is the rule frozen's.

#include <algorithm>
#include <bitset>
#include <cmath>
#include <utility>

#include "detect/inspectors/inspector.h"
#include "detect/inspectors/picture_facts.h"

namespace glitchwatch::rules::nearly_frozen {

constexpr size_t kCells = std::tuple_size_v<Thumbnail>;
constexpr size_t kCellsInANumber = 4;
using Cells = std::bitset<kCells>;

// A stretch that ends sooner than this was no rest: the whole picture is moving.
constexpr double kMomentSeconds = 0.25;

// What is remembered of a stretch in which few cells of the picture have changed.
struct Stretch {
  Thumbnail first = {};
  Cells moved;
  double busy_since = 0;  // From then until `start`, the whole picture was moving.
  double start = 0;
  double still_since = 0;  // When any pixel last changed.

  // Something small may roam over a picture that has stopped. Over one that never moved, such as a
  // board, it is how the game is played.
  bool FollowsMotion() const { return start - busy_since >= 2 * kMomentSeconds; }

  // Nine bits for each cell, since a stream's state travels with every score.
  static std::optional<Stretch> From(const InspectorState& state) {
    constexpr size_t kTimes = kCells / kCellsInANumber;
    if (state.size() != kTimes + 3) return std::nullopt;
    Stretch stretch = {
        .busy_since = state[kTimes], .start = state[kTimes + 1], .still_since = state[kTimes + 2]};
    for (size_t i = 0; i < kCells; ++i) {
      const int64_t bits = std::llround(state[i / kCellsInANumber]) >> (9 * (i % kCellsInANumber));
      stretch.first[i] = static_cast<uint8_t>(bits);
      stretch.moved[i] = (bits & 256) != 0;
    }
    return stretch;
  }

  InspectorState State() const {
    InspectorState state(kCells / kCellsInANumber);
    for (size_t i = 0; i < kCells; ++i)
      state[i / kCellsInANumber] +=
          std::ldexp(first[i] + (moved[i] ? 256 : 0), static_cast<int>(9 * (i % kCellsInANumber)));
    state.insert(state.end(), {busy_since, start, still_since});
    return state;
  }
};

// Grain averages out over a cell, and a slow pan adds up.
Cells ChangedSince(const Thumbnail& first, const Image& picture) {
  const Thumbnail now = MakeThumbnail(picture.View());
  const double tolerance = std::clamp(Contrast(picture) / 4, 2.0, 4.0);
  Cells changed;
  for (size_t i = 0; i < kCells; ++i) changed[i] = std::abs(now[i] - first[i]) > tolerance;
  return changed;
}

// Something too small to change its cell's mean, such as a star, still stands out from grain.
Cells Twinkled(const Image& picture, const Image& previous, double mean_change) {
  const auto least = static_cast<int>(std::max(12.0, 7 * mean_change));
  const auto [width, height] = picture.size;
  Cells twinkled;
  for (int y = 0, i = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x, ++i) {
      if (std::abs(picture.pixels[i] - previous.pixels[i]) > least)
        twinkled.set(y * kThumbnailSize.height / height * kThumbnailSize.width +
                     x * kThumbnailSize.width / width);
    }
  }
  return twinkled;
}

class NearlyFrozen final : public Inspector {
 public:
  explicit NearlyFrozen(Section& section)
      : seconds_(section.Seconds("seconds", 2)),
        most_cells_(static_cast<size_t>(kCells * section.Number("share", 0.05, 0, 0.5))),
        frozen_seconds_(section.Seconds("frozen_seconds", 0.9)),
        noise_(static_cast<int>(section.Number("noise", 6, 0, 255))) {}

  Finding Inspect(const FrameSample& sample, InspectorState& state) const override {
    constexpr double kCoarsestGrain = 12;
    const double time = sample.score.time;
    std::optional<Stretch> stretch = Stretch::From(state);
    // Between stretches, the state is only the time since which the picture has been busy.
    if (stretch.has_value())
      state = {time - stretch->start < kMomentSeconds ? stretch->busy_since : time};
    if (state.size() != 1) state = {time};
    if (sample.previous == nullptr) return {};
    const double change = MeanChange(sample.picture, *sample.previous);
    if (change > kCoarsestGrain || IsBlank(sample.picture)) return {};
    if (!stretch.has_value()) {
      stretch = {.first = MakeThumbnail(sample.previous->View()),
                 .busy_since = state.front(),
                 .start = time,
                 .still_since = time};
    }
    if (stretch->FollowsMotion()) stretch->moved.reset();
    stretch->moved |= ChangedSince(stretch->first, sample.picture);
    if (stretch->moved.count() > most_cells_) return {};
    stretch->moved |= Twinkled(sample.picture, *sample.previous, change);
    if (stretch->moved.count() > most_cells_) return {};
    if (!IsStill(sample.picture, *sample.previous, noise_)) stretch->still_since = time;
    state = stretch->State();

    const double frozen_after =
        std::max(frozen_seconds_, 1.5 * sample.allowances.LongestStillSeconds());
    if (time - stretch->still_since > frozen_after) return {};
    return {.level = Finding::Level::kWrong,
            .severity = 0.8,
            .look = "nearly frozen picture",
            .least_seconds = std::max(seconds_, frozen_after + 1)};
  }

  double quiet_seconds() const override { return 0; }
  OnPurpose on_purpose() const override { return OnPurpose::kHoldingAPicture; }

 private:
  const double seconds_;
  const size_t most_cells_;
  const double frozen_seconds_;
  const int noise_;
};

std::unique_ptr<Inspector> Make(Section& section) {
  return std::make_unique<NearlyFrozen>(section);
}

}  // namespace glitchwatch::rules::nearly_frozen
