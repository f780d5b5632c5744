#include "training/faults/corner_text.h"

#include <algorithm>

#include "frame/gray.h"
#include "opencv2/core.hpp"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

constexpr int kTextOversampling = 3;
constexpr int kFont = cv::FONT_HERSHEY_SIMPLEX;

char AnyDigit(Random& random) { return static_cast<char>(random.Int('0', '9')); }

cv::Rect BoxInACorner(cv::Size picture, Random& random) {
  const int height = std::max(4, picture.height * random.Int(3, 10) / 100);
  const int width = std::max(8, picture.width * random.Int(8, 40) / 100);
  const auto place = [&random](int side, int room) {
    const int margin = random.Int(0, room / 25);
    return random.Chance(0.5F) ? margin : room - side - margin;
  };
  return {place(width, picture.width), place(height, picture.height), width, height};
}

double AnyShade(Random& random) {
  if (random.Chance(0.4F)) return 1;
  return random.Chance(0.4F) ? 0 : random.Uniform(0.2F, 0.7F);
}

cv::Vec3b AnyInk(Random& random) {
  const auto level = [&] { return static_cast<uint8_t>(255 * random.Int(0, 1)); };
  return random.Chance(0.5F) ? cv::Vec3b::all(255) : cv::Vec3b{level(), 255, level()};
}

}  // namespace

CornerText::CornerText(cv::Size picture, Random& random)
    : box_(BoxInACorner(picture, random)),
      shade_(AnyShade(random)),
      ink_(AnyInk(random)),
      scale_(kTextOversampling * box_.height * double{random.Uniform(0.02F, 0.03F)}),
      thickness_(random.Int(1, 3)) {
  const auto width = [this] {
    return cv::getTextSize(text_ + "0", kFont, scale_, thickness_, nullptr).width;
  };
  do {
    text_ += random.Chance(0.6F) ? AnyDigit(random) : static_cast<char>(random.Int(':', 'z'));
  } while (width() < kTextOversampling * box_.width);
}

void CornerText::Tick(Random& random) {
  const size_t changed = std::min<size_t>(random.Int(0, 3), text_.size());
  std::generate_n(text_.rbegin(), changed, [&random] { return AnyDigit(random); });
}

void CornerText::WriteOn(cv::Mat& picture) const {
  const cv::Mat corner = picture(box_);
  cv::Mat large;
  cv::resize(corner, large, corner.size() * kTextOversampling);
  large *= shade_;
  const cv::Scalar ink =
      picture.channels() == 1 ? cv::Scalar(Gray(ink_[0], ink_[1], ink_[2])) : cv::Scalar(ink_);
  cv::putText(large, text_, {2, large.rows * 4 / 5}, kFont, scale_, ink, thickness_, cv::LINE_AA);
  cv::resize(large, corner, corner.size(), 0, 0, cv::INTER_AREA);
}

}  // namespace glitchwatch
