#include "models/backends/cpu/filter.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <cstring>
#include <span>

#include "hwy/base.h"
#include "models/backends/cpu/feature_map.h"

namespace glitchwatch {
namespace {

// G g G', for one input and one output.
std::array<float, 16> ToWinograd(const float* taps) {
  constexpr std::array<std::array<double, 3>, 4> kMix = {
      {{1, 0, 0}, {0.5, 0.5, 0.5}, {0.5, -0.5, 0.5}, {0, 0, 1}}};
  std::array<float, 16> result = {};
  for (size_t at = 0; at < result.size(); ++at) {
    double sum = 0;
    for (size_t tap = 0; tap < 9; ++tap)
      sum += kMix[at / 4][tap / 3] * taps[tap] * kMix[at % 4][tap % 3];
    result[at] = static_cast<float>(sum);
  }
  return result;
}

// Sets the filter's bias, and returns its weights as [out, in, taps].
std::vector<float> Fold(const Arrays& weights, const LayerSpec& layer, Filter& filter) {
  const std::string& name = layer.name;
  const Array& weight = weights.at(name + ".weight");
  const size_t each = weight.values.size() / weight.shape[0];
  std::vector<float> folded;
  filter.bias.resize(filter.out);
  for (int64_t out = 0; out < weight.shape[0]; ++out) {
    const auto value = [&](const char* part) { return weights.at(name + part).values[out]; };
    double scale = 1;
    double shift = 0;
    if (layer.norm == Norm::kBatch) {
      scale = value(".scale") / std::sqrt(value(".variance") + kBatchNormEpsilon);
      shift = value(".shift") - value(".mean") * scale;
    } else if (weights.contains(name + ".bias")) {
      shift = value(".bias");
    }
    filter.bias[out] = static_cast<float>(shift);
    for (size_t i = 0; i < each; ++i)
      folded.push_back(static_cast<float>(weight.values[out * each + i] * scale));
  }
  return folded;
}

Factors ChooseFactors(const LayerSpec& layer, int in, bool winograd, Precision precision) {
  if (precision == Precision::kFp32 || layer.fp32 || in % 2 != 0) return Factors::kFp32;
  if (precision != Precision::kInt8) return layer.kernel == 3 ? Factors::kBf16 : Factors::kFp32;
  // Eight bits are too few for Winograd's sums, and for input planes, which are mostly near 0.
  return winograd || in % kBlock != 0 ? Factors::kInt16 : Factors::kInt8;
}

// The least step at which no sum of products overflows. One sum takes `depth` of the weights.
float WeightStep(std::span<const float> weights, size_t depth, Factors factors) {
  float step = 1e-12F;
  float total = 0;
  for (size_t i = 0; i < weights.size(); ++i) {
    const float size = std::abs(weights[i]);
    total = i % depth == 0 ? size : total + size;
    // AVX2 adds each two products of bytes in 16 bits.
    step = factors == Factors::kInt8
               ? std::max({step, size / 127, std::abs(weights[i] + weights[i ^ 1]) / 127})
               : std::max({step, size / 32767, total / static_cast<float>(65535 - depth)});
  }
  return step;
}

// Turns each output's `rows` weights into whole levels.
void RoundToLevels(size_t rows, Filter& filter) {
  std::vector<float> column(rows);
  for (int out = 0; out < filter.out; ++out) {
    float* first = filter.weights.get() + out / kBlock * rows * kBlock + out % kBlock;
    for (size_t i = 0; i < rows; ++i) column[i] = first[i * kBlock];
    const float step = WeightStep(column, filter.winograd ? filter.in : rows, filter.factors);
    float total = 0;
    for (size_t i = 0; i < rows; ++i) total += first[i * kBlock] = std::round(column[i] / step);
    filter.steps.push_back(step);
    filter.totals.push_back(total);
  }
}

// [rows, kBlock] floats to [rows / n, kBlock] of n Ts each, in place.
template <typename T>
void Interleave(float* packed, size_t count) {
  std::array<T, sizeof(float) / sizeof(T)> group = {};
  for (size_t i = 0; i < count / group.size(); ++i) {
    const float* first = packed + i / kBlock * group.size() * kBlock + i % kBlock;
    for (size_t j = 0; j < group.size(); ++j) group[j] = hwy::ConvertScalarTo<T>(first[j * kBlock]);
    std::memcpy(packed + i, group.data(), sizeof(float));
  }
}

}  // namespace

Filter PackFilter(const Arrays& weights, const LayerSpec& layer, int in, Precision precision) {
  const bool winograd = layer.kernel == 3 && layer.stride == 1 && in % kBlock == 0;
  Filter filter = {.kernel = layer.kernel,
                   .stride = layer.stride,
                   .winograd = winograd,
                   .in = in,
                   .out = PaddedWidth(layer.width),
                   .relu = layer.relu,
                   .factors = ChooseFactors(layer, in, winograd, precision)};
  const std::vector<float> folded = Fold(weights, layer, filter);

  const size_t outputs = layer.width;
  const size_t given = layer.kernel == 3 ? 9 : 1;
  const size_t taps = winograd ? 16 : given;
  const size_t inputs = in;
  const size_t used = folded.size() / given / outputs;
  filter.weights = AlignedFloats(filter.out * taps * inputs);
  for (size_t out = 0; out < outputs; ++out) {
    for (size_t i = 0; i < used; ++i) {
      const float* source = &folded[(out * used + i) * given];
      const std::array<float, 16> mixed = winograd ? ToWinograd(source) : std::array<float, 16>();
      for (size_t tap = 0; tap < taps; ++tap) {
        filter.weights.get()[((out / kBlock * taps + tap) * inputs + i) * kBlock + out % kBlock] =
            winograd ? mixed[tap] : source[tap];
      }
    }
  }
  const size_t count = filter.out * taps * inputs;
  if (filter.factors >= Factors::kInt16) RoundToLevels(taps * inputs, filter);
  if (filter.factors == Factors::kBf16) Interleave<hwy::bfloat16_t>(filter.weights.get(), count);
  if (filter.factors == Factors::kInt16) Interleave<int16_t>(filter.weights.get(), count);
  if (filter.factors == Factors::kInt8) Interleave<int8_t>(filter.weights.get(), count);
  return filter;
}

absl::Status CheckKernel(const LayerSpec& layer) {
  if (layer.kernel <= 3 && layer.norm != Norm::kChannel) return absl::OkStatus();
  return absl::UnimplementedError("the CPU's kernels cannot run the layer '" + layer.name + "'");
}

void ConvolutionCost::Add(const Filter& filter, int pixels) {
  const double products = 2.0 * pixels * filter.in * filter.out;
  const int taps = filter.kernel * filter.kernel;
  nominal += products * taps;
  executed += products * (filter.winograd ? 4 : taps);
}

}  // namespace glitchwatch
