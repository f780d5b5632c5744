#include "training/faults/picture_faults.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "media/mat.h"
#include "opencv2/core.hpp"
#include "opencv2/imgproc.hpp"
#include "training/faults/fills.h"
#include "training/faults/regions.h"

namespace glitchwatch {
namespace {

// In the order of AssetFault, in hundredths.
constexpr std::array<int, kAssetFaultCount> kShares = {7, 5, 4, 11, 10, 8, 10, 17, 8, 8, 6, 6};
constexpr size_t kPicturesInTheMean = 500;
// A patch is faulty when this share of its pixels changed.
constexpr double kChangedShare = 0.15;

AssetFault Pick(Random& random) {
  int left = random.Int(0, 99);
  size_t fault = 0;
  while (left >= kShares[fault]) left -= kShares[fault++];
  return static_cast<AssetFault>(fault);
}

// For each patch, the share of its pixels that are set.
cv::Mat PatchShares(const cv::Mat& mask) {
  cv::Mat shares;
  cv::resize(mask, shares, mask.size() / kPatchSide, 0, 0, cv::INTER_AREA);
  return shares;
}

std::vector<Mark> MarkPatches(const cv::Mat& clean, const cv::Mat& shown, const cv::Mat& region,
                              int least_change) {
  cv::Mat difference;
  cv::absdiff(shown, clean, difference);
  cv::transform(difference, difference, cv::Matx13f(0.35F, 0.45F, 0.2F));
  const cv::Mat changed = PatchShares(difference > cv::Mat(ToGray(clean) / 12 + least_change));
  const cv::Mat touched = PatchShares(region);
  std::vector<Mark> marks(changed.total());
  for (size_t i = 0; i < marks.size(); ++i) {
    if (touched.data[i] > 0)
      marks[i] = changed.data[i] > 255 * kChangedShare ? Mark::kChanged : Mark::kTouched;
  }
  return marks;
}

}  // namespace

AssetFaultMaker::AssetFaultMaker(std::span<const Image* const> pictures) {
  pictures = pictures.first(std::min(pictures.size(), kPicturesInTheMean));
  cv::Mat mean = cv::Mat::zeros(AsMat(*pictures.front()).size(), CV_32F);
  for (const Image* picture : pictures) cv::accumulate(ToGray(AsMat(*picture)), mean);
  cv::Mat soft;
  cv::blur(mean, soft, {9, 9});
  cv::absdiff(mean, soft, mean);
  cv::blur(mean, mean, {9, 9});
  const cv::Mat_<double> sharpness = mean.mul(mean) + 1;
  std::partial_sum(sharpness.begin(), sharpness.end(), std::back_inserter(fixtures_));
}

cv::Rect AssetFaultMaker::AboutAFixture(cv::Size picture, float least, Random& random) const {
  const auto pixel = static_cast<int>(
      std::ranges::lower_bound(fixtures_, fixtures_.back() * random.Uniform(0, 1)) -
      fixtures_.begin());
  const auto reach = [&](float most) { return static_cast<int>(random.LogUniform(least, most)); };
  const cv::Size half = {reach(70), reach(45)};
  return {cv::Point(pixel % picture.width, pixel / picture.width) - cv::Point(half), half * 2};
}

ColourExample AssetFaultMaker::AddPlausible(const Image& picture, Random& random) const {
  const cv::Mat clean = AsMat(picture);
  cv::Mat region(clean.size(), CV_8U, cv::Scalar(255));
  cv::Mat shown;
  if (random.Chance(0.45F)) {
    shown = Relit(clean, random);
  } else {
    const cv::Rect box = AboutAFixture(clean.size(), 7, random);
    region = SoftBox(box, clean.size());
    shown = Blend(clean, SceneryBeside(clean, box), region);
    if (random.Chance(0.25F)) {
      const cv::Point shift = cv::Point(RandomPoint(clean.size(), random)) - box.tl();
      const cv::Mat now = SoftBox(box + shift, clean.size());
      shown = Blend(shown, Moved(clean, Translation(shift)), now);
      region |= now;
    }
  }
  return {ToImage(shown), MarkPatches(clean, shown, region, 10), AssetFault::kGone};
}

ColourExample AssetFaultMaker::Add(const Image& picture, const Image& elsewhere,
                                   Random& random) const {
  const cv::Mat clean = AsMat(picture);
  const AssetFault fault = Pick(random);
  cv::Mat region;
  cv::Mat fill;
  if (fault == AssetFault::kGone) {
    const cv::Rect box = AboutAFixture(clean.size(), 12, random);
    region = SoftBox(box, clean.size());
    fill = SceneryBeside(clean, box);
  } else {
    const Scene scene = {.frames = {clean}, .elsewhere = AsMat(elsewhere)};
    const Motion still = {cv::Matx33f::eye()};
    region = MakeRegion(fault, scene, still, random).front();
    fill = MakeFill(fault, scene, still, {region}, random).front();
  }
  const cv::Mat shown = Blend(clean, fill, region);
  const bool of_detail = fault == AssetFault::kBlur || fault == AssetFault::kScale;
  const int least_change = fault == AssetFault::kGone ? 20 : (of_detail ? 2 : 4);
  return {ToImage(shown), MarkPatches(clean, shown, region, least_change), fault};
}

}  // namespace glitchwatch
