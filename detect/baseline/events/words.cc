#include "detect/baseline/events/words.h"

#include <algorithm>
#include <array>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "detect/baseline/measure/sketch.h"
#include "frame/place_name.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

constexpr int kGreatestStep = 24;  // So that a few edges do not pass for a texture.

// Of the pixels that changed, in one of the two pictures.
struct Side {
  cv::Vec3d colour;
  double light = 0;
  double detail = 0;      // The mean step between pixels, away from the spot's outline.
  double stands_out = 0;  // The share whose colours the spot's surroundings lack.
  cv::Mat luma;
};

double ShareUnlikeRing(const cv::Mat& rgb, const cv::Mat& changed, const cv::Mat& ring) {
  constexpr int kBins = 10;
  const std::array<int, 3> channels = {0, 1, 2};
  const std::array<int, 3> bins = {kBins, kBins, kBins};
  const std::array<float, 2> range = {0, 256};
  std::array<const float*, 3> ranges = {range.data(), range.data(), range.data()};
  cv::Mat around;
  cv::Mat within;
  cv::calcHist(&rgb, 1, channels.data(), ring, around, 3, bins.data(), ranges.data());
  cv::calcHist(&rgb, 1, channels.data(), changed, within, 3, bins.data(), ranges.data());
  const double rare = 0.005 * cv::countNonZero(ring);
  double unlike = 0;
  for (size_t i = 0; i < within.total(); ++i)
    unlike += around.ptr<float>()[i] <= rare ? within.ptr<float>()[i] : 0;
  return unlike / std::max(1, cv::countNonZero(changed));
}

Side SideOf(const cv::Mat& rgb, const cv::Mat& changed, const cv::Mat& inside,
            const cv::Mat& ring) {
  const cv::Scalar mean = cv::mean(rgb, changed);
  Side side = {.colour = {mean[0], mean[1], mean[2]},
               .stands_out = ShareUnlikeRing(rgb, changed, ring)};
  cv::cvtColor(rgb, side.luma, cv::COLOR_RGB2GRAY);
  side.light = cv::mean(side.luma, changed)[0];
  side.detail = cv::mean(cv::min(Steps(side.luma), kGreatestStep), inside)[0];
  return side;
}

// Whether the same pattern is there, in whatever colours. From 0 to 1.
double SharedPattern(const cv::Mat& a, const cv::Mat& b, const cv::Mat& inside) {
  std::array<cv::Mat, 2> reliefs;
  for (size_t i = 0; i < reliefs.size(); ++i) {
    (i == 0 ? a : b).convertTo(reliefs[i], CV_32F);
    cv::blur(reliefs[i], reliefs[i], {3, 3});
    reliefs[i] -= cv::mean(reliefs[i], inside);
    reliefs[i].setTo(0, ~inside);
  }
  return std::abs(reliefs[0].dot(reliefs[1])) / (cv::norm(reliefs[0]) * cv::norm(reliefs[1]) + 1);
}

cv::Rect InPixels(const SpotInPictures& seen) {
  const cv::Rect& box = seen.spot.box;
  return cv::Rect(box.tl() * seen.scale, box.size() * seen.scale) &
         cv::Rect({}, seen.tonight.size());
}

// The cosine of two colours, which is 1 if only their brightness differs.
double SameHue(const cv::Vec3d& a, const cv::Vec3d& b) {
  const cv::Vec3d dim = cv::Vec3d::all(8);
  return cv::normalize(a + dim).dot(cv::normalize(b + dim));
}

}  // namespace

Verb VerbOf(const SpotInPictures& seen) {
  constexpr int kRing = 6;
  const cv::Rect box = InPixels(seen);
  const cv::Rect area = Grown(box, 2 * kRing, seen.tonight.size());
  cv::Mat spot = cv::Mat::zeros(area.size(), CV_8U);
  cv::resize(seen.spot.excess > 0, spot(box - area.tl()), box.size(), 0, 0, cv::INTER_NEAREST);
  const cv::Mat distance = Distance(seen.tonight(area), seen.approved(area));
  const cv::Mat changed = spot & (distance >= cv::mean(distance, spot)[0] / 2);
  const cv::Mat ring =
      Grown(spot, 2 * kRing) & ~Grown(spot, 2) & (distance < cv::mean(distance, changed)[0] / 3);
  cv::Mat inside;
  cv::morphologyEx(changed, inside, cv::MORPH_CLOSE, cv::Mat::ones(5, 5, CV_8U));
  cv::erode(inside, inside, cv::Mat(), {-1, -1}, 3);
  if (cv::countNonZero(inside) == 0) inside = spot;
  const Side now = SideOf(seen.tonight(area), changed, inside, ring);
  const Side then = SideOf(seen.approved(area), changed, inside, ring);

  const bool same_colour = cv::norm(now.colour - then.colour) < 15;
  const bool same_pattern = SharedPattern(now.luma, then.luma, inside) > 0.6;
  const double stands_out = now.stands_out - then.stands_out;
  // Detail goes with brightness, so a thing that is only darker has lost none.
  const double detail = (now.detail + 0.5) / (then.detail + 0.5) /
                        std::min(1.0, (now.light + 16) / (then.light + 16));
  if (stands_out < -0.4 && now.stands_out < 0.3 && !same_pattern) return Verb::kGone;
  if (detail < 0.7 && same_colour && same_pattern) return Verb::kBlurred;
  if (stands_out > 0.4 && then.stands_out < 0.3 && !same_pattern && detail > 0.5) return Verb::kNew;
  if ((detail < 0.4 && then.detail > 1.5) || (now.detail < 1.5 && then.detail > 3))
    return Verb::kFlat;
  if (same_colour || (!same_pattern && std::max(now.detail, then.detail) > 10))
    return Verb::kDifferent;
  if (SameHue(now.colour, then.colour) < 0.993 && std::abs(now.light - then.light) < 80)
    return Verb::kRecoloured;
  return now.light < then.light ? Verb::kDarker : Verb::kBrighter;
}

std::optional<cv::Rect> MovedTo(const SpotInPictures& seen) {
  constexpr int kLongestSide = 640;
  constexpr double kLeastMatch = 0.85;
  const double shrink = std::min(
      1.0, kLongestSide / static_cast<double>(std::max(seen.tonight.cols, seen.tonight.rows)));
  if (shrink * std::min(seen.tonight.cols, seen.tonight.rows) < 1) return std::nullopt;
  cv::Mat now;
  cv::Mat then;
  cv::resize(seen.tonight, now, {}, shrink, shrink, cv::INTER_AREA);
  cv::resize(seen.approved, then, {}, shrink, shrink, cv::INTER_AREA);
  const cv::Rect pixels = InPixels(seen);
  const cv::Rect box = Grown(
      cv::Rect(cv::Point2d(pixels.tl()) * shrink, cv::Size(cv::Size2d(pixels.size()) * shrink)), 1,
      now.size());
  if (box.area() < 16 || 2 * box.area() > now.size().area()) return std::nullopt;
  // By their edges, so that it is found on another background too.
  const auto edges = [](const cv::Mat& rgb) {
    cv::Mat range;
    cv::morphologyEx(rgb, range, cv::MORPH_GRADIENT, cv::Mat());
    return range;
  };
  now = edges(now);
  then = edges(then);
  cv::Mat tonights;
  cv::Mat own;
  cv::matchTemplate(now, then(box), tonights, cv::TM_CCOEFF_NORMED);
  cv::matchTemplate(then, then(box), own, cv::TM_CCOEFF_NORMED);
  // A second such thing that was always there is not where this one went.
  tonights.setTo(0, own > tonights - 0.15);
  double best = 0;
  cv::Point to;
  cv::minMaxLoc(tonights, nullptr, &best, nullptr, &to);
  const cv::Mat distance = Distance(now, then);
  const double changed_there = cv::mean(distance(cv::Rect(to, box.size())))[0];
  if (best < kLeastMatch || 2 * changed_there < cv::mean(distance(box))[0]) return std::nullopt;
  return seen.spot.box + cv::Point(cv::Point2d(to - box.tl()) / (shrink * seen.scale));
}

std::string ChangeInWords(Verb verb, const Region& region, bool pinned) {
  constexpr std::array<std::string_view, kVerbCount> kWords = {
      "different", "gone",     "new",     "moved", "recoloured",
      "darker",    "brighter", "blurred", "flat",  "torn"};
  return absl::StrCat(kWords[static_cast<size_t>(verb)], ", ", PlaceName(region),
                      pinned ? kPinnedWords : "");
}

}  // namespace glitchwatch
