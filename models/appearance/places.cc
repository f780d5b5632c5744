#include "models/appearance/places.h"

#include <algorithm>
#include <limits>
#include <numeric>

#include "frame/frame_stream.h"
#include "frame/shrink.h"
#include "media/pictures/compressed_image.h"
#include "media/pictures/jpeg.h"

namespace glitchwatch {
namespace {

constexpr size_t kViewsInAPlace = 30;
// Of the views that may stand for a place. The time grows with their number.
constexpr size_t kMostCandidates = 200;

// Squared, from one view's key to each of the others'.
std::vector<int> KeyDistances(const Appearance& appearance, size_t from) {
  const auto* keys = reinterpret_cast<const int8_t*>(appearance.keys.data());
  std::vector<int> distances(appearance.CountViews());
  for (size_t to = 0; to < distances.size(); ++to) {
    int sum = 0;
    for (size_t i = 0; i < kKeyLength; ++i) {
      const auto step =
          static_cast<int16_t>(keys[from * kKeyLength + i] - keys[to * kKeyLength + i]);
      sum += step * step;
    }
    distances[to] = sum;
  }
  return distances;
}

std::string SmallJpeg(const Appearance& appearance, size_t view) {
  constexpr int kQuality = 70;
  if (appearance.pictures.empty()) return "";
  const std::string& jpeg = appearance.pictures[view];
  const absl::StatusOr<Image> picture =
      DecompressJpeg({reinterpret_cast<const uint8_t*>(jpeg.data()), jpeg.size()});
  if (!picture.ok()) return "";
  const Size size = {appearance.size.width * 3 / 4, appearance.size.height * 3 / 4};
  return CompressJpeg(Shrink(picture->View(), size, 3), kQuality);
}

}  // namespace

// Each next place is the one that brings the views nearest to theirs, so a rare screen gets none.
Places Places::Of(const Appearance& appearance) {
  const size_t views = appearance.CountViews();
  const size_t stride = (views + kMostCandidates - 1) / kMostCandidates;
  std::vector<std::vector<int>> candidates;
  for (size_t view = 0; view < views; view += stride)
    candidates.push_back(KeyDistances(appearance, view));

  Places places = {.of_views = std::vector<int>(views)};
  std::vector<int> gaps(views, std::numeric_limits<int>::max());
  const auto sum_of_gaps_with = [&gaps](const std::vector<int>& distances) {
    return std::transform_reduce(gaps.begin(), gaps.end(), distances.begin(), int64_t{0},
                                 std::plus(), [](int a, int b) { return int64_t{std::min(a, b)}; });
  };
  while (places.jpegs.size() < std::clamp<size_t>(views / kViewsInAPlace, 1, kMostPlaces)) {
    const auto best = std::ranges::min_element(candidates, {}, sum_of_gaps_with);
    for (size_t view = 0; view < views; ++view) {
      if ((*best)[view] >= gaps[view]) continue;
      gaps[view] = (*best)[view];
      places.of_views[view] = static_cast<int>(places.jpegs.size());
    }
    places.jpegs.push_back(SmallJpeg(appearance, stride * (best - candidates.begin())));
  }
  return places;
}

}  // namespace glitchwatch
