#ifndef GLITCHWATCH_MODELS_BACKENDS_CPU_FILTER_H_
#define GLITCHWATCH_MODELS_BACKENDS_CPU_FILTER_H_

#include <memory>
#include <vector>

#include "absl/status/status.h"
#include "models/arrays.h"
#include "models/compute.h"
#include "models/networks/description.h"

namespace glitchwatch {

// Output channels are computed this many at a time.
inline constexpr int kBlock = 16;

// How many channels the kernels write for a layer so wide. The extra ones are zero.
constexpr int PaddedWidth(int width) { return (width + kBlock - 1) / kBlock * kBlock; }

// What a filter's weights and inputs are multiplied as.
enum class Factors : uint8_t { kFp32, kBf16, kInt16, kInt8 };

// A convolution with its normalisation folded in, packed once in the order that Convolve reads it.
struct Filter {
  int kernel = 1;  // 1 or 3.
  int stride = 1;
  // 3x3 at stride 1, as F(2x2, 3x3): 16 products for four pixels instead of 36.
  bool winograd = false;
  int in = 0;
  int out = 0;  // A multiple of kBlock.
  bool relu = false;
  bool relu_after_addend = false;
  Factors factors = Factors::kFp32;
  // [out / kBlock, taps, in, kBlock]. Each float holds the weights of as many inputs as fit in it.
  std::shared_ptr<float> weights;
  std::vector<float> bias;
  // In integers, for each output: what one level of its weights stands for, and their sum.
  std::vector<float> steps;
  std::vector<float> totals;
};

// `layer` is a convolution of 1x1 or 3x3, whose input is stored with `in` channels. `weights` must
// fit it.
Filter PackFilter(const Arrays& weights, const LayerSpec& layer, int in, Precision precision);

// Fails unless the kernels can run the layer's convolution.
absl::Status CheckKernel(const LayerSpec& layer);

// Floating-point operations in convolutions.
struct ConvolutionCost {
  double nominal = 0;   // As plain convolutions would need.
  double executed = 0;  // With Winograd's saving.

  void Add(const Filter& filter, int pixels);
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_BACKENDS_CPU_FILTER_H_
