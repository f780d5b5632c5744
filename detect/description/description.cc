#include "detect/description/description.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/escaping.h"
#include "absl/strings/strip.h"

namespace glitchwatch {
namespace {

constexpr std::string_view kVersion = "1:";
constexpr float kSteps = 4096;  // Each value is two bytes, low first.

float Ramp(double value) { return static_cast<float>(std::clamp(value, 0.0, 1.0)); }

void AddTimeMeasures(const Event& event, bool sudden, std::vector<float>& values) {
  const double octaves = std::log2(event.end_time - event.start_time + 1 / 30.0);
  float depth = 0;
  float roughness = 0;
  for (size_t i = 0; i < event.curve.size(); ++i) {
    depth += event.curve[i];
    if (i > 0) roughness += std::abs(event.curve[i] - event.curve[i - 1]);
  }
  const auto points = static_cast<float>(std::max<size_t>(1, event.curve.size()));
  // Long from 4 seconds on, and short below half a second.
  values.insert(values.end(), {Ramp(octaves - 1), Ramp((-1 - octaves) / 4), sudden ? 1.F : 0.F,
                               depth / points, roughness / points});
}

// `places` adds up to 1. A fault that keeps to one part of the screen is of the HUD or the player.
void AddPlaceMeasures(std::span<const float> places, std::vector<float>& values) {
  const auto [width, height] = Description::kPlaces;
  float across = 0;
  float down = 0;
  float entropy = 0;
  float at_edge = 0;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const float share = places[y * width + x];
      across += share * static_cast<float>(x) / static_cast<float>(width - 1);
      down += share * static_cast<float>(y) / static_cast<float>(height - 1);
      entropy -= share * std::log(share + 1e-9F);
      if (y == 0 || y == height - 1) at_edge += share;
    }
  }
  values.insert(values.end(), {across, down, entropy, at_edge, std::ranges::max(places)});
}

}  // namespace

std::string Description::Text() const {
  if (empty()) return "";
  std::string bytes(1, static_cast<char>(source));
  for (const float value : values) {
    const auto level = std::lround(std::clamp(value * kSteps, -32767.F, 32767.F));
    bytes += {static_cast<char>(level & 0xFF), static_cast<char>(level >> 8)};
  }
  return std::string(kVersion) + absl::Base64Escape(bytes);
}

Description Description::Parse(std::string_view text) {
  std::string bytes;
  if (!absl::ConsumePrefix(&text, kVersion) || !absl::Base64Unescape(text, &bytes) ||
      bytes.size() != 1 + 2 * kLength || bytes[0] < 1 ||
      bytes[0] > static_cast<char>(Source::kApproved))
    return {};
  Description description = {static_cast<Source>(bytes[0])};
  description.values.reserve(kLength);
  for (size_t i = 1; i < bytes.size(); i += 2) {
    const int level = 256 * static_cast<int8_t>(bytes[i + 1]) + static_cast<uint8_t>(bytes[i]);
    description.values.push_back(static_cast<float>(level) / kSteps);
  }
  return description;
}

void DescriptionSum::Add(std::span<const float> frame, double weight) {
  sums_.resize(frame.size());
  for (size_t i = 0; i < frame.size(); ++i) sums_[i] += weight * frame[i];
  weight_ += weight;
}

void DescriptionSum::Add(const DescriptionSum& other) {
  sums_.resize(std::max(sums_.size(), other.sums_.size()));
  for (size_t i = 0; i < other.sums_.size(); ++i) sums_[i] += other.sums_[i];
  weight_ += other.weight_;
}

Description DescriptionSum::Finish(Description::Source source, const Event& event,
                                   bool sudden) const {
  if (weight_ <= 0) return {};
  std::vector<float> mean(sums_.size());
  std::ranges::transform(sums_, mean.begin(),
                         [this](double sum) { return static_cast<float>(sum / weight_); });
  Description description = {source};
  AddTimeMeasures(event, sudden, description.values);
  AddPlaceMeasures(std::span(mean).last(Description::kPlaces.Area()), description.values);
  // Between the roots of shares, the Euclidean distance is Hellinger's.
  for (float& share : std::span(mean).subspan(Description::kPictureMeasures))
    share = std::sqrt(share);
  description.values.insert(description.values.end(), mean.begin(), mean.end());
  return description;
}

}  // namespace glitchwatch
