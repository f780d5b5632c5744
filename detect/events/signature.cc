#include "detect/events/signature.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/escaping.h"
#include "absl/strings/str_format.h"
#include "absl/strings/str_split.h"
#include "base/text/text.h"
#include "frame/shrink.h"

namespace glitchwatch {

Signature Signature::Of(const Image& worst, const Region& region,
                        std::span<const Thumbnail> thumbnails) {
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
  const size_t count = std::min(thumbnails.size(), kMostThumbnails);
  for (size_t i = 0; i < count; ++i)
    signature.thumbnails.push_back(thumbnails[i * thumbnails.size() / count]);
  return signature;
}

std::string Signature::Text() const {
  return absl::StrFormat("%.2f/%.2f/%.2f/%.2f/%.2f/%.2f/%s", tone, detail, region.left, region.top,
                         region.right, region.bottom, ThumbnailsText(thumbnails));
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
  std::optional<std::vector<Thumbnail>> thumbnails = ParseThumbnails(parts.back());
  if (!thumbnails.has_value() || thumbnails->size() > kMostThumbnails) return std::nullopt;
  const auto [tone, detail, left, top, right, bottom] = numbers;
  return Signature{static_cast<float>(tone),
                   static_cast<float>(detail),
                   *std::move(thumbnails),
                   {left, top, right, bottom}};
}

bool Signature::SameFault(const Signature& other) const {
  return std::abs(tone - other.tone) < 0.6F && std::abs(detail - other.detail) < 0.7F;
}

bool Signature::SamePlace(const Signature& other) const {
  constexpr float kLeastLikeness = 0.85F;
  constexpr double kLargestLeftOut = 0.6;
  // One fault looks alike in any place, so it must not count. If it hides the place, there is still
  // the thumbnail from just before it.
  Region fault = {std::min(region.left, other.region.left), std::min(region.top, other.region.top),
                  std::max(region.right, other.region.right),
                  std::max(region.bottom, other.region.bottom)};
  const bool hidden = (fault.right - fault.left) * (fault.bottom - fault.top) > kLargestLeftOut;
  if (hidden) fault = {0, 0, 0, 0};
  for (size_t i = 0; i < thumbnails.size(); ++i) {
    for (size_t j = 0; j < other.thumbnails.size(); ++j) {
      if ((!hidden || i == 0 || j == 0) &&
          Likeness(thumbnails[i], other.thumbnails[j], fault) > kLeastLikeness)
        return true;
    }
  }
  return false;
}

bool Signature::SameChange(const Signature& other) const {
  return SameBox(region, other.region) && SameFault(other) &&
         std::ranges::any_of(thumbnails, [&other](const Thumbnail& thumbnail) {
           return std::ranges::any_of(other.thumbnails, [&thumbnail](const Thumbnail& seen) {
             return SamePicture(thumbnail, seen) || Likeness(thumbnail, seen) > 0.9F;
           });
         });
}

bool SameBox(const Region& a, const Region& b) {
  constexpr double kLeeway = 0.1;
  return std::max({std::abs(a.left - b.left), std::abs(a.top - b.top), std::abs(a.right - b.right),
                   std::abs(a.bottom - b.bottom)}) <= kLeeway;
}

std::string ThumbnailsText(std::span<const Thumbnail> thumbnails) {
  return absl::Base64Escape(
      {reinterpret_cast<const char*>(thumbnails.data()), thumbnails.size_bytes()});
}

std::optional<std::vector<Thumbnail>> ParseThumbnails(std::string_view text) {
  std::string bytes;
  if (!absl::Base64Unescape(text, &bytes) || bytes.size() % sizeof(Thumbnail) != 0)
    return std::nullopt;
  std::vector<Thumbnail> thumbnails(bytes.size() / sizeof(Thumbnail));
  std::ranges::copy(bytes, reinterpret_cast<char*>(thumbnails.data()));
  return thumbnails;
}

}  // namespace glitchwatch
