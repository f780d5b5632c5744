#include "frame/masks.h"

#include <algorithm>
#include <cmath>

namespace glitchwatch {
namespace {

int SquaresAcross(int pixels, const Masks::Grid& grid) {
  return (pixels + grid.side - 1) / grid.side;
}

}  // namespace

std::vector<Masks::Box> Masks::Boxes(const Grid& grid) const {
  const auto edge = [&grid](double square, int pixels) {
    return std::clamp(static_cast<int>(square), 0, SquaresAcross(pixels, grid));
  };
  const auto first = [&](double share, int pixels) {
    return edge(std::floor(share * pixels / grid.side - grid.margin), pixels);
  };
  const auto last = [&](double share, int pixels) {
    return edge(std::ceil(share * pixels / grid.side + grid.margin), pixels);
  };
  const auto [width, height] = grid.picture;
  std::vector<Box> boxes;
  for (const Region& mask : *this)
    boxes.push_back({first(mask.left, width), first(mask.top, height), last(mask.right, width),
                     last(mask.bottom, height)});
  return boxes;
}

std::vector<uint8_t> Masks::Squares(const Grid& grid) const {
  const ptrdiff_t columns = SquaresAcross(grid.picture.width, grid);
  std::vector<uint8_t> squares(columns * SquaresAcross(grid.picture.height, grid));
  for (const Box& box : Boxes(grid)) {
    for (int y = box.top; y < box.bottom; ++y)
      std::fill_n(squares.begin() + y * columns + box.left, box.right - box.left, 1);
  }
  return squares;
}

bool Masks::HideMiddleOf(const Region& region) const {
  const double y = (region.top + region.bottom) / 2;
  const double x = (region.left + region.right) / 2;
  return std::ranges::any_of(*this, [&](const Region& mask) { return mask.Meets({x, y, x, y}); });
}

}  // namespace glitchwatch
