#include "training/footage/second_reading.h"

#include <utility>

#include "base/status.h"
#include "frame/shrink.h"

namespace glitchwatch {

absl::StatusOr<Image> SecondReading::Picture(const Clip& clip, int number) {
  const int64_t wanted = clip.first + number + 1;
  if (!open_.has_value() || open_->source != clip.source || open_->thinner.kept() > wanted) {
    GW_ASSIGN_OR_RETURN(std::unique_ptr<Recording> recording,
                        Recording::Open(clip.source, reading_));
    const Thinner thinner(interval_, recording->frame_rate());
    open_ = {clip.source, std::move(recording), thinner};
  }
  while (open_->thinner.kept() < wanted) {
    GW_ASSIGN_OR_RETURN(std::optional<DecodedFrame> frame, open_->recording->Next());
    if (!frame.has_value())
      return About(clip.source, absl::DataLossError("it is shorter than when training began"));
    if (open_->thinner.Keeps(frame->time)) open_->last = *std::move(frame);
  }
  return Shrink(open_->last.image.View(), reading_.model_size, 3);
}

}  // namespace glitchwatch
