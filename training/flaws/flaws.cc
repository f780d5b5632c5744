#include "training/flaws/flaws.h"

#include <algorithm>
#include <array>
#include <numeric>

#include "media/mat.h"
#include "opencv2/core.hpp"
#include "opencv2/imgproc.hpp"
#include "training/faults/scene.h"
#include "training/flaws/flaw_fills.h"
#include "training/flaws/flaw_regions.h"

namespace glitchwatch::flaws {

// In the order of Flaw, in hundredths.
constexpr std::array<int, kFlawCount> kShares = {7, 5, 4, 11, 10, 8, 10, 17, 8, 8, 6, 6};
constexpr size_t kPicturesInTheMean = 500;
// A patch is faulty when this share of its pixels changed.
constexpr double kChangedShare = 0.15;

Flaw Pick(Random& random) {
  int left = random.Int(0, 99);
  size_t flaw = 0;
  while (left >= kShares[flaw]) left -= kShares[flaw++];
  return static_cast<Flaw>(flaw);
}

cv::Mat PickRegion(Flaw flaw, const cv::Mat& picture, Random& random) {
  const bool of_a_texture =
      flaw == Flaw::kTint || flaw == Flaw::kBlur || flaw == Flaw::kScale || flaw == Flaw::kForeign;
  cv::Mat region = random.Chance(of_a_texture ? 0.75F : 0.45F) ? Material(picture, random)
                                                               : Polygon(picture.size(), random);
  if (flaw == Flaw::kStripes) return Stripes(region, random);
  // Every texture at once.
  if ((flaw <= Flaw::kGrain || flaw == Flaw::kBlur) && random.Chance(0.08F))
    return region.setTo(255);
  const bool of_geometry = flaw == Flaw::kFlat || flaw == Flaw::kMisplaced || flaw == Flaw::kWarp;
  if (!of_geometry || random.Chance(0.5F)) return region;
  return random.Chance(0.5F) ? Tiles(region, random) : Shards(picture.size(), random);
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

}  // namespace glitchwatch::flaws

namespace glitchwatch {

FlawMaker::FlawMaker(std::span<const Image* const> pictures) {
  pictures = pictures.first(std::min(pictures.size(), flaws::kPicturesInTheMean));
  cv::Mat mean = cv::Mat::zeros(AsMat(*pictures.front()).size(), CV_32F);
  for (const Image* picture : pictures) cv::accumulate(ToGray(AsMat(*picture)), mean);
  cv::Mat soft;
  cv::blur(mean, soft, {9, 9});
  cv::absdiff(mean, soft, mean);
  cv::blur(mean, mean, {9, 9});
  const cv::Mat_<double> sharpness = mean.mul(mean) + 1;
  std::partial_sum(sharpness.begin(), sharpness.end(), std::back_inserter(fixtures_));
}

cv::Rect FlawMaker::AboutAFixture(cv::Size picture, float least, Random& random) const {
  const auto pixel = static_cast<int>(
      std::ranges::lower_bound(fixtures_, fixtures_.back() * random.Uniform(0, 1)) -
      fixtures_.begin());
  const auto reach = [&](float most) { return static_cast<int>(random.LogUniform(least, most)); };
  const cv::Size half = {reach(70), reach(45)};
  return {cv::Point(pixel % picture.width, pixel / picture.width) - cv::Point(half), half * 2};
}

ColourExample FlawMaker::AddPlausible(const Image& picture, Random& random) const {
  const cv::Mat clean = AsMat(picture);
  cv::Mat region(clean.size(), CV_8U, cv::Scalar(255));
  cv::Mat shown;
  if (random.Chance(0.45F)) {
    shown = flaws::Relit(clean, random);
  } else {
    const cv::Rect box = AboutAFixture(clean.size(), 7, random);
    region = flaws::Around(box, clean.size());
    shown = Blend(clean, flaws::SceneryBeside(clean, box), region);
    if (random.Chance(0.25F)) {
      const cv::Point shift = cv::Point(RandomPoint(clean.size(), random)) - box.tl();
      const cv::Mat now = flaws::Around(box + shift, clean.size());
      shown = Blend(shown, Moved(clean, Translation(shift)), now);
      region |= now;
    }
  }
  return {ToImage(shown), flaws::MarkPatches(clean, shown, region, 10), Flaw::kGone};
}

ColourExample FlawMaker::Add(const Image& picture, const Image& elsewhere, Random& random) const {
  const cv::Mat clean = AsMat(picture);
  const Flaw flaw = flaws::Pick(random);
  cv::Mat region;
  cv::Mat fill;
  if (flaw == Flaw::kGone) {
    const cv::Rect box = AboutAFixture(clean.size(), 12, random);
    region = flaws::Around(box, clean.size());
    fill = flaws::SceneryBeside(clean, box);
  } else {
    region = flaws::PickRegion(flaw, clean, random);
    fill = flaws::Fill(flaw, clean, AsMat(elsewhere), region, random);
  }
  const cv::Mat shown = Blend(clean, fill, region);
  const bool of_detail = flaw == Flaw::kBlur || flaw == Flaw::kScale;
  const int least_change = flaw == Flaw::kGone ? 20 : (of_detail ? 2 : 4);
  return {ToImage(shown), flaws::MarkPatches(clean, shown, region, least_change), flaw};
}

}  // namespace glitchwatch
