#include "models/backends/cpu/kernels.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <type_traits>

#include "models/backends/cpu/quantise.h"

// Highway includes this file again for each of these instruction sets.
#define HWY_DISABLED_TARGETS (~(HWY_SSE2 | HWY_AVX2 | HWY_AVX3 | HWY_AVX3_DL | HWY_AVX3_ZEN4))
#undef HWY_TARGET_INCLUDE
#define HWY_TARGET_INCLUDE "models/backends/cpu/kernels.cc"
#include "hwy/foreach_target.h"
// That must come first.
#include "hwy/highway.h"
#include "hwy/nanobenchmark.h"

HWY_BEFORE_NAMESPACE();
namespace glitchwatch::HWY_NAMESPACE {
namespace {

namespace hn = hwy::HWY_NAMESPACE;

using Floats = hn::CappedTag<float, kBlock>;
using Vector = hn::Vec<Floats>;
using Bf16 = hwy::bfloat16_t;

constexpr Floats kFloats;
constexpr ptrdiff_t kLanes = hn::MaxLanes(kFloats);
constexpr int kVectors = kBlock / kLanes;
// Pixels or tiles at a time: as many as leave their sums in registers.
constexpr int kMostRows = kVectors == 2 ? 6 : (kVectors == 1 ? 8 : 4);
// How many inputs one float of weights holds.
template <typename T>
constexpr ptrdiff_t kPacked = 4 / sizeof(T);

template <typename T>
HWY_INLINE auto Load(const T* from) {
  return hn::LoadU(hn::CappedTag<T, kBlock>(), from);
}
template <typename T>
HWY_INLINE void Store(hn::Vec<hn::CappedTag<T, kBlock>> value, T* to) {
  hn::StoreU(value, hn::CappedTag<T, kBlock>(), to);
}
HWY_INLINE void Store(Vector value, Bf16* to) {
  const hn::Rebind<Bf16, Floats> halves;
  hn::StoreU(hn::DemoteTo(halves, value), halves, to);
}

// The lanes in which products of T are summed. Weights and inputs are loaded into the same.
template <typename T>
using SumLanes = hn::Rebind<std::conditional_t<std::is_integral_v<T>, int32_t, float>, Floats>;
template <typename T>
using Sums = hn::Vec<SumLanes<T>>;

template <typename T>
HWY_INLINE Sums<T> Broadcast(const T* from) {
  hn::TFromD<SumLanes<T>> packed = 0;
  std::memcpy(&packed, from, sizeof packed);
  return hn::Set(SumLanes<T>(), packed);
}

template <typename T>
HWY_INLINE Sums<T> MultiplyAdd(Sums<T> inputs, Sums<T> weights, Sums<T> sum) {
  const SumLanes<T> lanes;
  const hn::Repartition<T, Floats> narrow;
  if constexpr (std::is_same_v<T, float>) {
    return hn::MulAdd(inputs, weights, sum);
  } else if constexpr (std::is_same_v<T, uint8_t>) {
    const auto levels = hn::BitCast(hn::Repartition<int8_t, Floats>(), weights);
#if HWY_TARGET <= HWY_AVX3_DL  // VNNI
    return hn::SumOfMulQuadAccumulate(lanes, hn::BitCast(narrow, inputs), levels, sum);
#else
    const hn::Repartition<int16_t, Floats> pairs;
    return sum + hn::WidenMulPairwiseAdd(
                     lanes, hn::SatWidenMulPairwiseAdd(pairs, hn::BitCast(narrow, inputs), levels),
                     hn::Set(pairs, 1));
#endif
  } else {
    Sums<T> odd = hn::Zero(lanes);
    const Sums<T> even = hn::ReorderWidenMulAccumulate(lanes, hn::BitCast(narrow, inputs),
                                                       hn::BitCast(narrow, weights), sum, odd);
    return hn::RearrangeToOddPlusEven(even, odd);
  }
}

// What one Convolve writes. A sum is multiplied by its channel's scale, if its factors were
// integers, and then moved by its shift.
struct Output {
  Map map;
  Map addend;  // With no data if there is none.
  const float* shifts;
  const float* scales = nullptr;

  template <typename T>
  HWY_INLINE Vector Value(Vector sum, ptrdiff_t channel) const {
    if constexpr (std::is_integral_v<T>)
      return hn::MulAdd(sum, Load(scales + channel), Load(shifts + channel));
    return sum + Load(shifts + channel);
  }
};

// The left side of a product. Each row is some runs of `depth` values, `gap` apart.
template <typename T>
struct Rows {
  const T* first;
  ptrdiff_t stride;
  ptrdiff_t depth;
  int runs = 1;
  ptrdiff_t gap = 0;
};

// kRows rows times one block of weights. Calls emit(row, channel, vector) with the results.
template <int kRows, typename T, typename Emit>
HWY_INLINE void Multiply(const Rows<T>& rows, const float* weights, const Emit& emit) {
  const SumLanes<T> lanes;
  Sums<T> sums[kRows][kVectors];
#pragma GCC unroll 16
  for (int i = 0; i < kRows * kVectors; ++i) sums[i / kVectors][i % kVectors] = hn::Zero(lanes);
  for (int run = 0; run < rows.runs; ++run) {
    const T* values = rows.first + run * rows.gap;
#pragma GCC unroll 2
    for (ptrdiff_t k = 0; k < rows.depth; k += kPacked<T>, weights += kBlock) {
      Sums<T> block[kVectors];
#pragma GCC unroll 4
      for (int v = 0; v < kVectors; ++v) block[v] = hn::BitCast(lanes, Load(weights + v * kLanes));
#pragma GCC unroll 8
      for (int row = 0; row < kRows; ++row) {
        const Sums<T> value = Broadcast(values + row * rows.stride + k);
#pragma GCC unroll 4
        for (int v = 0; v < kVectors; ++v) {
          sums[row][v] = MultiplyAdd<T>(value, block[v], sums[row][v]);
          // GCC would otherwise reorder the additions, and run out of registers.
          if constexpr (std::is_integral_v<T>) asm("" : "+v"(sums[row][v].raw));
        }
      }
    }
  }
#pragma GCC unroll 16
  for (int i = 0; i < kRows * kVectors; ++i) {
    if constexpr (std::is_integral_v<T>) {
      emit(i / kVectors, i % kVectors * kLanes,
           hn::ConvertTo(kFloats, sums[i / kVectors][i % kVectors]));
    } else {
      emit(i / kVectors, i % kVectors * kLanes, sums[i / kVectors][i % kVectors]);
    }
  }
}

HWY_INLINE Vector Floor(bool relu) { return hn::Set(kFloats, relu ? 0 : -HUGE_VALF); }

// Every channel of kRows pixels of the output, from (y, x) along its row.
template <int kRows, typename T>
HWY_NOINLINE void DirectPixels(const Filter& filter, const Rows<T> rows, const Output output, int y,
                               int x) {
  const ptrdiff_t channels = filter.out;
  float* out = output.map.At(y, x);
  const float* addend = output.addend.data != nullptr ? output.addend.At(y, x) : nullptr;
  for (ptrdiff_t block = 0; block < channels; block += kBlock) {
    Multiply<kRows>(rows, filter.weights.get() + block * rows.runs * rows.depth / kPacked<T>,
                    [&](int row, ptrdiff_t channel, Vector sum) HWY_ATTR {
                      const ptrdiff_t at = row * channels + block + channel;
                      sum = hn::Max(Floor(filter.relu), output.Value<T>(sum, block + channel));
                      if (addend != nullptr)
                        sum = hn::Max(Floor(filter.relu_after_addend), sum + Load(addend + at));
                      Store(sum, out + at);
                    });
  }
}

// With channels last, the three pixels under one row of a filter lie side by side.
template <typename T, typename In>
Rows<T> RowsUnder(const Filter& filter, const MapOf<In>& in, int y, float* scratch) {
  const int side = filter.kernel;
  const In* first = in.At(filter.stride * y - side / 2, -(side / 2));
  if constexpr (std::is_same_v<T, In>) {
    return {first, filter.stride * in.channels, side * in.channels, side, in.row_stride};
  } else {
    auto* narrow = reinterpret_cast<Bf16*>(scratch);
    const ptrdiff_t last = 3 * in.row_stride - kLanes;
    for (ptrdiff_t i = 0; i < last; i += kLanes) Store(Load(first + i), narrow + i);
    Store(Load(first + last), narrow + last);
    return {narrow, filter.stride * in.channels, 3 * in.channels, 3, in.row_stride};
  }
}

template <typename T, typename In>
void Direct(const Filter& filter, const MapOf<In>& in, const Output& output, float* scratch) {
  // With AVX2, bytes need one register more than there is.
  constexpr int kRows = std::is_same_v<T, uint8_t> && kVectors == 2 ? 4 : kMostRows;
  const int columns = output.map.columns;
  for (int y = 0; y < output.map.rows; ++y) {
    Rows<T> rows = RowsUnder<T>(filter, in, y, scratch);
    for (int x = 0, count = 0; x < columns; x += count, rows.first += count * rows.stride) {
      const int left = columns - x;
      count = left == kRows || left >= kRows + 4 ? kRows : (left >= 4 ? 4 : 1);
      const auto pixels = count == 1 ? DirectPixels<1, T>
                                     : (count == 4 ? DirectPixels<4, T> : DirectPixels<kRows, T>);
      pixels(filter, rows, output, y, x);
    }
  }
}

// B' d B for the 4x4 pixels from `corner`. The 16 results go `gap` apart.
template <typename In, typename T>
HWY_INLINE void MixInput(const In* corner, ptrdiff_t channels, ptrdiff_t row_stride, T* to,
                         ptrdiff_t gap) {
  constexpr hn::CappedTag<In, kBlock> kInputs;
  for (ptrdiff_t channel = 0; channel < channels; channel += hn::MaxLanes(kInputs)) {
#pragma GCC unroll 4
    for (ptrdiff_t row = 0; row < 4; ++row) {
      const In* a = corner + channel + (row == 0 ? 0 : (row == 2 ? 2 : 1)) * row_stride;
      const In* b = corner + channel + (row < 2 ? 2 : (row == 2 ? 1 : 3)) * row_stride;
      hn::Vec<decltype(kInputs)> d[4];
#pragma GCC unroll 4
      for (ptrdiff_t x = 0; x < 4; ++x) {
        d[x] = row == 1 ? Load(a + x * channels) + Load(b + x * channels)
                        : Load(a + x * channels) - Load(b + x * channels);
      }
      T* out = to + 4 * row * gap + channel;
      Store(d[0] - d[2], out);
      Store(d[1] + d[2], out + gap);
      Store(d[2] - d[1], out + 2 * gap);
      Store(d[1] - d[3], out + 3 * gap);
    }
  }
}

// A' m A. Calls emit(y, x, vector) for the tile's four pixels.
template <typename Emit>
HWY_INLINE void MixOutput(const float* products, const Emit& emit) {
  Vector mixed[2][4];
#pragma GCC unroll 4
  for (ptrdiff_t x = 0; x < 4; ++x) {
    const Vector second = Load(products + (4 + x) * kBlock);
    const Vector third = Load(products + (8 + x) * kBlock);
    mixed[0][x] = Load(products + x * kBlock) + second + third;
    mixed[1][x] = second - third - Load(products + (12 + x) * kBlock);
  }
#pragma GCC unroll 2
  for (int y = 0; y < 2; ++y) {
    emit(y, 0, mixed[y][0] + mixed[y][1] + mixed[y][2]);
    emit(y, 1, mixed[y][1] - mixed[y][2] - mixed[y][3]);
  }
}

constexpr ptrdiff_t kTileProducts = ptrdiff_t{16} * kBlock;

// [16, kMostRows, depth] times one block of weights, to [kMostRows, 16, kBlock]. The depth is known
// to the compiler as `kDepth`, unless that is 0.
template <ptrdiff_t kDepth, typename T>
HWY_NOINLINE void MultiplyTiles(const T* mixed, ptrdiff_t depth, const float* weights,
                                float* products) {
  if constexpr (kDepth > 0) depth = kDepth;
  for (int tap = 0; tap < 16; ++tap, mixed += kMostRows * depth,
           weights += depth * kBlock / kPacked<T>, products += kBlock) {
    Multiply<kMostRows>(Rows<T>{mixed, depth, depth}, weights,
                        [products](int tile, ptrdiff_t channel, Vector sum)
                            HWY_ATTR { Store(sum, products + tile * kTileProducts + channel); });
  }
}

// A few tiles at a time, so that all but the weights stays in the nearest cache.
template <ptrdiff_t kDepth, typename T, typename In>
void Winograd(const Filter& filter, const MapOf<In> in, const Output output, float* scratch) {
  const ptrdiff_t depth = kDepth > 0 ? kDepth : filter.in;
  float* products = scratch;
  T* mixed = reinterpret_cast<T*>(scratch + kMostRows * kTileProducts);
  const Map& out = output.map;
  const Map& added = output.addend;
  const Vector floor = Floor(filter.relu);
  const Vector last_floor = Floor(filter.relu_after_addend);
  int tops[kMostRows];
  int lefts[kMostRows];
  for (int top = 0, left = 0; top < out.rows;) {
    int count = 0;
    for (; count < kMostRows && top < out.rows; ++count) {
      tops[count] = top;
      lefts[count] = left;
      MixInput(in.At(top - 1, left - 1), depth, in.row_stride, mixed + count * depth,
               kMostRows * depth);
      left = left + 2 < out.columns ? left + 2 : 0;
      if (left == 0) top += 2;
    }
    for (ptrdiff_t block = 0; block < filter.out; block += kBlock) {
      MultiplyTiles<kDepth>(mixed, depth, filter.weights.get() + block * 16 * depth / kPacked<T>,
                            products);
      for (int tile = 0; tile < count; ++tile) {
        float* to = out.At(tops[tile], lefts[tile]) + block;
        const float* more =
            added.data != nullptr ? added.At(tops[tile], lefts[tile]) + block : nullptr;
        const bool two_rows = tops[tile] + 1 < out.rows;
        const bool two_columns = lefts[tile] + 1 < out.columns;
#pragma GCC unroll 2
        for (ptrdiff_t channel = 0; channel < kBlock; channel += kLanes) {
          MixOutput(products + tile * kTileProducts + channel, [&](int y, int x,
                                                                   Vector sum) HWY_ATTR {
            if ((y == 1 && !two_rows) || (x == 1 && !two_columns)) return;
            sum = hn::Max(floor, output.Value<T>(sum, block + channel));
            if (more != nullptr) {
              sum = hn::Max(last_floor,
                            sum + Load(more + y * added.row_stride + x * out.channels + channel));
            }
            Store(sum, to + y * out.row_stride + x * out.channels + channel);
          });
        }
      }
    }
  }
}

template <typename T, typename In>
void ConvolveAs(const Filter& filter, const MapOf<In>& in, const Output& output, float* scratch) {
  if (!filter.winograd) return Direct<T>(filter, in, output, scratch);
  if constexpr (sizeof(T) > 1) {
    if (filter.in == 16) return Winograd<16, T>(filter, in, output, scratch);
    if (filter.in == 48) return Winograd<48, T>(filter, in, output, scratch);
    if (filter.in == 64) return Winograd<64, T>(filter, in, output, scratch);
    Winograd<0, T>(filter, in, output, scratch);
  }
}

size_t WorkingFloats(const Filter& filter, int columns) {
  const ptrdiff_t depth = filter.in;
  if (filter.winograd) return kMostRows * (kTileProducts + 16 * depth);
  return filter.factors == Factors::kBf16 ? 3 * depth * (columns + 3) / 2 : 0;  // Three rows.
}

// All that a filter may read: with a 3x3 one, the border too.
std::span<const float> ValuesUnder(const Filter& filter, const Map& in) {
  if (filter.kernel == 1) return {in.data, in.At(in.rows - 1, in.columns)};
  return {in.At(-1, -1), in.At(in.rows + 2, -1)};
}

template <typename T>
void ConvolveLevels(const Filter& filter, const Map& in, Output output, float* scratch) {
  float* scales = scratch + WorkingFloats(filter, in.columns);
  float* shifts = scales + filter.out;
  T* levels = reinterpret_cast<T*>(shifts + filter.out);
  const std::span<const float> values = ValuesUnder(filter, in);
  const auto [step, zero] = Quantise(values, levels);
  for (int i = 0; i < filter.out; i += kLanes) {
    const Vector scale = hn::Set(kFloats, step) * Load(&filter.steps[i]);
    Store(scale, scales + i);
    Store(hn::NegMulAdd(scale, hn::Set(kFloats, zero) * Load(&filter.totals[i]),
                        Load(&filter.bias[i])),
          shifts + i);
  }
  output.scales = scales;
  output.shifts = shifts;
  ConvolveAs<T>(
      filter,
      MapOf<T>{levels + (in.data - values.data()), in.rows, in.columns, in.channels, in.row_stride},
      output, scratch);
}

// e^(scale x), within 3e-7 of it: 2^n times a polynomial for 2^r, with r within a half of zero.
HWY_INLINE Vector Exp(Vector x, float scale) {
  const Vector twos = hn::Clamp(x * hn::Set(kFloats, scale * 1.44269504F), hn::Set(kFloats, -30),
                                hn::Set(kFloats, 30));
  const hn::RebindToSigned<Floats> integers;
  const auto whole = hn::NearestInt(twos);
  const Vector rest = twos - hn::ConvertTo(kFloats, whole);
  Vector sum = hn::Set(kFloats, 1.32764718e-3F);
#pragma GCC unroll 5
  for (const float term :
       {9.67554133e-3F, 5.55071327e-2F, 0.240221197F, 0.693146967F, 1.00000007F}) {
    sum = hn::MulAdd(sum, rest, hn::Set(kFloats, term));
  }
  return hn::BitCast(kFloats, hn::BitCast(integers, sum) + hn::ShiftLeft<23>(whole));
}

template <typename T>
double FlatOut() {
  constexpr int kRepeats = 1 << 20;
  constexpr int kChains = 12;  // More than can be in flight at once.
  const auto small = [](int number) HWY_ATTR {
    const auto value = static_cast<float>(number + hwy::Unpredictable1()) * 1e-4F;
    return hn::BitCast(SumLanes<T>(), hn::Set(kFloats, value));
  };
  Sums<T> sums[kChains];
#pragma GCC unroll 12
  for (int i = 0; i < kChains; ++i) sums[i] = small(i);
  Sums<T> factor = small(0);
  for (int repeat = 0; repeat < kRepeats; ++repeat) {
#pragma GCC unroll 12
    for (Sums<T>& sum : sums) {
      asm volatile("" : "+v"(factor.raw), "+v"(sum.raw));  // So that each product is made anew.
      sum = MultiplyAdd<T>(factor, factor, sum);
    }
  }
  return 2.0 * kRepeats * kChains * kLanes * kPacked<T>;
}

}  // namespace

void ConvolveHere(const Filter& filter, const Map& in, const Map& out, const Map* addend,
                  float* scratch) {
  const Output output = {out, addend != nullptr ? *addend : Map(), filter.bias.data()};
  switch (filter.factors) {
    case Factors::kFp32:
      return ConvolveAs<float>(filter, in, output, scratch);
    case Factors::kBf16:
      return ConvolveAs<Bf16>(filter, in, output, scratch);
    case Factors::kInt16:
      return ConvolveLevels<int16_t>(filter, in, output, scratch);
    case Factors::kInt8:
      return ConvolveLevels<uint8_t>(filter, in, output, scratch);
  }
}

// Each sigmoid and tanh is a fraction. Over a common denominator the five need two divisions.
HWY_FLATTEN void StepGatesHere(const Map& sums, bool first, const Map& cell, const Map& hidden) {
  const Vector one = hn::Set(kFloats, 1);
  const ptrdiff_t width = cell.channels;
  for (int y = 0; y < sums.rows; ++y) {
    float* state = cell.At(y, 0);
    float* out = hidden.At(y, 0);
    const auto gate = [width](const float* gates, ptrdiff_t which, float scale)
                          HWY_ATTR { return Exp(Load(gates + which * width), scale); };
    // Calls step(i, gates) for each vector of the row's state, with the place of its first gate.
    const auto each_vector = [width, length = cell.columns * width,
                              row = sums.At(y, 0)](const auto& step) HWY_ATTR {
      for (ptrdiff_t channel = 0; channel < width; channel += kLanes) {
        for (ptrdiff_t pixel = 0; pixel < length; pixel += width)
          step(pixel + channel, row + 4 * pixel + channel);
      }
    };
    each_vector([&](ptrdiff_t i, const float* gates) HWY_ATTR {
      const Vector forget = one + gate(gates, 1, -1);
      const Vector candidate = gate(gates, 3, -2);
      const Vector added = (one + gate(gates, 0, -1)) * (one + candidate);
      const Vector before = first ? hn::Zero(kFloats) : Load(state + i);
      Store(hn::MulAdd(before, added, (one - candidate) * forget) / (added * forget), state + i);
    });
    each_vector([&](ptrdiff_t i, const float* gates) HWY_ATTR {
      const Vector squashed = Exp(Load(state + i), -2);
      Store((one - squashed) / ((one + squashed) * (one + gate(gates, 2, -1))), out + i);
    });
  }
}

void ExponentiateHere(std::span<float> values) {
  for (size_t i = 0; i < values.size(); i += kLanes) Store(Exp(Load(&values[i]), 1), &values[i]);
}

double FlatOutHere(Precision precision) {
  if (precision == Precision::kInt8) return FlatOut<int16_t>();
  return precision == Precision::kFp32 ? FlatOut<float>() : FlatOut<Bf16>();
}

size_t ScratchFloatsHere(const Filter& filter, int rows, int columns) {
  const size_t levels = size_t{1} * (rows + 3) * (columns + 3) * filter.in;
  return WorkingFloats(filter, columns) +
         (filter.factors >= Factors::kInt16 ? size_t{2} * filter.out + levels / 2 : 0);
}

const char* NameHere() { return hwy::TargetName(HWY_TARGET); }

}  // namespace glitchwatch::HWY_NAMESPACE
HWY_AFTER_NAMESPACE();

#if HWY_ONCE
namespace glitchwatch {

HWY_EXPORT(ConvolveHere);
HWY_EXPORT(StepGatesHere);
HWY_EXPORT(ExponentiateHere);
HWY_EXPORT(FlatOutHere);
HWY_EXPORT(NameHere);
HWY_EXPORT(ScratchFloatsHere);

size_t ScratchFloats(const Filter& filter, int rows, int columns) {
  return HWY_DYNAMIC_DISPATCH(ScratchFloatsHere)(filter, rows, columns);
}

void Convolve(const Filter& filter, const Map& in, const Map& out, const Map* addend,
              float* scratch) {
  HWY_DYNAMIC_DISPATCH(ConvolveHere)(filter, in, out, addend, scratch);
}

void StepGates(const Map& sums, bool first, const Map& cell, const Map& hidden) {
  HWY_DYNAMIC_DISPATCH(StepGatesHere)(sums, first, cell, hidden);
}

void Exponentiate(std::span<float> values) { HWY_DYNAMIC_DISPATCH(ExponentiateHere)(values); }

double MultiplyFlatOut(Precision precision) { return HWY_DYNAMIC_DISPATCH(FlatOutHere)(precision); }

std::string_view InstructionSet() { return HWY_DYNAMIC_DISPATCH(NameHere)(); }

}  // namespace glitchwatch
#endif
