#include "analysis/signature.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "base/text.h"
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
  Signature signature;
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
  return absl::StrFormat("%.2f/%.2f/%s", tone, detail, ViewsText(views));
}

std::optional<Signature> Signature::Parse(std::string_view text) {
  const std::vector<std::string_view> parts = absl::StrSplit(text, absl::MaxSplits('/', 2));
  if (parts.size() != 3) return std::nullopt;
  const std::optional<double> tone = ParseNumber(parts[0]);
  const std::optional<double> detail = ParseNumber(parts[1]);
  std::optional<std::vector<View>> views = ParseViews(parts[2]);
  if (!tone.has_value() || !detail.has_value() || !views.has_value() || views->size() > kMostViews)
    return std::nullopt;
  return Signature{static_cast<float>(*tone), static_cast<float>(*detail), *std::move(views)};
}

bool Signature::SameFault(const Signature& other) const {
  return std::abs(tone - other.tone) < 0.6F && std::abs(detail - other.detail) < 0.7F;
}

bool Signature::SamePlace(const Signature& other) const {
  constexpr float kLeastLikeness = 0.88F;
  return std::ranges::any_of(views, [&other](const View& mine) {
    return std::ranges::any_of(other.views, [&mine](const View& theirs) {
      return Likeness(mine, theirs) > kLeastLikeness;
    });
  });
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
