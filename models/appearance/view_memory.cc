#include "models/appearance/view_memory.h"

#include <algorithm>
#include <cmath>
#include <limits>
#include <numeric>

#include "models/appearance/search_kernels.h"

namespace glitchwatch {
namespace {

std::span<const int8_t> AsLevels(std::string_view bytes) {
  return {reinterpret_cast<const int8_t*>(bytes.data()), bytes.size()};
}

}  // namespace

std::string ViewMemory::Quantise(std::span<const Feature> features) {
  std::string levels(features.size() * kFeatureLength, 0);
  char* level = levels.data();
  for (const Feature& feature : features) {
    for (const float value : feature)
      *level++ = static_cast<char>(static_cast<int>(kUnitLevel * value + 128.5F) - 128);
  }
  return levels;
}

std::vector<int16_t> ViewMemory::Key(std::string_view view, Size patches) {
  std::vector<int> sums(kKeyParts.Area() * kFeatureLength);
  std::vector<int> counts(kKeyParts.Area());
  const int8_t* feature = AsLevels(view).data();
  for (int patch = 0; patch < patches.width * patches.height; ++patch, feature += kFeatureLength) {
    const size_t part = PartOf(patch, patches, kKeyParts);
    ++counts[part];
    for (size_t i = 0; i < kFeatureLength; ++i) sums[part * kFeatureLength + i] += feature[i];
  }
  std::vector<int16_t> key(sums.size());
  for (size_t i = 0; i < key.size(); ++i)
    key[i] = static_cast<int16_t>(sums[i] / std::max(1, counts[i / kFeatureLength]));
  return key;
}

ViewMemory::ViewMemory(std::string_view features, Size patches)
    : features_(features), patches_(patches) {
  const size_t bytes = patches.Area() * kFeatureLength;
  for (size_t first = 0; first < features.size(); first += bytes) {
    const std::vector<int16_t> key = Key(features.substr(first, bytes), patches);
    keys_.insert(keys_.end(), key.begin(), key.end());
    half_squares_.push_back(std::inner_product(key.begin(), key.end(), key.begin(), 0) / 2);
  }
}

std::vector<int> ViewMemory::NearestViews(std::string_view view, const Filter& allowed) const {
  std::vector<int32_t> products(half_squares_.size());
  MultiplyRows(Key(view, patches_), keys_.data(), products);
  std::vector<std::pair<int32_t, int>> ranked;
  ranked.reserve(products.size());
  for (int i = 0; i < std::ssize(products); ++i) {
    if (allowed == nullptr || allowed(i)) ranked.emplace_back(half_squares_[i] - products[i], i);
  }
  if (ranked.empty()) return NearestViews(view, nullptr);
  std::vector<int> views(std::min(kNearestViews, ranked.size()));
  std::ranges::partial_sort(ranked, ranked.begin() + std::ssize(views));
  for (size_t i = 0; i < views.size(); ++i) views[i] = ranked[i].second;
  return views;
}

ViewMemory::Match ViewMemory::Find(std::span<const Feature> features, const Filter& allowed) const {
  const std::string view = Quantise(features);
  Match match = {NearestViews(view, allowed), std::vector<float>(features.size())};

  const size_t padded = (features.size() + kQueryGroup - 1) / kQueryGroup * kQueryGroup;
  std::vector<int16_t> queries(padded * kFeatureLength);
  const int8_t* level = AsLevels(view).data();
  for (size_t patch = 0; patch < features.size(); ++patch) {
    const size_t within = patch % kQueryGroup;
    int16_t* query = &queries[(patch - within) * kFeatureLength + 2 * within];
    for (size_t k = 0; k < kFeatureLength; k += 2, level += 2)
      std::copy_n(level, 2, query + k * kQueryGroup);
  }
  std::vector<int32_t> best(padded, std::numeric_limits<int32_t>::min());
  for (const int near : match.views) {
    RaiseToBestProducts(queries.data(), AsLevels(features_.substr(near * view.size(), view.size())),
                        best);
  }
  for (size_t i = 0; i < features.size(); ++i)
    match.distances[i] = 1 - static_cast<float>(best[i]) / (kUnitLevel * kUnitLevel);
  return match;
}

std::vector<Feature> ViewFeatures(const Appearance& appearance, int view) {
  std::vector<Feature> features(appearance.Patches().Area());
  const int8_t* levels = &AsLevels(appearance.features)[view * features.size() * kFeatureLength];
  for (Feature& feature : features) {
    std::copy_n(levels, kFeatureLength, feature.begin());
    levels += kFeatureLength;
    for (float& value : feature) value *= 1 / ViewMemory::kUnitLevel;
  }
  return features;
}

}  // namespace glitchwatch
