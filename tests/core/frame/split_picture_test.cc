#include "frame/split_picture.h"

#include "frame/masks.h"
#include "frame/shrink.h"
#include "tests/support/expect.h"
#include "tests/support/frames.h"

namespace glitchwatch {
namespace {

TEST(SplitPicture, IsWhatAClientGetsFromShrink) {
  Random random(1);
  for (int trial = 0; trial < 40; ++trial) {
    const Size size = {4 * random.Int(1, 20), 4 * random.Int(1, 9)};
    const Image image = RandomImage(size, 3, random);
    ImageView view = image.View();
    view.bottom_up = trial % 2 == 0;
    const SplitPicture split = SplitPicture::Of(view);
    EXPECT_TRUE(std::ranges::equal(split.gray.bytes, Shrink(view, size, 1).pixels));
    EXPECT_TRUE(std::ranges::equal(split.colours.bytes, Shrink(view, InBlocks(size), 3).pixels));
    Must(ValidateSplit(split.gray, split.colours));
    EXPECT_TRUE(Fails(ValidateSplit(view, split.colours), "gray picture"));
    EXPECT_TRUE(Fails(ValidateSplit(split.gray, view), "four times"));
  }
}

TEST(SplitPicture, JoinsToThePictureWhereOnlyItsBrightnessVaries) {
  Image image = Image::Black({8, 4}, 3);
  for (size_t i = 0; i < image.pixels.size(); ++i) image.pixels[i] = 50 * (i % 3) + i / 3 % 2 * 40;
  const SplitPicture split = SplitPicture::Of(image.View());
  EXPECT_EQ(JoinColours(split.gray, split.colours), image);
}

TEST(Masks, HideEachSquareThatIsWithinTheMargin) {
  Random random(2);
  for (int trial = 0; trial < 100; ++trial) {
    const Region mask = {random.Uniform(0, 0.5F), random.Uniform(0, 0.5F), random.Uniform(0.5F, 1),
                         random.Uniform(0.5F, 1)};
    const Masks::Grid grid = {
        {random.Int(1, 70), random.Int(1, 70)}, random.Int(1, 9), random.Int(0, 2) / 2.0};
    const auto share = [&grid](double square, int pixels) { return square * grid.side / pixels; };
    const auto [width, height] = grid.picture;
    std::vector<uint8_t> wanted;
    for (int y = 0; y * grid.side < height; ++y) {
      for (int x = 0; x * grid.side < width; ++x) {
        const Region reach = {share(x - grid.margin, width), share(y - grid.margin, height),
                              share(x + 1 + grid.margin, width),
                              share(y + 1 + grid.margin, height)};
        wanted.push_back(mask.Meets(reach) ? 1 : 0);
      }
    }
    EXPECT_EQ(Masks{mask}.Squares(grid), wanted);
  }
}

}  // namespace
}  // namespace glitchwatch
