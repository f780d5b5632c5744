#ifndef GLITCHWATCH_MODELS_APPEARANCE_VIEW_MEMORY_H_
#define GLITCHWATCH_MODELS_APPEARANCE_VIEW_MEMORY_H_

#include <cstdint>
#include <functional>
#include <span>
#include <string>
#include <vector>

#include "models/appearance/appearance.h"

namespace glitchwatch {

// Finds the clean views of the place that a frame shows, and how far each of its patches is from
// anything in them. Thread-safe.
class ViewMemory {
 public:
  static constexpr size_t kNearestViews = 8;
  static constexpr Size kKeyParts = {4, 3};
  static constexpr float kUnitLevel = 127;

  struct Match {
    std::vector<int> views;        // The nearest few, nearest first.
    std::vector<float> distances;  // For each patch, 1 less its highest cosine.
  };
  // Whether a view may be matched.
  using Filter = std::function<bool(int view)>;

  // `features` is as in Appearance, holds at least one view, and must outlive this.
  ViewMemory(std::string_view features, Size patches);

  // A filter that allows no view is passed over.
  Match Find(std::span<const Feature> features, const Filter& allowed = nullptr) const;

  // In the form that Appearance stores.
  static std::string Quantise(std::span<const Feature> features);
  // What a view is found by: the mean feature of each of 4x3 parts of the picture.
  static std::vector<int16_t> Key(std::string_view view, Size patches);

 private:
  std::vector<int> NearestViews(std::string_view view, const Filter& allowed) const;

  const std::string_view features_;
  const Size patches_;
  std::vector<int8_t> keys_;
  std::vector<int32_t> half_squares_;  // Of each key.
};

std::vector<Feature> ViewFeatures(const Appearance& appearance, int view);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_VIEW_MEMORY_H_
