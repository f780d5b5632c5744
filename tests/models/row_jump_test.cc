#include "models/scoring/row_jump.h"

#include <algorithm>
#include <cmath>

#include "tests/support/frames.h"

namespace glitchwatch {
namespace {

// Stripes that have moved by `above` in the upper half, and by `below` in the lower.
Image SlidStripes(double above, double below) {
  Image picture = Image::Black({64, 48}, 1);
  for (int i = 0; i < 64 * 48; ++i) {
    picture.pixels[i] =
        static_cast<uint8_t>(128 + 100 * std::sin((i % 64 + (i < 64 * 24 ? above : below)) / 5));
  }
  return picture;
}

TEST(RowJump, IsHighOnlyWhenSomeRowsChangePace) {
  std::vector<uint8_t> ignored(48);
  const auto after = [&](double above, double below) {
    return RowJump(SlidStripes(0, 0), SlidStripes(1, 1), SlidStripes(above, below), ignored);
  };
  EXPECT_LT(after(2, 2), 0.05);
  EXPECT_LT(after(4, 4), 0.05) << "frames were dropped";
  EXPECT_EQ(after(1, 1), 0) << "a frame was repeated";
  EXPECT_GT(after(2, 1), 2) << "the lower half is stale";
  std::fill(ignored.begin() + 24, ignored.end(), 1);
  EXPECT_LT(after(2, 1), 0.05) << "and masked";
}

}  // namespace
}  // namespace glitchwatch
