#include "media/pictures/bars.h"

#include <algorithm>
#include <cmath>
#include <vector>

#include "media/mat.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

constexpr int kBarLevel = 4;
constexpr int kLitLevel = 12;
constexpr double kThinBar = 0.02;
constexpr double kThickestBar = 0.36;  // A wide picture on an upright phone.
constexpr int kSmear = 2;              // Lines, by compression or scaling.
constexpr double kOtherShape = 0.05;   // Between the logarithms of two aspect ratios.

struct Bar {
  int thickness = 0;
  bool sharp = false;  // The picture starts at once, as it does not in a dark scene.
};

// `line` holds each row's or column's mean distance from the bars' colour, from the edge inwards.
Bar BarAt(const std::vector<uint8_t>& line) {
  const auto black = static_cast<int>(
      std::ranges::find_if(line, [](int level) { return level > kBarLevel; }) - line.begin());
  if (black + kSmear >= std::ssize(line)) return {black};
  const int inside = line[black + kSmear];
  Bar bar = {black, inside >= kLitLevel};
  while (bar.sharp && bar.thickness < black + kSmear && 2 * line[bar.thickness] <= inside + 1)
    ++bar.thickness;
  return bar;
}

// Two opposite sides.
struct BarPair {
  BarPair(const cv::Mat& distance, int dimension) {
    cv::Mat means;
    cv::reduce(distance, means, dimension, cv::REDUCE_AVG);
    std::vector<uint8_t> line(means.begin<uint8_t>(), means.end<uint8_t>());
    length = static_cast<int>(line.size());
    before = BarAt(line);
    std::ranges::reverse(line);
    after = BarAt(line);
  }

  int Total() const { return before.thickness + after.thickness; }
  bool Thick() const { return std::max(before.thickness, after.thickness) >= kThinBar * length; }
  bool Centred() const {
    return Thick() && std::abs(before.thickness - after.thickness) <= 2 + length / 200;
  }
  bool Sharp() const { return before.sharp && after.sharp; }
  void Drop() { before = after = {}; }

  int length;
  Bar before;
  Bar after;
};

// How much nearer the picture comes to the shape of `model` once it has lost its bars.
double ShapeGained(const Bars& bars, Size model) {
  if (model.Area() == 0) return 0;
  const auto shape_gap = [model](double width, double height) {
    return std::abs(std::log(width * model.height / (height * model.width)));
  };
  const auto [width, height] = bars.picture;
  return shape_gap(width, height) -
         shape_gap(width - bars.left - bars.right, height - bars.top - bars.bottom);
}

cv::Mat DistanceFrom(const Bars& bars, const cv::Mat& picture) {
  cv::Mat distance;
  if (bars.AreBlack()) {
    cv::cvtColor(picture, distance, cv::COLOR_RGB2GRAY);
    return distance;
  }
  cv::absdiff(picture, cv::Scalar(bars.colour[0], bars.colour[1], bars.colour[2]), distance);
  std::array<cv::Mat, 3> channels;
  cv::split(distance, channels.data());
  return cv::max(cv::max(channels[0], channels[1]), channels[2]);
}

// The outer half of each, clear of any smear.
std::vector<cv::Rect> OuterHalves(const Bars& bars) {
  const auto [width, height] = bars.picture;
  std::vector<cv::Rect> halves = {{0, 0, bars.left / 2, height},
                                  {width - bars.right / 2, 0, bars.right / 2, height},
                                  {0, 0, width, bars.top / 2},
                                  {0, height - bars.bottom / 2, width, bars.bottom / 2}};
  std::erase_if(halves,
                [](const cv::Rect& half) { return std::min(half.width, half.height) <= kSmear; });
  return halves;
}

// Subtitles lie on black bars. Anything at all on another colour shows that it is the game's.
bool IsLit(const Bars& bars, const cv::Mat& distance) {
  return cv::countNonZero(distance > kLitLevel) >
         (bars.AreBlack() ? 0.5 : 0.001) * static_cast<double>(distance.total());
}

// `bars` has its picture and its colour. `distance` is each pixel's farthest from that colour.
Bars Choose(Bars bars, const cv::Mat& distance, Size model) {
  BarPair sides(distance, 0);
  BarPair ends(distance, 1);
  const auto measured = [&] {
    return Bars{bars.picture,          sides.before.thickness, sides.after.thickness,
                ends.before.thickness, ends.after.thickness,   bars.colour};
  };
  // A picture that fades into black all round it is a logo or a night.
  if (sides.Thick() && ends.Thick() && !(sides.Sharp() && ends.Sharp())) return bars;
  for (BarPair* pair : {&sides, &ends}) {
    if (pair->Total() > 2 * kThickestBar * pair->length) pair->Drop();
    if (pair->Centred() && bars.AreBlack()) continue;
    for (Bar* bar : {&pair->before, &pair->after}) {
      if (!bar->sharp) *bar = {};
    }
  }
  // A plain colour on one side is more often a sky than padding.
  const double gained = ShapeGained(measured(), model);
  for (BarPair* pair : {&sides, &ends}) {
    const bool doubtful =
        bars.AreBlack() ? pair->Thick() && gained < -kOtherShape : gained <= kOtherShape;
    if (doubtful && !pair->Centred()) pair->Drop();
  }
  const Bars found = measured();
  const auto lit = [&](const cv::Rect& half) { return IsLit(found, distance(half)); };
  if (!bars.AreBlack() &&
      (found.GiveTheShapeOf(model) || std::ranges::any_of(OuterHalves(found), lit)))
    return bars;
  return found;
}

Bars FindOfColour(const Bars& none, const Image& first, const Bars::Sampler& sample, Size model) {
  cv::Mat farthest = DistanceFrom(none, AsMat(first));
  for (const double share : {0.5, 0.25, 0.75, 0.95, 0.125, 0.375, 0.625}) {
    if (BarPair(farthest, 0).Total() + BarPair(farthest, 1).Total() == 0) break;
    const std::optional<Image> image = sample(share);
    if (image.has_value() && image->size == first.size)
      farthest = cv::max(farthest, DistanceFrom(none, AsMat(*image)));
  }
  return Choose(none, farthest, model);
}

}  // namespace

Bars Bars::Find(const Image& first, const Sampler& sample, Size model) {
  Bars bars = FindOfColour({first.size}, first, sample, model);
  for (const auto corner : {first.pixels.begin(), first.pixels.end() - 3}) {
    const Bars other = {.picture = first.size, .colour = {corner[0], corner[1], corner[2]}};
    if (!bars.Any() && std::ranges::max(other.colour) > kBarLevel && other.colour != bars.colour)
      bars = FindOfColour(other, first, sample, model);
  }
  return bars;
}

bool Bars::GiveTheShapeOf(Size model) const { return ShapeGained(*this, model) < -kOtherShape; }

bool Bars::AreLit(const Image& image) const {
  return std::ranges::any_of(OuterHalves(*this), [&](const cv::Rect& half) {
    return IsLit(*this, DistanceFrom(*this, AsMat(image)(half)));
  });
}

Image Bars::Remove(Image image) const {
  if (!Any()) return image;
  const auto at = [&](int x, int y) {
    return cv::Point(x * image.size.width / picture.width, y * image.size.height / picture.height);
  };
  return ToImage(
      AsMat(image)(cv::Rect(at(left, top), at(picture.width - right, picture.height - bottom))));
}

}  // namespace glitchwatch
