#include "training/heads/replay.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status.h"
#include "detect/pipeline/local_stream.h"
#include "models/appearance/comparer.h"
#include "training/calibrate.h"

namespace glitchwatch {

absl::StatusOr<std::vector<ReplayedFrame>> ReplayInGray(const Model& model, const Compute& compute,
                                                        std::vector<const Clip*> clips,
                                                        const Progress& progress) {
  std::erase_if(clips, [](const Clip* clip) { return clip->colour.empty(); });
  std::ranges::stable_sort(clips, {}, [](const Clip* clip) {
    return std::pair(std::string_view(clip->source), clip->start);
  });
  const double interval = model.spec.Interval();
  std::vector<ReplayedFrame> frames;
  for (const Clip* clip : clips) {
    const bool follows = !frames.empty() && frames.back().still.source == clip->source &&
                         std::abs(clip->start - frames.back().still.time) < 3 * interval;
    for (int t = 0; t < std::ssize(*clip); ++t) {
      frames.push_back(
          {{&clip->colour[t / clip->colour_step], clip->source, clip->start + t * interval},
           clip,
           t,
           t == 0 && !follows});
    }
  }

  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Engine> engine,
                      EngineForClips(MotionAlone(model), compute));
  const auto keep = [&](const Result& result) {
    const Score* score = std::get_if<Score>(&result);
    if (score == nullptr) return;
    frames[score->frame].warming_up = score->warming_up;
    frames[score->frame].signals = score->signals;
    frames[score->frame].cues = CuesOf(model.gray_calibration, score->signals, score->heat_map);
  };
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<FrameStream> stream,
                      OpenLocalStream(*engine, kDefaultFalseAlarmsPerHour, keep));
  for (int64_t i = 0; i < std::ssize(frames); ++i) {
    if (progress.StopRequested()) return absl::CancelledError("stopped");
    if (frames[i].after_cut) GW_RETURN_IF_ERROR(stream->Cut());
    GW_RETURN_IF_ERROR(
        stream->Push({i, static_cast<double>(i) * interval, frames[i].Gray().View()}));
  }
  GW_RETURN_IF_ERROR(stream->Finish());
  return frames;
}

}  // namespace glitchwatch
