#include "detect/baseline/alignment/approved_run.h"

#include <algorithm>
#include <cmath>

#include "base/status.h"

namespace glitchwatch {
namespace {

constexpr int64_t kSketchesBehind = 8;
constexpr int64_t kSketchesAhead = 200;
constexpr int64_t kMomentsBehind = 4000;

}  // namespace

ApprovedRun::ApprovedRun(std::filesystem::path path, const ReadOptions& reading, Size size,
                         Masks masks)
    : path_(std::move(path)), reading_(reading), size_(size), masks_(std::move(masks)) {
  reading_.sound = false;
  reading_.stop = nullptr;  // What a stopped game has shown is still compared.
}

absl::StatusOr<std::unique_ptr<ApprovedRun>> ApprovedRun::Open(const std::filesystem::path& path,
                                                               const ReadOptions& reading,
                                                               Size size, Masks masks) {
  std::unique_ptr<ApprovedRun> run(new ApprovedRun(path, reading, size, std::move(masks)));
  if (run->Reach(0)) return run;
  GW_RETURN_IF_ERROR(run->status());
  return About(path.string(), absl::InvalidArgumentError("has no frame"));
}

std::shared_ptr<const Sketch> ApprovedRun::Read(Reader& reader, int64_t frame) {
  if (reader.recording == nullptr) {
    absl::StatusOr<std::unique_ptr<Recording>> opened = Recording::Open(path_, reading_);
    status_.Update(opened.status());
    if (!opened.ok()) return nullptr;
    reader = {*std::move(opened)};
    frame_rate_ = reader.recording->frame_rate();
  }
  while (frame < end_) {
    const absl::StatusOr<std::optional<DecodedFrame>> decoded = reader.recording->Next();
    status_.Update(decoded.status());
    if (!decoded.ok() || !decoded->has_value()) {
      end_ = reader.next;
    } else if (reader.next++ == frame) {
      auto sketch = std::make_shared<Sketch>(Sketch::Of((*decoded)->image, size_, masks_));
      if (frame == end_of_moments()) moments_.push_back({(*decoded)->time, sketch->outline});
      return sketch;
    }
  }
  return nullptr;
}

bool ApprovedRun::Reach(int64_t frame) {
  while (frame >= end_of_moments()) {
    const int64_t next = end_of_moments();
    const bool near = next < passed_ + kSketchesAhead;
    if ((near ? SketchOf(next) : Read(far_, next)) == nullptr) return false;
  }
  return frame >= first_moment_;
}

int64_t ApprovedRun::FrameAt(double time) {
  while (moments_.back().time < time && Reach(end_of_moments())) continue;
  auto after = std::ranges::lower_bound(moments_, time, {}, &Moment::time);
  if (after == moments_.end() ||
      (after != moments_.begin() && time - after[-1].time < after->time - time))
    --after;
  return first_moment_ + (after - moments_.begin());
}

std::shared_ptr<const Sketch> ApprovedRun::SketchOf(int64_t frame) {
  if (frame < 0) return nullptr;
  if (frame < near_.next - std::ssize(sketches_)) {
    near_ = {};
    sketches_.clear();
    ++rewinds_;
  }
  while (near_.next <= frame) {
    const int64_t next = std::max(near_.next, std::min(frame, passed_) - kSketchesBehind);
    if (next > near_.next) sketches_.clear();
    std::shared_ptr<const Sketch> sketch = Read(near_, next);
    if (sketch == nullptr) return nullptr;
    sketches_.push_back(std::move(sketch));
    if (std::ssize(sketches_) > kSketchesAhead + kSketchesBehind) sketches_.pop_front();
  }
  return sketches_.end()[frame - near_.next];
}

void ApprovedRun::Pass(int64_t frame) {
  passed_ = frame;
  while (!sketches_.empty() && near_.next - std::ssize(sketches_) < frame - kSketchesBehind)
    sketches_.pop_front();
  for (; first_moment_ < frame - kMomentsBehind; ++first_moment_) moments_.pop_front();
}

double ApprovedRun::SecondsAfter(int64_t frame) {
  const double from = At(frame).time;
  double last = moments_.back().time;
  const std::optional<int64_t> stated =
      near_.recording == nullptr ? std::nullopt : near_.recording->expected_frames();
  if (end_ == INT64_MAX && stated > end_of_moments())
    last += static_cast<double>(*stated - end_of_moments()) / frame_rate_;
  return last - from;
}

}  // namespace glitchwatch
