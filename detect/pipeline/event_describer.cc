#include "detect/pipeline/event_describer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "detect/description/frame_description.h"
#include "media/pictures/compressed_image.h"
#include "models/scoring/evidence.h"

namespace glitchwatch {
namespace {

constexpr double kSampleSeconds = 0.13;
// A frame that is this much worse than the last sample is taken at once, for it may be the only
// one.
constexpr double kSharpDrop = 0.15;
constexpr size_t kMostSamples = 48;
// For how long a clean frame shows what the place should look like, and counts as just before.
constexpr double kCleanSeconds = 2.5;
constexpr double kJustBeforeSeconds = 0.6;

double WeightOf(double regularity) { return std::pow(1.05 - regularity, 2); }

}  // namespace

void EventDescriber::Add(const Score& score, const ShrunkFrame& frame) {
  if (std::isnan(score.regularity)) return;
  if (score.time < latest_.time) last_clean_ = {};
  const bool unusual = score.regularity < kUnusualRegularity;
  latest_ = {score.frame, score.time, score.regularity, frame};
  if (score.evidence != nullptr) latest_.nearest_view = score.evidence->nearest_view;
  // An event that rests on seconds of evidence has frames that are not unusual in themselves.
  latest_.heat = unusual || !open_.has_value() ? score.heat_map : open_->heat;
  if (!unusual && !open_.has_value()) {
    last_clean_ = latest_;
  } else if (samples_.empty() || std::abs(score.time - samples_.back().time) >= kSampleSeconds ||
             score.regularity < samples_.back().regularity - kSharpDrop) {
    TakeSample();
  }
}

void EventDescriber::TakeSample() {
  const double since_clean =
      last_clean_.shrunk.picture == nullptr || last_clean_.frame == latest_.frame
          ? HUGE_VAL
          : latest_.time - last_clean_.time;
  std::vector<const Image*> clean;
  Image before;
  if (since_clean < kCleanSeconds) clean.push_back(&(before = last_clean_.shrunk.Shown()));
  absl::StatusOr<Image> view;
  if (latest_.nearest_view.has_value() &&
      *latest_.nearest_view < model_.appearance->pictures.size()) {
    const std::string& jpeg = model_.appearance->pictures[*latest_.nearest_view];
    view = DecompressJpeg({reinterpret_cast<const uint8_t*>(jpeg.data()), jpeg.size()});
  }
  if (view.ok()) clean.push_back(&*view);
  samples_.push_back(
      {latest_.frame, latest_.time, latest_.regularity, since_clean < kJustBeforeSeconds,
       DescribeFrame(latest_.shrunk.Shown(), clean, latest_.heat, /*approved=*/false)});
  if (samples_.size() <= kMostSamples) return;
  const Sample& oldest = samples_.front();
  if (open_.has_value() && oldest.frame >= open_->first_frame)
    open_->earlier.Add(oldest.values, WeightOf(oldest.regularity));
  samples_.pop_front();
}

Description EventDescriber::Describe(const Event& event, bool closed) {
  if (latest_.shrunk.picture == nullptr) return {};
  const auto first = [&] {
    return std::ranges::lower_bound(samples_, event.first_frame, {}, &Sample::frame);
  };
  if (!open_.has_value()) {
    if (first() == samples_.end() && latest_.frame <= event.last_frame) {
      latest_.heat = event.heat_map;
      TakeSample();
    }
    open_ = {event.first_frame, event.heat_map,
             first() != samples_.end() && first()->follows_clean};
  }
  DescriptionSum sum = open_->earlier;
  for (auto sample = first(); sample != samples_.end() && sample->frame <= event.last_frame;
       ++sample)
    sum.Add(sample->values, WeightOf(sample->regularity));
  const bool sudden = open_->sudden;
  if (closed) open_.reset();
  using Source = Description::Source;
  const bool gray = latest_.shrunk.colour == nullptr && latest_.shrunk.picture->channels == 1;
  return sum.Finish(gray ? Source::kGray : Source::kColour, event, sudden);
}

}  // namespace glitchwatch
