#include "eval/scored_clip.h"

#include <algorithm>
#include <functional>
#include <utility>

#include "absl/strings/match.h"
#include "absl/strings/str_format.h"
#include "base/status.h"
#include "base/stopwatch.h"
#include "detect/events/event_tracker.h"
#include "detect/pipeline/local_stream.h"
#include "eval/score_cache.h"
#include "media/recording.h"
#include "results/report/stored_scan.h"

namespace glitchwatch {
namespace {

// A frame's regularity, and the middle of its hottest cell in shares of the picture.
struct Seen {
  double regularity;
  bool warming_up;
  double x;
  double y;
};

Seen Summarise(const Score& score) {
  const auto peak = std::ranges::max_element(score.heat_map.cells) - score.heat_map.cells.begin();
  const auto [width, height] = score.heat_map.size;
  const int64_t row = peak / width;
  return {score.regularity, score.warming_up, (static_cast<double>(peak % width) + 0.5) / width,
          (static_cast<double>(row) + 0.5) / height};
}

struct Truth {
  double time;
  Size size;
  Label label;
};

Label LabelFromMask(const Image& mask, int threshold) {
  PixelBox box = {kLargestFrameSide, kLargestFrameSide, 0, 0};
  int set = 0;
  const uint8_t* pixel = mask.pixels.data();
  for (int y = 0; y < mask.size.height; ++y) {
    for (int x = 0; x < mask.size.width; ++x, pixel += 3) {
      if ((pixel[0] | pixel[1] | pixel[2]) == 0) continue;
      ++set;
      box = {std::min<double>(box.left, x), std::min<double>(box.top, y),
             std::max<double>(box.right, x), std::max<double>(box.bottom, y)};
    }
  }
  return {set > threshold, set / static_cast<double>(mask.size.Area()), box};
}

ScoredFrame Join(const Truth& truth, const Seen& seen) {
  ScoredFrame frame = {truth.time, seen.regularity, truth.label.bug, truth.label.share};
  frame.warming_up = seen.warming_up;
  if (const std::optional<PixelBox>& box = truth.label.box; frame.bug && box.has_value()) {
    const double x = seen.x * truth.size.width;
    const double y = seen.y * truth.size.height;
    frame.located = x >= box->left && x <= box->right + 1 && y >= box->top && y <= box->bottom + 1;
  }
  return frame;
}

// The region's middle is in the box or just beside it, and the region is not so large that it would
// hold any bug.
bool PointsAt(const Region& region, const Truth& truth) {
  constexpr double kMargin = 0.05;
  constexpr double kAlwaysSmallEnough = 0.25;
  constexpr double kMostTimesTheBox = 4;
  if (!truth.label.bug || !truth.label.box.has_value()) return truth.label.bug;
  const Region box = ToRegion(*truth.label.box, truth.size);
  const auto area = [](const Region& one) {
    return (one.right - one.left) * (one.bottom - one.top);
  };
  const double x = (region.left + region.right) / 2;
  const double y = (region.top + region.bottom) / 2;
  return x >= box.left - kMargin && x <= box.right + kMargin && y >= box.top - kMargin &&
         y <= box.bottom + kMargin &&
         area(region) <= std::max(kAlwaysSmallEnough, kMostTimesTheBox * area(box));
}

ScoredEvent Join(std::span<const Truth> truths, const Event& event) {
  return {event.inspector,   event.first_frame,
          event.last_frame,  PointsAt(event.region, truths[event.worst_frame]),
          event.description, event.curve,
          event.embedding,   event.look == kNewPlaceLook};
}

// What is true of each frame of a recording.
struct LabelledFrames {
  ScoredClip clip;  // With no frames yet.
  std::vector<Truth> truths;
};

absl::StatusOr<LabelledFrames> ReadFrames(
    const LabelledClip& clip, const ReadOptions& reading, int mask_threshold,
    const Progress& progress, const std::function<absl::Status(const DecodedFrame&)>& use) {
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Recording> recording,
                      Recording::Open(clip.path, reading));
  LabelledFrames read = {
      .clip = {.kind = clip.kind, .frames_labelled = clip.kind.empty() || clip.labels.has_value()}};
  std::vector<Truth>& truths = read.truths;
  GW_RETURN_IF_ERROR(ForEachFrame(*recording, progress, [&](const DecodedFrame& frame) {
    Truth& truth = truths.emplace_back(frame.time, frame.source_size.value_or(frame.image.size));
    if (clip.labels.has_value()) {
      truth.label = clip.labels->At(frame.index, frame.time);
    } else if (frame.mask.has_value() && !clip.kind.empty()) {
      truth.label = LabelFromMask(*frame.mask, mask_threshold);
      read.clip.frames_labelled = true;
    }
    return use(frame);
  }));
  if (clip.labels.has_value()) {
    GW_RETURN_IF_ERROR(About(LabelPath(clip.path).string(),
                             clip.labels->CheckFits(std::ssize(truths), truths.back().time)));
  }
  read.clip.seconds = truths.back().time + 1 / recording->frame_rate();
  return read;
}

absl::StatusOr<ScoredClip> ScoreClip(Engine& engine, const LabelledClip& clip,
                                     const ScoringOptions& options, const Progress& progress) {
  std::vector<Seen> seen;
  std::vector<Event> events;
  const ResultCallback keep = [&](const Result& result) {
    if (const Score* score = std::get_if<Score>(&result)) seen.push_back(Summarise(*score));
    if (const auto* closed = std::get_if<EventClosed>(&result)) events.push_back(closed->event);
  };
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<FrameStream> stream,
                      OpenLocalStream(engine, options.false_alarms_per_hour, keep));
  const auto push = [&](const DecodedFrame& frame) {
    if (frame.after_cut) GW_RETURN_IF_ERROR(stream->Cut());
    Frame shown = frame.View();
    if (engine.config().IsSkipped(clip.path, frame.time)) shown.showing = Showing::kSkipped;
    return stream->Push(shown);
  };
  const ReadOptions reading =
      ReadOptions{.image_rate = options.image_rate, .threads = engine.compute().threads}.For(
          engine.model().InputSize());
  GW_ASSIGN_OR_RETURN(LabelledFrames read,
                      ReadFrames(clip, reading, options.mask_threshold, progress, push));
  GW_RETURN_IF_ERROR(stream->Finish());
  for (size_t i = 0; i < read.truths.size(); ++i)
    read.clip.frames.push_back(Join(read.truths[i], seen[i]));
  for (const Event& event : events) read.clip.events.push_back(Join(read.truths, event));
  return std::move(read.clip);
}

// With no scores yet: every frame is regular.
absl::StatusOr<LabelledFrames> ReadLabels(const LabelledClip& clip, const ScoringOptions& options,
                                          const Progress& progress) {
  GW_ASSIGN_OR_RETURN(LabelledFrames read,
                      ReadFrames(clip, {.image_rate = options.image_rate}, options.mask_threshold,
                                 progress, [](const DecodedFrame&) { return absl::OkStatus(); }));
  for (const Truth& truth : read.truths)
    read.clip.frames.push_back({truth.time, 1, truth.label.bug, truth.label.share});
  return read;
}

// By its folder and name, for the scan may have been made from elsewhere.
absl::StatusOr<std::string> InputOf(const LabelledClip& clip, const StoredScan& scan) {
  const std::string ending =
      "/" + (clip.path.parent_path().filename() / clip.path.filename()).string();
  std::vector<const InputSummary*> found;
  for (const InputSummary& input : scan.summary.inputs) {
    if (("/" + input.input).ends_with(ending)) found.push_back(&input);
  }
  if (found.size() != 1) {
    return About(
        scan.folder.string(),
        absl::InvalidArgumentError(absl::StrCat(
            found.empty() ? "has no recording " : "has more than one ", ending.substr(1))));
  }
  GW_RETURN_IF_ERROR(About(scan.folder.string(), found.front()->status));
  return found.front()->input;
}

}  // namespace

bool ScoredEvent::IsBug() const { return inspector != kModelFitInspector; }

bool ScoredClip::IsLasting() const { return absl::StartsWithIgnoreCase(kind, kLastingPrefix); }

absl::StatusOr<std::vector<ScoredClip>> ScoreClips(Engine& engine,
                                                   std::span<const LabelledClip> clips,
                                                   const ScoringOptions& options,
                                                   const Progress& progress) {
  const Stopwatch stopwatch;
  std::vector<ScoredClip> scored;
  for (const LabelledClip& clip : clips) {
    Progress::Update update = {absl::StrFormat("Scoring %s (%d of %d)", clip.path.string(),
                                               scored.size() + 1, clips.size())};
    if (!scored.empty())
      update.seconds_left = stopwatch.Seconds() *
                            static_cast<double>(clips.size() - scored.size()) /
                            static_cast<double>(scored.size());
    progress.update(update);
    const ScoreCache cache(engine, clip, options);
    if (std::optional<ScoredClip> kept = cache.Load()) {
      scored.push_back(*std::move(kept));
    } else {
      GW_ASSIGN_OR_RETURN(scored.emplace_back(), ScoreClip(engine, clip, options, progress));
      GW_RETURN_IF_ERROR(cache.Save(scored.back()));
    }
    scored.back().false_alarms_per_hour = options.false_alarms_per_hour;
  }
  return scored;
}

absl::StatusOr<ScoredClip> ScoreByFindings(const LabelledClip& clip, const LabelFile& findings,
                                           const ScoringOptions& options,
                                           const Progress& progress) {
  GW_ASSIGN_OR_RETURN(LabelledFrames read, ReadLabels(clip, options, progress));
  int64_t index = 0;
  for (ScoredFrame& frame : read.clip.frames)
    frame.regularity = findings.At(index++, frame.time).bug ? 0 : 1;
  return std::move(read.clip);
}

absl::StatusOr<ScoredClip> ScoreByScan(const LabelledClip& clip, const StoredScan& scan,
                                       const ScoringOptions& options, const Progress& progress) {
  GW_ASSIGN_OR_RETURN(const std::string input, InputOf(clip, scan));
  GW_ASSIGN_OR_RETURN(LabelledFrames read, ReadLabels(clip, options, progress));
  for (const StoredEvent& stored : scan.events) {
    if (stored.input != input) continue;
    const Event& event = stored.event;
    const auto [least, most] =
        std::minmax({event.first_frame, event.worst_frame, event.last_frame});
    if (least < 0 || most >= std::ssize(read.truths)) {
      return About(scan.folder.string(), absl::InvalidArgumentError(
                                             "has an event past the end of " + clip.path.string()));
    }
    if (!read.clip.events.emplace_back(Join(read.truths, event)).IsBug()) continue;
    for (int64_t i = event.first_frame; i <= event.last_frame; ++i)
      read.clip.frames[i].regularity = 0;
  }
  read.clip.false_alarms_per_hour = 0;
  return std::move(read.clip);
}

}  // namespace glitchwatch
