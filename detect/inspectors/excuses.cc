#include "detect/inspectors/excuses.h"

#include <algorithm>

#include "detect/clustering/dbscan.h"

namespace glitchwatch {
namespace {

// A cursor or a clock may differ between two showings of one screen.
constexpr double kMostShareThatDiffers = 0.05;
// Of Likeness: a replay that is a few frames out, and a camera that stands somewhat elsewhere.
constexpr float kSameMoment = 0.95F;
constexpr float kSamePlace = 0.85F;
constexpr float kSimilarLook = 0.3F;  // Between embeddings.

}  // namespace

// By half, and by more than a frame.
double LongerThanNormal(double seconds) { return 1.5 * seconds + 0.05; }

bool SameMoment(OnPurpose purpose, const Thumbnail& a, const Thumbnail& b,
                std::span<const Region> masks) {
  return ShareThatDiffers(a, b, masks) <= kMostShareThatDiffers ||
         (purpose == OnPurpose::kLeavingAPicture && Likeness(a, b) > kSameMoment);
}

double ExcusedSeconds(const Allowances& allowances, const Config::Named& rule, const Image& picture,
                      std::span<const Region> masks) {
  std::optional<Thumbnail> thumbnail;
  double seconds = 0;
  for (const Excuse& excuse : allowances.excuses) {
    if (excuse.inspector != rule.name || excuse.thumbnails.empty()) continue;
    if (!thumbnail.has_value()) thumbnail = MakeThumbnail(picture.View());
    if (SameMoment(rule.inspector->on_purpose(), excuse.thumbnails.front(), *thumbnail, masks))
      seconds = std::max(seconds, LongerThanNormal(excuse.seconds));
  }
  return seconds;
}

bool IsExcused(const Allowances& allowances, const Score& score, const Image& picture) {
  const Thumbnail thumbnail = MakeThumbnail(picture.View());
  return std::ranges::any_of(allowances.excuses, [&](const Excuse& excuse) {
    if (excuse.inspector != kRegularityInspector) return false;
    const bool similar = excuse.embedding.size() == score.embedding.size() &&
                         Distance(excuse.embedding, score.embedding) < kSimilarLook;
    return std::ranges::any_of(excuse.thumbnails, [&](const Thumbnail& fine) {
      return SamePicture(fine, thumbnail) || (similar && Likeness(fine, thumbnail) > kSamePlace);
    });
  });
}

}  // namespace glitchwatch
