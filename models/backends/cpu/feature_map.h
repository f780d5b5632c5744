#ifndef GLITCHWATCH_MODELS_BACKENDS_CPU_FEATURE_MAP_H_
#define GLITCHWATCH_MODELS_BACKENDS_CPU_FEATURE_MAP_H_

#include <algorithm>
#include <cstddef>
#include <memory>

namespace glitchwatch {

// Values of [rows, columns, channels] that someone else owns.
template <typename T>
struct MapOf {
  T* data = nullptr;
  int rows = 0;
  int columns = 0;
  ptrdiff_t channels = 0;
  ptrdiff_t row_stride = 0;

  static MapOf Dense(T* data, int rows, int columns, ptrdiff_t channels) {
    return {data, rows, columns, channels, columns * channels};
  }
  T* At(int row, int column) const { return data + row * row_stride + column * channels; }
  // Of a dense map.
  size_t Count() const { return rows * row_stride; }
};
using Map = MapOf<float>;

// Zeros, aligned to a cache line.
inline std::shared_ptr<float> AlignedFloats(size_t count) {
  constexpr std::align_val_t kLine{64};
  auto* data = static_cast<float*>(operator new(count * sizeof(float), kLine));
  std::fill_n(data, count, 0.F);
  return {data, [](float* unused) { operator delete(unused, kLine); }};
}

// A map with storage of its own.
class OwnedMap : public Map {
 public:
  // A 3x3 convolution reads one pixel before its input, and up to two after it.
  enum class Border : uint8_t { kNone, kZeros };

  OwnedMap(int height, int width, ptrdiff_t depth, Border border) {
    const int margin = border == Border::kZeros ? 1 : 0;
    const ptrdiff_t stride = (width + 3 * margin) * depth;
    storage_ = AlignedFloats((height + 3 * margin) * stride);
    Map::operator=({storage_.get() + margin * (stride + depth), height, width, depth, stride});
  }

 private:
  std::shared_ptr<float> storage_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_BACKENDS_CPU_FEATURE_MAP_H_
