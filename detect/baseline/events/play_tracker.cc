#include "detect/baseline/events/play_tracker.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "detect/clustering/features.h"
#include "detect/events/baseline_words.h"
#include "detect/events/event_tracker.h"

namespace glitchwatch {
namespace {

using Kind = Match::Kind;

// A stretch after which the two runs' times have moved apart by this much was not the same length.
constexpr double kLeastSlipSeconds = 0.25;
// A run that loses this share of its frames falls behind by as much, and is still the same play.
constexpr double kMostLostShare = 0.15;
// How far around a loading screen the two runs may part and meet again.
constexpr double kLoadingQuietSeconds = 2;
constexpr double kTimelineStep = 0.25;
constexpr double kLeastDriftSeconds = 1.2;
// A change of this length that leads into other play is a bug of its own.
constexpr double kLongestLeadToDriftSeconds = 3;

// One run may be longer than the other by this much, with a note.
bool IsMuchOf(double seconds, double compared) { return seconds > std::max(3.0, compared / 2); }

bool IsMuchOfASlip(double slip, double seconds) {
  return std::abs(slip) > 2 * kLeastSlipSeconds + kMostLostShare * seconds;
}

}  // namespace

double PlayTracker::NoteSlip(const Match& match) {
  while (!slips_.empty() && slips_.front().first < match.tonight.time - kLoadingQuietSeconds)
    slips_.pop_front();
  if (same_frames_ > 0) slips_.emplace_back(match.tonight.time, match.slip);
  double lately = 0;
  for (const auto& [time, slip] : slips_) lately += slip;
  if (match.slip > 1 && lately > 1) skipped_seconds_ += match.slip;
  if (stretch_.has_value()) stretch_->slip += match.slip;
  return lately;
}

bool PlayTracker::Ends(const Match& match, bool suspect) const {
  if (stretch_->outside == stretch_->frames) return match.kind != Kind::kOutside;
  if (match.relocated && !match.lost && same_frames_ == 0) return true;
  return !suspect && match.tonight.time - stretch_->last.tonight.time >= kQuietSeconds;
}

void PlayTracker::Add(const Match& match) {
  const int64_t frame = match.tonight.index;
  latest_ = match;
  const double slip = NoteSlip(match);
  const bool judged = !match.tonight.ignored;
  const bool suspect = judged && match.kind >= Kind::kNear;
  if (stretch_.has_value() && Ends(match, suspect)) Close(/*resumed=*/true);
  if (drifted_) return;

  if (coverage_.timeline.empty() ||
      match.tonight.time - coverage_.timeline.back().tonight >= kTimelineStep)
    coverage_.timeline.push_back({match.tonight.time, match.approved_time});
  if (!stretch_.has_value()) {
    compared_before_stretch_ = coverage_.compared;
    if (suspect) stretch_ = {match, match, slip};
    if (match.kind == Kind::kSame) ++same_frames_;
  }
  if (judged && match.kind != Kind::kOutside) {
    ++coverage_.compared;
    compared_seconds_ += match.seconds;
  }
  if (!judged || (suspect && !match.resting)) coverage_.AddUnsure({frame, frame});
  if (suspect) Extend(match);
}

void PlayTracker::Extend(const Match& match) {
  Stretch& stretch = *stretch_;
  ++stretch.frames;
  stretch.compared = coverage_.compared - compared_before_stretch_;
  if (match.kind == Kind::kOutside) {
    ++stretch.outside;
    if (stretch.outside == stretch.frames) stretch.last = match;
    if (!overrun_.has_value() && match.approved_frame > 0) overrun_ = match;
    return;
  }
  overrun_.reset();
  stretch.last = match;
  if (match.lost && !stretch.lost.has_value()) stretch.lost = match;
  if (match.lost) stretch.lost_seconds += match.seconds;
  // Other play looks in step now and then, and stands still at times.
  if (!match.lost && !match.still) stretch.lost_seconds -= match.seconds;
  if (stretch.lost_seconds < 0)
    std::tie(stretch.lost, stretch.lost_seconds) = std::pair(std::nullopt, 0);
}

void PlayTracker::ReportDrift(std::string look, const Match& first, const Match& last,
                              const Match& shown) {
  emit_({.inspector = std::string(kDriftInspector),
         .first_frame = first.tonight.index,
         .last_frame = last.tonight.index,
         .start_time = first.tonight.time,
         .end_time = last.tonight.time,
         .min_regularity = kNoRegularity,
         .severity = 1,
         .context = first.tonight.context != nullptr ? *first.tonight.context : Context(),
         .look = std::move(look),
         .curve = std::vector(kEventCurveLength, 0.0F),
         .worst_frame = shown.tonight.index},
        ComparisonReel().Develop(shown, {}));
}

void PlayTracker::ReportOutside(const Match& first, const Match& last, bool early) {
  const double seconds = last.tonight.time - first.tonight.time;
  if (!early && IsMuchOf(seconds, compared_seconds_)) {
    ReportDrift(
        absl::StrCat("went on after the approved run's end, at frame ", first.tonight.index), first,
        last, first);
  } else if (early && last.tonight.time > kLeastSlipSeconds) {
    coverage_.unseen = {absl::StrFormat(
        "frames 0-%d, before the approved run's start, were not compared", last.tonight.index)};
  } else if (seconds > kLeastSlipSeconds && seconds <= skipped_seconds_ + kLeastSlipSeconds) {
    // A replay has one length, so what is saved in loading is played at the end.
    coverage_.notes.push_back(absl::StrFormat(
        "had time for frames %d-%d after the approved run's end, which were not compared",
        first.tonight.index, last.tonight.index));
  } else if (seconds > kLeastSlipSeconds) {
    coverage_.unseen.push_back(
        absl::StrFormat("frames %d-%d, after the approved run's end, were not compared",
                        first.tonight.index, last.tonight.index));
  }
}

void PlayTracker::Close(bool resumed) {
  const Stretch stretch = *std::exchange(stretch_, std::nullopt);
  const double seconds = stretch.last.tonight.time - stretch.first.tonight.time;
  const int64_t differing = stretch.frames - stretch.outside;
  // The approved run has yet to reach the point where this stretch ended.
  const bool early = differing == 0
                         ? stretch.first.approved_frame == 0
                         : resumed && same_frames_ == 0 && stretch.slip < -kLeastSlipSeconds &&
                               seconds + stretch.slip < 2 * kLeastSlipSeconds;
  if (early) {
    coverage_.compared -= stretch.compared;
    compared_seconds_ = 0;
    overrun_.reset();
    same_play_.first = stretch.last.tonight.index + 1;
    return ReportOutside(stretch.first, stretch.last, /*early=*/true);
  }
  const bool slipped = resumed && IsMuchOfASlip(stretch.slip, seconds);
  if ((slipped || !resumed) && stretch.lost_seconds > kLeastDriftSeconds) {
    const bool bug_first =
        stretch.lost->tonight.time - stretch.first.tonight.time > kLongestLeadToDriftSeconds;
    const Match& from = bug_first ? *stretch.lost : stretch.first;
    same_play_.last = from.tonight.index - 1;
    drifted_ = true;
    coverage_.compared = std::max<int64_t>(
        0, coverage_.compared - (stretch.last.tonight.index - from.tonight.index + 1));
    coverage_.unsure.push_back({from.tonight.index, INT64_MAX});
    return ReportDrift(
        absl::StrFormat("play went another way at frame %d, and the rest was not compared",
                        from.tonight.index),
        from, from, *stretch.lost);
  }
  if (overrun_.has_value())
    ReportOutside(*std::exchange(overrun_, std::nullopt), *latest_, /*early=*/false);
}

bool PlayTracker::SlippedOver(double from, double to) const {
  const auto offset = [this](double time) {
    const auto after =
        std::ranges::lower_bound(coverage_.timeline, time, {}, &Coverage::Moment::tonight);
    if (after == coverage_.timeline.begin()) return 0.0;
    return std::prev(after)->approved - std::prev(after)->tonight;
  };
  return IsMuchOfASlip(offset(to + kLoadingQuietSeconds) - offset(from - kLoadingQuietSeconds),
                       to - from);
}

Coverage PlayTracker::Finish(double seconds_left) {
  if (stretch_.has_value())
    Close(stretch_->last.tonight.index < latest_->tonight.index && !overrun_.has_value());
  if (drifted_ || !latest_.has_value()) return coverage_;
  const Match& last = *latest_;
  coverage_.reached_end = seconds_left <= 1;
  if (IsMuchOf(seconds_left, compared_seconds_)) {
    ReportDrift(absl::StrFormat("ended at frame %d, %.0f seconds before the approved run",
                                last.tonight.index, seconds_left),
                last, last, last);
  } else if (!coverage_.reached_end) {
    coverage_.notes.push_back(
        absl::StrFormat("ends %.1f seconds before the approved run", seconds_left));
  }
  if (skipped_seconds_ > 0) {
    coverage_.notes.push_back(absl::StrFormat(
        "leaves out %.1f seconds of the approved run, as a shorter loading screen does",
        skipped_seconds_));
  }
  return coverage_;
}

}  // namespace glitchwatch
