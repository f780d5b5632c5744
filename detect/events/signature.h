#ifndef GLITCHWATCH_DETECT_EVENTS_SIGNATURE_H_
#define GLITCHWATCH_DETECT_EVENTS_SIGNATURE_H_

#include <optional>
#include <string>
#include <vector>

#include "frame/result.h"
#include "frame/view.h"

namespace glitchwatch {

// How an event looks and where it is, from its pixels alone, so that it outlives a model.
struct Signature {
  static constexpr size_t kMostViews = 12;

  // Inside its region in its worst frame, as logarithms: the brightness, and how busy it is.
  float tone = 0;
  float detail = 0;
  std::vector<View> views;  // From just before it to its end.
  Region region;

  static Signature Of(const Image& worst, const Region& region, std::span<const View> views);

  // One line, with no space. Parse refuses a damaged one.
  std::string Text() const;
  static std::optional<Signature> Parse(std::string_view text);

  bool SameFault(const Signature& other) const;
  bool SamePlace(const Signature& other) const;
  // For two differences from a baseline, whose views are of the approved run.
  bool SameChange(const Signature& other) const;
};

// Neither is much larger than the other, or lies elsewhere.
bool SameBox(const Region& a, const Region& b);

// In base64.
std::string ViewsText(std::span<const View> views);
std::optional<std::vector<View>> ParseViews(std::string_view text);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_EVENTS_SIGNATURE_H_
