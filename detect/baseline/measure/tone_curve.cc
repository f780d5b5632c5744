#include "detect/baseline/measure/tone_curve.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <span>
#include <vector>

#include "opencv2/core.hpp"

namespace glitchwatch {
namespace {

constexpr float kMostBend = 0.25F;
constexpr float kMostLift = 10;
constexpr size_t kToneSamples = 500;

// How a level moves as the gamma does.
float Bell(int level) {
  static const std::array<float, 256> kBell = [] {
    std::array<float, 256> bell = {};
    for (int i = 1; i < 256; ++i) bell[i] = static_cast<float>(-i * std::log(i / 255.0));
    return bell;
  }();
  return kBell[level];
}

int LumaOf(const uint8_t* rgb) { return (77 * rgb[0] + 150 * rgb[1] + 29 * rgb[2] + 128) >> 8; }

// A change to one or two flat colours fits some curve too. A display's shows at many levels.
bool ShowsAtManyLevels(const ToneCurve& curve, std::span<const std::pair<int, float>> samples) {
  constexpr int kBand = 16;
  constexpr float kVisible = 3;
  std::array<int, 256 / kBand> votes = {};
  bool visible = false;
  for (const auto& [level, change] : samples) {
    const float expected = curve.ChangeAt(level);
    visible |= std::abs(expected) >= kVisible;
    if (std::abs(expected) >= 1)
      votes[level / kBand] += std::abs(change - expected) < std::abs(change) ? 1 : -1;
  }
  const auto agree = std::ranges::count_if(votes, [](int sum) { return sum > 0; });
  const auto disagree = std::ranges::count_if(votes, [](int sum) { return sum < 0; });
  return !visible || (agree >= 3 && agree > 2 * disagree);
}

}  // namespace

cv::Mat ToneCurve::Apply(const cv::Mat& pixels) const {
  cv::Mat table(1, 256, CV_8U);
  for (int i = 0; i < 256; ++i)
    table.data[i] = cv::saturate_cast<uint8_t>(static_cast<float>(i) + ChangeAt(i));
  cv::Mat bent;
  cv::LUT(pixels, table, bent);
  return bent;
}

float ToneCurve::ChangeAt(int level) const {
  return bend * Bell(level) + lift * (1 - static_cast<float>(level) / 255);
}

std::optional<ToneCurve> ToneCurve::Fit(const cv::Mat& from, const cv::Mat& to) {
  std::vector<std::pair<int, float>> samples;  // A level, and how it changed.
  for (size_t i = 0; i < kToneSamples; ++i) {
    // Steps of the golden ratio, which no pattern in a picture follows.
    const auto row = static_cast<int>(i * from.rows / kToneSamples);
    const auto column = static_cast<int>((i * 40503 % 65536) * from.cols / 65536);
    const int level = LumaOf(from.ptr(row, column));
    samples.emplace_back(level, LumaOf(to.ptr(row, column)) - level);
  }
  // Least squares, in which a sample counts less the further it was from the last fit.
  ToneCurve curve;
  for (const float reach : {16.0F, 8.0F, 4.0F, 2.0F, 2.0F}) {
    cv::Matx22f products(200, 0, 0, 1);  // Where few levels show, a bend is likelier than a lift.
    cv::Vec2f sums;
    for (const auto& [level, change] : samples) {
      const float miss = (change - curve.ChangeAt(level)) / reach;
      const cv::Vec2f shape(Bell(level), 1 - static_cast<float>(level) / 255);
      const cv::Vec2f weighted = shape / (1 + miss * miss);
      products += weighted * shape.t();
      sums += weighted * change;
    }
    const cv::Vec2f best = products.solve(sums, cv::DECOMP_LU);
    curve = {std::clamp(best[0], -kMostBend, kMostBend),
             std::clamp(best[1], -kMostLift, kMostLift)};
  }
  const auto fitting = std::ranges::count_if(samples, [&curve](const auto& sample) {
    return std::abs(sample.second - curve.ChangeAt(sample.first)) < 4;
  });
  return 2 * fitting > std::ssize(samples) && ShowsAtManyLevels(curve, samples)
             ? std::optional(curve)
             : std::nullopt;
}

}  // namespace glitchwatch
