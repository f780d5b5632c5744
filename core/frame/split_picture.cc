#include "frame/split_picture.h"

#include <algorithm>
#include <utility>
#include <vector>

#include "base/cpu_clones.h"
#include "base/status.h"
#include "frame/image.h"
#include "frame/shrink.h"

namespace glitchwatch {
namespace {

GW_CLONE_FOR_AVX2
void AddToSplit(const uint8_t* __restrict row, size_t width, uint16_t* __restrict sums,
                uint8_t* __restrict gray) {
  for (size_t x = 0; x < width; ++x) gray[x] = Gray(row[3 * x], row[3 * x + 1], row[3 * x + 2]);
  for (size_t i = 0; i < 3 * width; ++i) sums[i] += row[i];
}

// Leaves the sums at zero.
GW_CLONE_FOR_AVX2
void TakeBlockMeans(std::vector<uint16_t>& sums, uint8_t* __restrict means) {
  static_assert(kColourBlock == 4);
  const uint16_t* sum = sums.data();
  for (size_t left = sums.size() / 12; left > 0; --left, sum += 12) {
    for (int c = 0; c < 3; ++c) *means++ = (sum[c] + sum[c + 3] + sum[c + 6] + sum[c + 9] + 8) / 16;
  }
  std::ranges::fill(sums, 0);
}

}  // namespace

HeldPixels HeldPixels::Of(Image image) {
  const auto held = std::make_shared<const Image>(std::move(image));
  return {held->View(), held};
}

SplitPicture SplitPicture::Of(const ImageView& rgb) {
  const auto [width, height] = rgb.size;
  Image gray = Image::Black(rgb.size, 1);
  Image colours = Image::Black(InBlocks(rgb.size), 3);
  std::vector<uint16_t> sums(rgb.RowBytes());
  for (int y = 0; y < height; ++y) {
    AddToSplit(rgb.Row(y), width, sums.data(), &gray.pixels[static_cast<size_t>(y) * width]);
    if ((y + 1) % kColourBlock != 0) continue;
    TakeBlockMeans(sums, &colours.pixels[y / kColourBlock * colours.View().RowBytes()]);
  }
  return {HeldPixels::Of(std::move(gray)), HeldPixels::Of(std::move(colours))};
}

absl::Status ValidateSplit(const ImageView& gray, const ImageView& colours) {
  GW_RETURN_IF_ERROR(Validate(colours));
  const Size whole = {colours.size.width * kColourBlock, colours.size.height * kColourBlock};
  if (gray.format == PixelFormat::kGray && colours.format == PixelFormat::kRgb &&
      gray.size == whole)
    return absl::OkStatus();
  return absl::InvalidArgumentError(
      "they must be RGB, beside a gray picture of four times their width and height");
}

Image JoinColours(const ImageView& gray, const ImageView& colours) {
  Image rgb = Image::Black(gray.size, 3);
  uint8_t* out = rgb.pixels.data();
  for (int y = 0; y < gray.size.height; ++y) {
    const uint8_t* level = gray.Row(y);
    const uint8_t* mean = colours.Row(y / kColourBlock);
    for (int block = 0; block < colours.size.width; ++block, mean += 3) {
      const int usual = Gray(mean[0], mean[1], mean[2]);
      for (int x = 0; x < kColourBlock; ++x, ++level) {
        for (int c = 0; c < 3; ++c)
          *out++ = static_cast<uint8_t>(std::clamp(mean[c] + *level - usual, 0, 255));
      }
    }
  }
  return rgb;
}

}  // namespace glitchwatch
