#include "detect/events/signature.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "base/text/text.h"
#include "frame/shrink.h"

namespace glitchwatch {

Signature Signature::Of(const Image& worst, const Region& region, std::span<const View> views) {
  constexpr Size kSize = {128, 96};
  const Image gray = Shrink(worst.View(), kSize, 1);
  const auto pixel = [](double share, int side) {
    return std::clamp(static_cast<int>(share * side), 0, side - 1);
  };
  std::vector<int> levels;
  double edges = 0;
  for (int y = pixel(region.top, kSize.height); y < pixel(region.bottom, kSize.height); ++y) {
    for (int x = pixel(region.left, kSize.width); x < pixel(region.right, kSize.width); ++x) {
      const uint8_t* at = &gray.pixels[y * kSize.width + x];
      levels.push_back(at[0]);
      edges += std::abs(at[0] - at[1]) + std::abs(at[0] - at[kSize.width]);
    }
  }
  Signature signature = {.region = region};
  if (!levels.empty()) {
    std::ranges::sort(levels);
    signature.tone = std::log(static_cast<float>(levels[levels.size() / 2] + 16));
    signature.detail = static_cast<float>(std::log(1 + edges / static_cast<double>(levels.size())));
  }
  const size_t count = std::min(views.size(), kMostViews);
  for (size_t i = 0; i < count; ++i) signature.views.push_back(views[i * views.size() / count]);
  return signature;
}

std::string Signature::Text() const {
  return absl::StrFormat("%.2f/%.2f/%.2f/%.2f/%.2f/%.2f/%s", tone, detail, region.left, region.top,
                         region.right, region.bottom, ViewsText(views));
}

std::optional<Signature> Signature::Parse(std::string_view text) {
  std::array<double, 6> numbers = {};
  const std::vector<std::string_view> parts =
      absl::StrSplit(text, absl::MaxSplits('/', numbers.size()));
  if (parts.size() <= numbers.size()) return std::nullopt;
  for (size_t i = 0; i < numbers.size(); ++i) {
    numbers[i] = ParseNumber(parts[i]).value_or(-1);
    if (numbers[i] < 0 || numbers[i] > 10) return std::nullopt;
  }
  std::optional<std::vector<View>> views = ParseViews(parts.back());
  if (!views.has_value() || views->size() > kMostViews) return std::nullopt;
  const auto [tone, detail, left, top, right, bottom] = numbers;
  return Signature{static_cast<float>(tone),
                   static_cast<float>(detail),
                   *std::move(views),
                   {left, top, right, bottom}};
}

bool Signature::SameFault(const Signature& other) const {
  return std::abs(tone - other.tone) < 0.6F && std::abs(detail - other.detail) < 0.7F;
}

bool Signature::SamePlace(const Signature& other) const {
  constexpr float kLeastLikeness = 0.85F;
  constexpr double kLargestLeftOut = 0.6;
  // One fault looks alike in any place, so it must not count. If it hides the place, there is still
  // the view from just before it.
  Region fault = {std::min(region.left, other.region.left), std::min(region.top, other.region.top),
                  std::max(region.right, other.region.right),
                  std::max(region.bottom, other.region.bottom)};
  const bool hidden = (fault.right - fault.left) * (fault.bottom - fault.top) > kLargestLeftOut;
  if (hidden) fault = {0, 0, 0, 0};
  for (size_t i = 0; i < views.size(); ++i) {
    for (size_t j = 0; j < other.views.size(); ++j) {
      if ((!hidden || i == 0 || j == 0) &&
          Likeness(views[i], other.views[j], fault) > kLeastLikeness)
        return true;
    }
  }
  return false;
}

bool Signature::SameChange(const Signature& other) const {
  return SameBox(region, other.region) && SameFault(other) &&
         std::ranges::any_of(views, [&other](const View& view) {
           return std::ranges::any_of(other.views, [&view](const View& seen) {
             return SamePicture(view, seen) || Likeness(view, seen) > 0.9F;
           });
         });
}

bool SameBox(const Region& a, const Region& b) {
  constexpr double kLeeway = 0.1;
  return std::max({std::abs(a.left - b.left), std::abs(a.top - b.top), std::abs(a.right - b.right),
                   std::abs(a.bottom - b.bottom)}) <= kLeeway;
}

std::string ViewsText(std::span<const View> views) {
  return absl::Base64Escape({reinterpret_cast<const char*>(views.data()), views.size_bytes()});
}

std::optional<std::vector<View>> ParseViews(std::string_view text) {
  std::string bytes;
  if (!absl::Base64Unescape(text, &bytes) || bytes.size() % sizeof(View) != 0) return std::nullopt;
  std::vector<View> views(bytes.size() / sizeof(View));
  std::ranges::copy(bytes, reinterpret_cast<char*>(views.data()));
  return views;
}

}  // namespace glitchwatch
