#ifndef GLITCHWATCH_FRAME_MASKS_H_
#define GLITCHWATCH_FRAME_MASKS_H_

#include <cstdint>
#include <vector>

#include "frame/result.h"

namespace glitchwatch {

// The parts of the picture that no inspector judges.
struct Masks : std::vector<Region> {
  // A picture cut into squares, from its top left.
  struct Grid {
    Size picture;
    int side = 1;
    double margin = 0;  // A square that is within so many squares of a mask counts as under it.
  };
  // Of squares. It holds `left` and `top`, and ends before the other two.
  struct Box {
    int left, top, right, bottom;
  };

  using vector::vector;

  // One for each mask.
  std::vector<Box> Boxes(const Grid& grid) const;
  // Row by row: 1 for each square that is under a mask.
  std::vector<uint8_t> Squares(const Grid& grid) const;
  bool HideMiddleOf(const Region& region) const;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_FRAME_MASKS_H_
