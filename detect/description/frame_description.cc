#include "detect/description/frame_description.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "detect/description/description.h"
#include "frame/shrink.h"

namespace glitchwatch {
namespace {

// Colours are taken from one pixel of each cell, and texture from all four.
constexpr Size kCells = {64, 48};
constexpr Size kPixels = {2 * kCells.width, 2 * kCells.height};
constexpr size_t kCellCount = size_t{kCells.width} * kCells.height;
constexpr int kFineLevels = 8;

using Plane = std::vector<float>;  // A value for each cell.
using FineColours = std::array<float, size_t{kFineLevels} * kFineLevels * kFineLevels>;

struct Cell {
  std::array<float, 3> rgb = {};  // From 0 to 1.
  int fine_colour = 0;
  float log_light = 0;
  float across = 0;  // The mean steps in that, from pixel to pixel.
  float down = 0;
};
using Cells = std::vector<Cell>;

Cells CellsOf(const Image& picture) {
  static const std::array<float, 256> kLogLight = [] {
    std::array<float, 256> table = {};
    for (size_t i = 0; i < table.size(); ++i) table[i] = std::log(static_cast<float>(i + 16));
    return table;
  }();
  const Image rgb = Shrink(picture.View(), kPixels, 3);
  const Image gray = Shrink(rgb.View(), kPixels, 1);
  const auto light = [&gray](int x, int y) {
    return kLogLight[gray.pixels[std::min(y, kPixels.height - 1) * kPixels.width +
                                 std::min(x, kPixels.width - 1)]];
  };
  Cells cells(kCellCount);
  for (int y = 0; y < kPixels.height; ++y) {
    for (int x = 0; x < kPixels.width; ++x) {
      Cell& cell = cells[y / 2 * kCells.width + x / 2];
      cell.log_light += light(x, y) / 4;
      cell.across += std::abs(light(x + 1, y) - light(x, y)) / 4;
      cell.down += std::abs(light(x, y + 1) - light(x, y)) / 4;
      if (x % 2 != 0 || y % 2 != 0) continue;
      for (int channel = 0; channel < 3; ++channel) {
        const int level = rgb.pixels[3 * (y * kPixels.width + x) + channel];
        cell.rgb[channel] = static_cast<float>(level) / 255;
        cell.fine_colour = cell.fine_colour * kFineLevels + level * kFineLevels / 256;
      }
    }
  }
  return cells;
}

float Total(const Plane& plane) { return std::reduce(plane.begin(), plane.end()); }

// Squared, so that the peak counts most. Never quite 0, so that there is always something to weigh.
Plane Suspicion(const HeatMap& heat) {
  Plane suspicion(kCellCount, 1);
  if (heat.cells.empty() || heat.cells.size() != heat.size.Area()) return suspicion;
  const Image cells = Shrink({heat.cells, heat.size}, kCells, 1);
  const float peak = std::ranges::max(cells.pixels);
  for (size_t i = 0; i < kCellCount && peak > 0; ++i)
    suspicion[i] = std::pow(static_cast<float>(cells.pixels[i]) / peak, 2.F) + 1e-6F;
  return suspicion;
}

FineColours SharesOf(const Cells& cells, const Plane& weights) {
  FineColours shares = {};
  const float total = Total(weights);
  for (size_t i = 0; i < kCellCount; ++i) shares[cells[i].fine_colour] += weights[i] / total;
  return shares;
}

// Each colour lends a little to its neighbours, for the edges between them are arbitrary.
FineColours Blurred(FineColours shares) {
  for (size_t step = 1; step < shares.size(); step *= kFineLevels) {
    const FineColours sharp = shares;
    for (size_t i = 0; i < shares.size(); ++i) {
      const size_t level = i / step % kFineLevels;
      shares[i] += 0.15F * ((level > 0 ? sharp[i - step] : 0) +
                            (level + 1 < kFineLevels ? sharp[i + step] : 0));
    }
  }
  return shares;
}

// For each cell: 1 if the other picture lacks its colour, and 0 if it has half as much or more.
Plane Foreignness(const Cells& cells, const FineColours& own, const FineColours& other) {
  Plane foreign(kCellCount);
  std::ranges::transform(cells, foreign.begin(), [&](const Cell& cell) {
    return std::max(0.F, 1 - 2 * other[cell.fine_colour] / (own[cell.fine_colour] + 1e-9F));
  });
  return foreign;
}

enum Facet : uint8_t {
  kLight,
  kSaturation,
  kContrast,
  kDetail,
  kFlat,
  kEdges,
  kBlack,
  kWhite,
  kVivid,
  kVariety,
  kGrain,
  kWarmth,
  kGreenness,
  kFacetCount
};
using Facets = std::array<float, kFacetCount>;

Facets FacetsOf(const Cells& cells, const Plane& weights) {
  Facets mean = {};
  const float total = Total(weights);
  for (size_t i = 0; i < kCellCount; ++i) {
    const auto [red, green, blue] = cells[i].rgb;
    const auto [least, most] = std::minmax({red, green, blue});
    const float light = 0.3F * red + 0.59F * green + 0.11F * blue;
    const float detail = cells[i].across + cells[i].down;
    const float weight = weights[i] / total;
    const float sum = red + green + blue + 0.09F;
    mean[kLight] += weight * light;
    mean[kSaturation] += weight * (most - least);
    mean[kContrast] += weight * light * light;
    mean[kDetail] += weight * detail;
    mean[kFlat] += detail < 0.025F ? weight : 0;
    mean[kEdges] += detail > 0.5F ? weight : 0;
    mean[kBlack] += most < 0.06F ? weight : 0;
    mean[kWhite] += least > 0.85F ? weight : 0;
    mean[kVivid] += most - least > 0.75F ? weight : 0;
    mean[kGrain] += weight * (cells[i].across - cells[i].down);
    mean[kWarmth] += weight * (red - blue) / sum;
    mean[kGreenness] += weight * (green + 0.03F) / sum;
  }
  mean[kContrast] = std::sqrt(std::max(0.F, mean[kContrast] - mean[kLight] * mean[kLight]));
  mean[kGrain] /= mean[kDetail] + 0.02F;
  mean[kDetail] = std::log(mean[kDetail] + 0.02F);
  for (const float share : SharesOf(cells, weights))
    mean[kVariety] -= share * std::log(share + 1e-9F);
  return mean;
}

// Each cell is shared among the eight nearest of 4x4x4 colours, which lie closer in the dark.
void AddColours(const Cells& cells, const Plane& weights, float total, std::vector<float>& values) {
  std::array<float, Description::kColours> shares = {};
  for (size_t i = 0; i < kCellCount; ++i) {
    if (weights[i] < 1e-6F * total) continue;
    std::array<float, 3> at = {};
    std::ranges::transform(cells[i].rgb, at.begin(),
                           [](float level) { return 2.999F * (level + std::sqrt(level)) / 2; });
    for (int corner = 0; corner < 8; ++corner) {
      float share = weights[i] / total;
      int colour = 0;
      for (int channel = 0; channel < 3; ++channel) {
        const int level = static_cast<int>(at[channel]) + (corner >> channel & 1);
        share *= 1 - std::abs(at[channel] - static_cast<float>(level));
        colour = 4 * colour + level;
      }
      shares[colour] += share;
    }
  }
  values.insert(values.end(), shares.begin(), shares.end());
}

void AddPlaces(const Plane& weights, std::vector<float>& values) {
  const auto [width, height] = Description::kPlaces;
  const size_t first = values.size();
  const float total = Total(weights);
  values.resize(first + Description::kPlaces.Area());
  for (int i = 0; i < std::ssize(weights); ++i) {
    const int row = i / kCells.width * height / kCells.height;
    const int place = row * width + i % kCells.width * width / kCells.width;
    values[first + place] += weights[i] / total;
  }
}

float Change(const Cell& a, const Cell& b) {
  return std::max({std::abs(a.rgb[0] - b.rgb[0]), std::abs(a.rgb[1] - b.rgb[1]),
                   std::abs(a.rgb[2] - b.rgb[2])});
}

template <typename Value>
float Correlation(const Cells& a, const Cells& b, const Plane& weights, Value value) {
  constexpr double kNoise = 1e-4;
  const double total = Total(weights);
  std::array<double, 5> means = {};
  for (size_t i = 0; i < kCellCount; ++i) {
    const double p = value(a[i]);
    const double q = value(b[i]);
    const std::array<double, 5> terms = {p, q, p * p, q * q, p * q};
    for (size_t j = 0; j < terms.size(); ++j) means[j] += weights[i] / total * terms[j];
  }
  const auto [p, q, pp, qq, pq] = means;
  return static_cast<float>((pq - p * q) /
                            std::sqrt((pp - p * p + kNoise) * (qq - q * q + kNoise)));
}

// What only the same moment can tell: how far it changed, and whether its shapes are still there.
std::array<float, 4> PixelForPixel(const Cells& cells, const Cells& approved,
                                   const Plane& weights) {
  float change = 0;
  for (size_t i = 0; i < kCellCount; ++i) change += weights[i] * Change(cells[i], approved[i]);
  return {
      change / Total(weights), std::log(Total(weights) / kCellCount + 0.002F) + 6.3F,
      Correlation(cells, approved, weights, [](const Cell& one) { return one.log_light; }),
      Correlation(cells, approved, weights, [](const Cell& one) { return one.across + one.down; })};
}

Plane Product(Plane plane, const Plane& by, float plus = 0) {
  for (size_t i = 0; i < kCellCount; ++i) plane[i] *= by[i] + plus;
  return plane;
}

}  // namespace

std::vector<float> DescribeFrame(const Image& picture, std::span<const Image* const> clean,
                                 const HeatMap& heat, bool approved) {
  const Cells cells = CellsOf(picture);
  const Cells former = clean.empty() ? cells : CellsOf(*clean.front());
  const Plane everywhere(kCellCount, 1);
  Plane suspect = Suspicion(heat);
  Plane rest(kCellCount);
  for (size_t i = 0; i < kCellCount; ++i) {
    if (approved) suspect[i] *= std::clamp(12 * Change(cells[i], former[i]) - 0.5F, 0.01F, 1.F);
    rest[i] = std::pow(1.01F - std::sqrt(suspect[i]), 2.F);
  }
  const Plane& clean_part = clean.empty() ? rest : everywhere;

  FineColours known = SharesOf(former, clean_part);
  for (const Image* other : clean.subspan(std::min<size_t>(1, clean.size()))) {
    std::ranges::transform(known, SharesOf(CellsOf(*other), everywhere), known.begin(),
                           [](float a, float b) { return std::max(a, b); });
  }
  known = Blurred(known);
  const FineColours shown = Blurred(SharesOf(cells, everywhere));
  const Plane foreign = Foreignness(cells, shown, known);
  const Plane gained = Product(suspect, foreign);
  const Plane lost = Product(suspect, Foreignness(former, known, shown));
  // A heat map is coarse. Within it, the fault is most likely where the colours are foreign.
  const Plane fault = approved ? suspect : Product(suspect, foreign, 0.15F);

  const Facets inside = FacetsOf(cells, fault);
  const Facets was = FacetsOf(former, clean.empty() ? rest : suspect);
  const Facets whole = FacetsOf(cells, everywhere);
  const Facets whole_was = FacetsOf(former, clean_part);
  std::vector<float> values(inside.begin(), inside.end());
  for (size_t i = 0; i < kFacetCount; ++i) values.push_back(inside[i] - was[i]);
  for (const Facet facet : {kLight, kSaturation, kDetail, kFlat, kVariety, kWarmth, kBlack, kWhite})
    values.push_back(whole[facet] - whole_was[facet]);
  const float area = Total(suspect);
  values.insert(
      values.end(),
      {std::sqrt(area / kCellCount), std::sqrt(Total(foreign) / kCellCount), Total(gained) / area,
       Total(lost) / area, std::sqrt(Total(gained) / kCellCount),
       std::hypot(inside[kWarmth] - was[kWarmth], 2 * (inside[kGreenness] - was[kGreenness])),
       std::abs(inside[kLight] - was[kLight]), std::abs(inside[kDetail] - was[kDetail])});
  const std::array<float, 4> exact =
      approved ? PixelForPixel(cells, former, suspect) : std::array<float, 4>();
  values.insert(values.end(), exact.begin(), exact.end());

  AddColours(cells, fault, Total(fault), values);
  AddColours(cells, gained, area, values);
  AddColours(former, lost, area, values);
  AddPlaces(fault, values);
  return values;
}

}  // namespace glitchwatch
