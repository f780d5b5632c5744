#include "training/footage/footage.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/random.h"
#include "base/status.h"
#include "base/stopwatch.h"
#include "base/text/text.h"
#include "detect/inspectors/inspector_set.h"
#include "frame/shrink.h"
#include "training/footage/clean_lines.h"
#include "training/footage/reservoir.h"
#include "training/footage/thinner.h"

namespace glitchwatch {
namespace {

constexpr int kHeldOutOneIn = 5;

// Hardly any pixel ever changes, as in a menu with a blinking cursor.
bool IsStillClip(const Clip& clip) {
  std::vector<uint8_t> changed(clip.front().pixels.size());
  for (const Image& frame : clip) {
    for (size_t i = 0; i < changed.size(); ++i)
      changed[i] |= std::abs(frame.pixels[i] - clip.front().pixels[i]) > 12 ? 1 : 0;
    if (std::ranges::count(changed, 1) > std::ssize(changed) / 50) return false;
  }
  return true;
}

class Reader {
 public:
  Reader(const ModelSpec& spec, uint64_t seed, const FootageLimits& limits,
         const Progress& progress)
      : spec_(spec),
        limits_(limits),
        rules_(limits.config),
        tickets_(seed),
        progress_(progress),
        training_(limits.bytes / 16 * (limits.colour_size.has_value() ? 13 : 11)),
        held_out_(limits.bytes / 16 * 4),
        still_(limits.bytes / 16 * (limits.colour_size.has_value() ? 2 : 1)) {
    KeepRulesForMoments(rules_);
  }

  absl::Status Read(Recording& recording, const std::string& name, int number) {
    Thinner thinner(spec_.Interval(), recording.frame_rate());
    Clip clip;
    int clips = 0;
    const auto end_clip = [&] {
      if (Keep(std::exchange(clip, {}), number, clips)) ++clips;
    };
    InspectorSet inspectors(rules_, no_allowances_, {});
    RuleMomentFinder moments(name, rule_moments_);
    CleanLines lines(limits_.config, limits_.known);
    bool play = true;
    while (true) {
      GW_ASSIGN_OR_RETURN(const std::optional<DecodedFrame> frame, NextFrame(recording));
      if (!frame.has_value()) break;
      lines.Add(*frame, play);
      if (!thinner.Keeps(frame->time)) continue;
      progress_.update({absl::StrFormat("Reading %s, frame %d", name, frame->index)});
      std::optional<Image> colour;
      if (limits_.colour_size.has_value())
        colour = Shrink(frame->image.View(), *limits_.colour_size, 3);
      const auto picture = std::make_shared<const Image>(
          Shrink((colour.has_value() ? *colour : frame->image).View(), spec_.size, spec_.channels));
      play = Inspect(*frame, picture, name, inspectors, moments);
      if (!play || frame->after_cut) end_clip();
      if (!play) continue;
      if (clip.empty()) clip = {{}, name, frame->time, {}, 1, thinner.kept() - 1};
      clip.push_back(*picture);
      if (colour.has_value()) clip.colour.push_back(*std::move(colour));
      if (clip.size() < kClipFrames) continue;
      end_clip();
      if (stopwatch_.Seconds() > limits_.seconds.value_or(HUGE_VAL)) {
        return About(
            name,
            absl::DeadlineExceededError(
                "reading the footage this far took most of --minutes; raise it, or leave it out"));
      }
    }
    inspectors.Cut([&moments](const Result& result) { moments.NoteResult(result); });
    end_clip();
    return lines.Finish(name, normal_lines_);
  }

  absl::StatusOr<Footage> Take(const ReadOptions& reading) {
    Footage footage = {training_.Take(), held_out_.Take(), std::move(rule_moments_),
                       std::move(normal_lines_), reading};
    AddStillClips(footage);
    if (known_clips_ > 0)
      progress_.note(absl::StrCat("Left out ", Counted(known_clips_, "clip"),
                                  " of five seconds that may show a known bug."));

    if (usable_frames_ < kFewestTrainingFrames ||
        footage.training.size() + footage.held_out.size() < 2) {
      return absl::InvalidArgumentError(absl::StrFormat(
          "too little footage to train on: %d usable frames, and at least %d (%.0f seconds) are "
          "needed, in recordings of %d frames or more. Ten minutes is a good amount",
          usable_frames_, kFewestTrainingFrames, kFewestTrainingFrames * spec_.Interval(),
          ShortestClip(spec_) * spec_.step));
    }
    for (auto [to, from] : {std::pair(&footage.held_out, &footage.training),
                            std::pair(&footage.training, &footage.held_out)}) {
      if (!to->empty()) continue;
      const auto shortest =
          std::ranges::min_element(*from, {}, [](const Clip& clip) { return clip.size(); });
      to->push_back(std::move(*shortest));
      from->erase(shortest);
    }
    return footage;
  }

 private:
  absl::StatusOr<std::optional<DecodedFrame>> NextFrame(Recording& recording) const {
    if (progress_.StopRequested()) return absl::CancelledError("stopped before training began");
    absl::StatusOr<std::optional<DecodedFrame>> next = recording.Next();
    if (!absl::IsDataLoss(next.status())) return next;
    progress_.note(absl::StrCat(next.status().message(), "; using the frames that were read"));
    return std::nullopt;
  }

  // Returns whether the frame is play.
  bool Inspect(const DecodedFrame& frame, std::shared_ptr<const Image> picture,
               const std::string& name, InspectorSet& inspectors, RuleMomentFinder& moments) const {
    moments.NoteFrame(frame.index, *picture);
    bool play = true;
    const Showing showing =
        limits_.config.IsSkipped(name, frame.time) ? Showing::kSkipped : Showing::kPlay;
    inspectors.Add({frame.index, frame.time}, {std::move(picture), showing},
                   [&](const Result& result) {
                     moments.NoteResult(result);
                     if (const Score* score = std::get_if<Score>(&result)) play = !score->ignored;
                   });
    return play;
  }

  bool MayShowKnownBug(const Clip& clip) const {
    for (size_t t = 0; t < clip.size() && !limits_.known.empty(); t += 2) {
      const Thumbnail thumbnail = MakeThumbnail(clip[t].View());
      if (std::ranges::any_of(limits_.known, [&thumbnail](const KnownBug& bug) {
            return bug.MayShowIn(thumbnail);
          }))
        return true;
    }
    return false;
  }

  // Which part a clip joins depends only on its place, so a resumed run agrees with the first.
  bool Keep(Clip clip, int recording, int position) {
    if (std::ssize(clip) < ShortestClip(spec_)) return false;
    if (MayShowKnownBug(clip)) {
      ++known_clips_;
      return true;
    }
    usable_frames_ += std::ssize(clip);
    const bool hold_out = (recording + position) % kHeldOutOneIn == kHeldOutOneIn - 1;
    Reservoir& part = IsStillClip(clip) ? still_ : (hold_out ? held_out_ : training_);
    part.Offer(tickets_.Fork(recording).Fork(position).Bits(), std::move(clip));
    return true;
  }

  // At most a tenth as many as there are moving ones, unless there is little else.
  void AddStillClips(Footage& footage) {
    std::vector<Clip> still = still_.Take();
    const size_t moving = footage.training.size() + footage.held_out.size();
    const size_t most = moving < 2 ? still.size() : std::max<size_t>(2, moving / 10);
    if (still.size() > most) {
      progress_.note(absl::StrCat("The footage has long still stretches; keeping ",
                                  Counted(static_cast<int64_t>(most), "clip"), " of them."));
      still.resize(most);
    }
    for (size_t i = 0; i < still.size(); ++i)
      (i % kHeldOutOneIn == kHeldOutOneIn - 1 ? footage.held_out : footage.training)
          .push_back(std::move(still[i]));
  }

  const ModelSpec spec_;
  const FootageLimits& limits_;
  Config rules_;
  const Allowances no_allowances_;
  const Random tickets_;
  const Progress& progress_;
  const Stopwatch stopwatch_;
  Reservoir training_;
  Reservoir held_out_;
  Reservoir still_;
  std::vector<RuleMoment> rule_moments_;
  NormalLines normal_lines_;
  int64_t usable_frames_ = 0;
  int64_t known_clips_ = 0;
};

}  // namespace

absl::StatusOr<Footage> ReadFootage(const Survey& survey, const ModelSpec& spec, uint64_t seed,
                                    const FootageLimits& limits, const Progress& progress) {
  Reader reader(spec, seed, limits, progress);
  const ReadOptions reading =
      ReadOptions{survey.image_rate}.For(limits.colour_size.value_or(spec.size));
  ReadOptions with_text = reading;
  with_text.details = limits.config.text.enabled;
  const int count = static_cast<int>(survey.recordings.size());
  for (int i = 0; i < count; ++i) {
    GW_ASSIGN_OR_RETURN(const std::unique_ptr<Recording> recording,
                        Recording::Open(survey.recordings[i], with_text));
    GW_RETURN_IF_ERROR(reader.Read(*recording, survey.recordings[i].string(), i));
  }
  absl::StatusOr<Footage> footage = reader.Take(reading);
  if (footage.ok()) return footage;
  return About(absl::StrCat(survey.recordings.front().string(), count > 1 ? " and the others" : ""),
               footage.status());
}

}  // namespace glitchwatch
