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

EventTracker StartTracker(std::string_view inspector, double quiet_seconds, const Config& config,
                          const Allowances& allowances, const WatchState& from) {
  EventTracker::Options options = {
      .inspector = std::string(inspector),
      .quiet_seconds = quiet_seconds,
      .hold_seconds = config.screens.empty() ? 0 : config.fade_seconds};
  if (const auto habit = allowances.longest_seconds.find(options.inspector);
      habit != allowances.longest_seconds.end())
    options.normal_seconds = LongerThanNormal(habit->second);
  return EventTracker(std::move(options), from.StreakOf(inspector));
}

bool SameMoment(OnPurpose purpose, const Thumbnail& a, const Thumbnail& b, const Masks& masks) {
  return ShareThatDiffers(a, b, masks) <= kMostShareThatDiffers ||
         (purpose == OnPurpose::kLeavingAPicture && Likeness(a, b) > kSameMoment);
}

double ExcusedSeconds(const Allowances& allowances, const Config::Named& rule, const Image& picture,
                      const Masks& masks) {
  const OnPurpose purpose = rule.inspector->on_purpose();
  std::optional<Thumbnail> thumbnail;
  std::optional<Tracing> tracing;
  const auto applies = [&](const Excuse& excuse) {
    if (!excuse.menu.empty() && purpose == OnPurpose::kHoldingAPicture) {
      if (!tracing.has_value()) tracing = MakeTracing(picture.View());
      return Shows(*tracing, excuse.menu);
    }
    if (excuse.inspector != rule.name || excuse.thumbnails.empty()) return false;
    if (!thumbnail.has_value()) thumbnail = MakeThumbnail(picture.View());
    return SameMoment(purpose, excuse.thumbnails.front(), *thumbnail, masks);
  };
  double seconds = 0;
  for (const Excuse& excuse : allowances.excuses) {
    if (applies(excuse)) seconds = std::max(seconds, LongerThanNormal(excuse.seconds));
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
