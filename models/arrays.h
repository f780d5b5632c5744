#ifndef GLITCHWATCH_MODELS_ARRAYS_H_
#define GLITCHWATCH_MODELS_ARRAYS_H_

#include <cstdint>
#include <map>
#include <string>
#include <vector>

namespace glitchwatch {

// A tensor outside LibTorch, in row-major order.
struct Array {
  std::vector<int64_t> shape;
  std::vector<float> values;

  bool operator==(const Array&) const = default;
};

using Arrays = std::map<std::string, Array>;

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_ARRAYS_H_
