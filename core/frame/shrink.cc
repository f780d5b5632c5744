#include "frame/shrink.h"

#include <algorithm>
#include <cstring>
#include <numeric>
#include <vector>

#include "base/cpu_clones.h"

namespace glitchwatch {
namespace {

// Adds `weight` times one source row, as gray or RGB, to `sums`.
template <int kStep, int kRed, int kGreen, int kBlue>
[[gnu::always_inline]] inline void AddPixels(const uint8_t* __restrict row, size_t width,
                                             int channels, uint32_t weight,
                                             uint32_t* __restrict sums) {
  if (channels == 1) {
    for (size_t x = 0; x < width; ++x, row += kStep) {
      sums[x] += weight * Gray(row[kRed], row[kGreen], row[kBlue]);
    }
    return;
  }
  if (kStep == 3 && kRed == 0) {
    for (size_t i = 0; i < 3 * width; ++i) sums[i] += weight * row[i];
    return;
  }
  for (size_t x = 0; x < width; ++x, row += kStep, sums += 3) {
    sums[0] += weight * row[kRed];
    sums[1] += weight * row[kGreen];
    sums[2] += weight * row[kBlue];
  }
}

GW_CLONE_FOR_AVX2
void AddRow(const ImageView& source, int y, int channels, uint32_t weight, uint32_t* sums) {
  const uint8_t* row = source.Row(y);
  const size_t width = source.size.width;
  switch (source.format) {
    case PixelFormat::kGray:
      AddPixels<1, 0, 0, 0>(row, width, channels, weight, sums);
      break;
    case PixelFormat::kRgb:
      AddPixels<3, 0, 1, 2>(row, width, channels, weight, sums);
      break;
    case PixelFormat::kBgr:
      AddPixels<3, 2, 1, 0>(row, width, channels, weight, sums);
      break;
    case PixelFormat::kRgba:
      AddPixels<4, 0, 1, 2>(row, width, channels, weight, sums);
      break;
    case PixelFormat::kBgra:
      AddPixels<4, 2, 1, 0>(row, width, channels, weight, sums);
      break;
  }
}

// The source pixels under each result pixel, along one axis, with their overlaps as weights. All
// are padded to one length, so that no branch depends on them.
struct Footprints {
  size_t taps = 0;
  size_t total = 0;  // Of each one's weights.
  bool halves = false;
  std::vector<int> firsts;
  std::vector<uint32_t> weights;  // [pixels, taps]

  Footprints(int from, int to) : halves(from == 2 * to), firsts(to) {
    // On a line of whole units, these are the lengths of a source pixel and of a result pixel.
    const int source = to / std::gcd(from, to);
    const int result = from / std::gcd(from, to);
    total = result;
    for (int i = 0; i < to; ++i) {
      firsts[i] = i * result / source;
      taps = std::max<size_t>(taps, ((i + 1) * result - 1) / source + 1 - firsts[i]);
    }
    weights.reserve(to * taps);
    for (int i = 0; i < to; ++i) {
      for (int j = firsts[i]; j < firsts[i] + static_cast<int>(taps); ++j) {
        weights.push_back(std::max(
            0, std::min((i + 1) * result, (j + 1) * source) - std::max(i * result, j * source)));
      }
    }
  }
};

// Sums across the weighted sums of source rows. A colour pixel is four lanes, of which the next
// pixel overwrites the last. `kTaps` is the columns' own, unless it is 0.
template <typename Total, int kChannels, size_t kTaps>
[[gnu::always_inline]] inline void SumAcross(const Footprints& columns,
                                             const uint32_t* __restrict sums,
                                             Total* __restrict totals) {
  constexpr int kLanes = kChannels == 1 ? 1 : 4;
  const size_t taps = kTaps > 0 ? kTaps : columns.taps;
  const uint32_t* weights = columns.weights.data();
  for (const size_t first : columns.firsts) {
    Total lanes[kLanes] = {};
    for (size_t tap = 0; tap < taps; ++tap) {
      const uint32_t* pixel = sums + (first + tap) * kChannels;
      for (int lane = 0; lane < kLanes; ++lane)
        lanes[lane] += static_cast<Total>(Total{1} * weights[tap] * pixel[lane]);
    }
    std::memcpy(totals, lanes, sizeof lanes);
    totals += kChannels;
    weights += taps;
  }
}

// One row of the result. `totals` has room for it and one more value.
template <typename Total, typename Real>
[[gnu::always_inline]] inline void ReduceAs(const Footprints& columns,
                                            const uint32_t* __restrict sums, size_t area,
                                            int channels, Total* __restrict totals,
                                            uint8_t* __restrict out) {
  const size_t count = columns.firsts.size() * channels;
  if (channels == 1 && columns.halves) {
    for (size_t i = 0; i < count; ++i)
      totals[i] = static_cast<Total>(sums[2 * i]) + static_cast<Total>(sums[2 * i + 1]);
  } else if (channels == 1) {
    SumAcross<Total, 1, 0>(columns, sums, totals);
  } else if (columns.taps == 2) {
    SumAcross<Total, 3, 2>(columns, sums, totals);
  } else {
    columns.taps == 3 ? SumAcross<Total, 3, 3>(columns, sums, totals)
                      : SumAcross<Total, 3, 0>(columns, sums, totals);
  }
  // With a further half added, no rounding can carry the product past a whole number.
  const size_t half = area / 2;
  const Real offset = static_cast<Real>(half) + Real{0.5};
  const Real share = 1 / static_cast<Real>(area);
  for (size_t i = 0; i < count; ++i)
    out[i] =
        static_cast<uint8_t>(static_cast<int>((static_cast<Real>(totals[i]) + offset) * share));
}

// `area` is the sum of one pixel's weights. Floats are exact enough for the usual sizes, and up to
// 4K totals fit in 31 bits.
GW_CLONE_FOR_AVX2
void ReduceRow(const Footprints& columns, const uint32_t* sums, size_t area, int channels,
               std::vector<int32_t>& totals, uint8_t* out) {
  if (area < 4096)
    return ReduceAs<int32_t, float>(columns, sums, area, channels, totals.data(), out);
  if (area < size_t{1} << 23)
    return ReduceAs<int32_t, double>(columns, sums, area, channels, totals.data(), out);
  ReduceAs<int64_t, double>(columns, sums, area, channels,
                            std::vector<int64_t>(totals.size()).data(), out);
}

// One row of the result, from two of gray. A model's gray frame is usually made so.
GW_CLONE_FOR_AVX2
void HalveGray(const uint8_t* __restrict above, const uint8_t* __restrict below, size_t width,
               uint8_t* __restrict out) {
  for (size_t x = 0; x < width; ++x)
    out[x] = (above[2 * x] + above[2 * x + 1] + below[2 * x] + below[2 * x + 1] + 2) / 4;
}

}  // namespace

uint8_t* CopyRows(const ImageView& image, uint8_t* to) {
  for (int y = 0; y < image.size.height; ++y) to = std::copy_n(image.Row(y), image.RowBytes(), to);
  return to;
}

Image Shrink(const ImageView& source, Size size, int channels) {
  Image result = Image::Black(size, channels);
  uint8_t* out = result.pixels.data();
  if (source.size == size && source.format == result.View().format) {
    CopyRows(source, out);
    return result;
  }
  if (source.format == PixelFormat::kGray && channels == 1 &&
      source.size == Size{2 * size.width, 2 * size.height}) {
    for (int y = 0; y < size.height; ++y, out += size.width)
      HalveGray(source.Row(2 * y), source.Row(2 * y + 1), size.width, out);
    return result;
  }
  const Footprints columns(source.size.width, size.width);
  const Footprints rows(source.size.height, size.height);
  std::vector<int32_t> totals(static_cast<size_t>(size.width) * channels + 1);
  std::vector<uint32_t> sums((source.size.width + columns.taps) * channels + 1);
  const uint32_t* weight = rows.weights.data();
  for (const int first : rows.firsts) {
    std::ranges::fill(sums, 0);
    for (int y = first; y < first + static_cast<int>(rows.taps); ++y, ++weight) {
      if (*weight > 0) AddRow(source, y, channels, *weight, sums.data());
    }
    ReduceRow(columns, sums.data(), columns.total * rows.total, channels, totals, out);
    out += static_cast<size_t>(size.width) * channels;
  }
  return result;
}

}  // namespace glitchwatch
