#ifndef GLITCHWATCH_DETECT_EVENTS_SIGNATURE_H_
#define GLITCHWATCH_DETECT_EVENTS_SIGNATURE_H_

#include <optional>
#include <string>
#include <vector>

#include "frame/result.h"
#include "frame/thumbnail.h"

namespace glitchwatch {

// How an event looks and where it is, from its pixels alone, so that it outlives a model.
struct Signature {
  static constexpr size_t kMostThumbnails = 12;

  // Inside its region in its worst frame, as logarithms: the brightness, and how busy it is.
  float tone = 0;
  float detail = 0;
  std::vector<Thumbnail> thumbnails;  // From just before it to its end.
  Region region;

  static Signature Of(const Image& worst, const Region& region,
                      std::span<const Thumbnail> thumbnails);

  // One line, with no space. Parse refuses a damaged one.
  std::string Text() const;
  static std::optional<Signature> Parse(std::string_view text);

  bool SameFault(const Signature& other) const;
  bool SamePlace(const Signature& other) const;
  // For two differences from a baseline, whose thumbnails are of the approved run.
  bool SameChange(const Signature& other) const;
};

// Neither is much larger than the other, or lies elsewhere.
bool SameBox(const Region& a, const Region& b);

// In base64.
std::string ThumbnailsText(std::span<const Thumbnail> thumbnails);
std::optional<std::vector<Thumbnail>> ParseThumbnails(std::string_view text);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_EVENTS_SIGNATURE_H_
