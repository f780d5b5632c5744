#include "models/motion.h"

#include <algorithm>
#include <array>
#include <climits>
#include <cstdlib>
#include <cstring>

#include "base/cpu_clones.h"

namespace glitchwatch {
namespace {

constexpr int kBlock = 8;
constexpr int kLevels = 3;
constexpr int kMargin = 12;  // The edge repeats this far outwards, so a block may hang over it.
constexpr int kQuarters = 4;

struct Vector {
  int x = 0;
  int y = 0;
};

class Plane {
 public:
  // `pixel(x, y)` gives the picture.
  template <typename Pixel>
  Plane(Size size, Pixel pixel)
      : size_(size),
        stride_(size.width + 2 * kMargin),
        bytes_(static_cast<size_t>(stride_) * (size.height + 2 * kMargin)) {
    for (int y = -kMargin; y < size.height + kMargin; ++y) {
      uint8_t* row = &bytes_[(y + kMargin) * stride_ + kMargin];
      const int source = std::clamp(y, 0, size.height - 1);
      for (int x = 0; x < size.width; ++x) row[x] = pixel(x, source);
      std::fill_n(row - kMargin, kMargin, row[0]);
      std::fill_n(row + size.width, kMargin, row[size.width - 1]);
    }
  }

  Plane Half() const {
    return {{size_.width / 2, size_.height / 2}, [this](int x, int y) {
              const uint8_t* at = &bytes_[(2 * y + kMargin) * stride_ + 2 * x + kMargin];
              return static_cast<uint8_t>((at[0] + at[1] + at[stride_] + at[stride_ + 1] + 2) / 4);
            }};
  }

  // The block whose top left is here, or the nearest that exists. One more row and column are safe.
  const uint8_t* Block(Vector at) const {
    const int x = std::clamp(at.x, -kMargin, size_.width + kMargin - kBlock - 1);
    const int y = std::clamp(at.y, -kMargin, size_.height + kMargin - kBlock - 1);
    return &bytes_[(y + kMargin) * stride_ + x + kMargin];
  }

  Size size() const { return size_; }
  ptrdiff_t stride() const { return stride_; }

 private:
  Size size_;
  ptrdiff_t stride_;
  std::vector<uint8_t> bytes_;
};

using Pixels = std::array<uint8_t, size_t{kBlock} * kBlock>;

[[gnu::always_inline]] inline Pixels Copy(const Plane& plane, Vector at) {
  Pixels pixels;
  const uint8_t* block = plane.Block(at);
  for (ptrdiff_t y = 0; y < kBlock; ++y)
    std::memcpy(&pixels[y * kBlock], block + y * plane.stride(), kBlock);
  return pixels;
}

// `at` is in quarters of a pixel.
[[gnu::always_inline]] inline Pixels Interpolate(const Plane& plane, Vector at) {
  const Vector whole = {at.x >> 2, at.y >> 2};
  const int right = at.x & 3;
  const int down = at.y & 3;
  const Pixels a = Copy(plane, whole);
  const Pixels b = Copy(plane, {whole.x + 1, whole.y});
  const Pixels c = Copy(plane, {whole.x, whole.y + 1});
  const Pixels d = Copy(plane, {whole.x + 1, whole.y + 1});
  Pixels pixels;
  for (size_t i = 0; i < pixels.size(); ++i) {
    const auto sum =
        static_cast<uint16_t>((a[i] * (kQuarters - right) + b[i] * right) * (kQuarters - down) +
                              (c[i] * (kQuarters - right) + d[i] * right) * down + 8);
    pixels[i] = static_cast<uint8_t>(sum >> 4);
  }
  return pixels;
}

[[gnu::always_inline]] inline int Distance(const Pixels& a, const Pixels& b) {
  int sum = 0;
#pragma GCC unroll 1
  for (size_t i = 0; i < a.size(); ++i) sum += std::abs(a[i] - b[i]);
  return sum;
}

// Where each block of one level was in the previous frame, as an offset in that level's pixels.
struct Field {
  Size blocks;
  std::vector<Vector> offsets;

  Vector At(int column, int row) const {
    return offsets[std::clamp(row, 0, blocks.height - 1) * blocks.width +
                   std::clamp(column, 0, blocks.width - 1)];
  }
};

// Tries standing still and the four nearest blocks of the coarser level, then looks around the
// best.
GW_CLONE_FOR_AVX2
Vector Match(const Plane& current, const Plane& previous, const Field& coarser, int column,
             int row) {
  const Vector corner = {column * kBlock, row * kBlock};
  const Pixels wanted = Copy(current, corner);
  Vector best;
  int least = INT_MAX;
  const auto consider = [&](Vector offset) __attribute__((always_inline)) {
    const int distance =
        Distance(wanted, Copy(previous, {corner.x + offset.x, corner.y + offset.y}));
    if (distance >= least) return;
    least = distance;
    best = offset;
  };
  consider({});
  for (int i = 0; i < 4 && !coarser.offsets.empty(); ++i) {
    const Vector guess = coarser.At((column - 1 + 2 * (i % 2)) >> 1, (row - 1 + 2 * (i / 2)) >> 1);
    consider({2 * guess.x, 2 * guess.y});
  }
  const Vector center = best;
  const Vector reach = coarser.offsets.empty() ? Vector{7, 3} : Vector{2, 1};
  for (int y = -reach.y; y <= reach.y; ++y) {
    for (int x = -reach.x; x <= reach.x; ++x) consider({center.x + x, center.y + y});
  }
  return best;
}

Field Search(const Plane& current, const Plane& previous, int levels) {
  const Field coarser = levels > 1 ? Search(current.Half(), previous.Half(), levels - 1) : Field();
  Field field = {{(current.size().width + kBlock - 1) / kBlock,
                  (current.size().height + kBlock - 1) / kBlock}};
  field.offsets.reserve(field.blocks.Area());
  for (int row = 0; row < field.blocks.height; ++row) {
    for (int column = 0; column < field.blocks.width; ++column)
      field.offsets.push_back(Match(current, previous, coarser, column, row));
  }
  return field;
}

// The best match within three quarters of a pixel of `from`.
GW_CLONE_FOR_AVX2
Pixels Refine(const Pixels& wanted, const Plane& previous, Vector from) {
  Pixels best = Copy(previous, from);
  int least = Distance(wanted, best);
  Vector at = {from.x * kQuarters, from.y * kQuarters};
  for (const Vector step : {Vector{2, 0}, Vector{0, 2}, Vector{1, 0}, Vector{0, 1}}) {
    const Vector center = at;
    for (const int sign : {-1, 1}) {
      const Vector tried = {center.x + sign * step.x, center.y + sign * step.y};
      const Pixels pixels = Interpolate(previous, tried);
      const int distance = Distance(wanted, pixels);
      if (distance >= least) continue;
      least = distance;
      best = pixels;
      at = tried;
    }
  }
  return best;
}

}  // namespace

std::vector<uint8_t> FollowMotion(std::span<const uint8_t> current,
                                  std::span<const uint8_t> previous, Size size) {
  const auto plane = [size](std::span<const uint8_t> pixels) {
    return Plane(size, [pixels, size](int x, int y) { return pixels[y * size.width + x]; });
  };
  const Plane now = plane(current);
  const Plane before = plane(previous);
  const Field field = Search(now, before, kLevels);
  std::vector<uint8_t> moved(size.Area());
  for (int top = 0; top < size.height; top += kBlock) {
    for (int left = 0; left < size.width; left += kBlock) {
      const Vector offset = field.At(left / kBlock, top / kBlock);
      const Pixels block =
          Refine(Copy(now, {left, top}), before, {left + offset.x, top + offset.y});
      for (int y = 0; y < std::min(kBlock, size.height - top); ++y) {
        std::copy_n(&block[static_cast<size_t>(y) * kBlock], std::min(kBlock, size.width - left),
                    &moved[(top + y) * size.width + left]);
      }
    }
  }
  return moved;
}

}  // namespace glitchwatch
