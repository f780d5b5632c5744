#include "capture/replay/input_recorder.h"

#include "base/files/atomic_file.h"

namespace glitchwatch {

void InputRecorder::Add(const GwInputs& inputs, const Image& picture) {
  const int64_t frame = replay_.frames++;
  if (frame == 0) return;
  if (inputs.count > 0) replay_.inputs[frame].assign(inputs.items, inputs.items + inputs.count);
  if (frame % replay_.rate != 0) return;
  replay_.thumbnails[frame] = MakeThumbnail(picture.View());
  if (frame < next_save_) return;
  // Ever less often, so that the cost for each frame stays the same.
  next_save_ = frame + frame / 50;
  saver_->Post([this, text = replay_.Text()] { WriteFileAtomically(file_, text).IgnoreError(); });
}

void InputRecorder::MarkAwaited(const Image& picture) {
  const int64_t frame = replay_.frames - 1;
  if (frame < 1) return;
  replay_.thumbnails[frame] = MakeThumbnail(picture.View());
  replay_.awaited.insert(frame);
}

absl::Status InputRecorder::Finish() {
  saver_.reset();
  return replay_.frames == 0 ? absl::OkStatus() : WriteFileAtomically(file_, replay_.Text());
}

}  // namespace glitchwatch
