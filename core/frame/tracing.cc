#include "frame/tracing.h"

#include <cmath>
#include <numeric>

#include "frame/shrink.h"

namespace glitchwatch {
namespace {

// Of a cell's tracing as a vector, once its shapes are far above the noise.
constexpr double kTracingLength = 127;
constexpr double kLeastCorrelation = 0.8;

CellTracing TracingOfCell(const Image& gray, int cell) {
  constexpr int kSide = kTracingCellSide;
  constexpr double kNoise = 1;  // Gray levels.
  const int corner =
      kSide * (cell / kThumbnailSize.width * kTracingSize.width + cell % kThumbnailSize.width);
  std::array<double, std::tuple_size_v<CellTracing>> levels = {};
  std::array<double, kSide> rows = {};
  std::array<double, kSide> columns = {};
  for (int i = 0; i < std::ssize(levels); ++i) {
    levels[i] = gray.pixels[corner + i / kSide * kTracingSize.width + i % kSide];
    rows[i / kSide] += levels[i] / kSide;
    columns[i % kSide] += levels[i] / kSide;
  }
  const double mean = std::reduce(rows.begin(), rows.end()) / kSide;
  double energy = 0;
  for (int i = 0; i < std::ssize(levels); ++i) {
    levels[i] += mean - rows[i / kSide] - columns[i % kSide];
    energy += levels[i] * levels[i] + kNoise * kNoise;
  }
  CellTracing tracing = {};
  for (int i = 0; i < std::ssize(levels); ++i)
    tracing[i] = static_cast<int8_t>(std::lround(levels[i] * kTracingLength / std::sqrt(energy)));
  return tracing;
}

bool SameShapes(const CellTracing& a, const CellTracing& b) {
  return std::inner_product(a.begin(), a.end(), b.begin(), 0) >
         kLeastCorrelation * kTracingLength * kTracingLength;
}

}  // namespace

Tracing MakeTracing(const ImageView& image) {
  const Image gray = Shrink(image, kTracingSize, 1);
  Tracing tracing;
  for (int cell = 0; cell < static_cast<int>(kThumbnailSize.Area()); ++cell) {
    // Noise is not even like itself.
    if (const CellTracing shapes = TracingOfCell(gray, cell); SameShapes(shapes, shapes))
      tracing.emplace(cell, shapes);
  }
  return tracing;
}

Tracing Shared(const Tracing& part, const Tracing& picture) {
  Tracing shared;
  for (const auto& [cell, shapes] : part) {
    const auto other = picture.find(cell);
    if (other != picture.end() && SameShapes(shapes, other->second)) shared.emplace(cell, shapes);
  }
  return shared;
}

bool Shows(const Tracing& picture, const Tracing& part) {
  return !part.empty() && 2 * Shared(part, picture).size() >= part.size();
}

}  // namespace glitchwatch
