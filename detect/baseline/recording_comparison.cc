#include <algorithm>
#include <cmath>

#include "base/status.h"
#include "detect/baseline/alignment/follower.h"
#include "detect/baseline/alignment/shape.h"
#include "detect/baseline/comparison.h"
#include "detect/baseline/events/thing_events.h"
#include "detect/baseline/events/thing_tracker.h"
#include "frame/shrink.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

// Some of OpenCV's calls into IPP ask the processor what it is each time, which in a virtual
// machine takes longer than their work on so small a picture. The setting is this thread's own.
struct WithoutIpp {
  WithoutIpp() { cv::ipp::setUseIPP(false); }
  ~WithoutIpp() { cv::ipp::setUseIPP(before); }
  const bool before = cv::ipp::useIPP();
};

class RecordingComparison final : public BaselineComparison {
 public:
  explicit RecordingComparison(Options options)
      : options_(std::move(options)), play_(options_.emit), leftovers_(options_.noise) {}

  absl::Status Add(const DecodedFrame& decoded, const Frame& frame) override {
    if (play_.drifted()) return absl::OkStatus();
    const WithoutIpp plain_code;
    if (followers_.empty()) GW_RETURN_IF_ERROR(Open(decoded));
    const auto sketch =
        std::make_shared<Sketch>(Sketch::Of(decoded.image, size_, options_.config->masks));
    const bool ignored = ShowsScreen(*sketch) || frame.showing != Showing::kPlay;
    for (const auto& follower : followers_)
      follower->Push({frame.index, frame.time, sketch, frame.context, ignored});
    while (!play_.drifted() && followers_.front()->Ready()) JudgeOldest();
    return absl::OkStatus();
  }

  absl::Status Finish(bool whole, Coverage& coverage) override {
    const WithoutIpp plain_code;
    while (!followers_.empty() && !play_.drifted() && followers_.front()->waiting() > 0)
      JudgeOldest();
    absl::Status status;
    double seconds_left = HUGE_VAL;
    for (const auto& follower : followers_) {
      status.Update(follower->status());
      seconds_left = play_.drifted() ? 0 : std::min(seconds_left, follower->SecondsLeft());
    }
    coverage = play_.Finish(whole && status.ok() ? seconds_left : 0);
    coverage.loose = leftovers_.looseness().IsLoose();
    ThingTracker& things = coverage.loose ? loose_ : *exact_;
    ReportThings(things.Finish(), coverage.loose ? tears_.Finish() : std::vector<Thing>(), play_,
                 options_.emit);
    coverage.noise = things.seen();
    coverage.noise.set_loose(coverage.loose);
    if (followers_.empty()) coverage.AddUnsure({0, INT64_MAX});
    if (reshaped_ && !followers_.empty())
      coverage.notes.emplace_back("has another shape than the approved run, which was stretched");
    return About("its baseline", status);
  }

 private:
  using Judging = ThingTracker::Judging;

  // Bars are left out of a recording and not of a running game, so the approved run is read in
  // whichever way gives it tonight's shape.
  std::pair<ReadOptions, Size> ReadingFor(const std::filesystem::path& path,
                                          const DecodedFrame& first) {
    ReadOptions reading = options_.reading;
    const bool removed = reading.remove_bars && !first.source_size.has_value();
    for (const bool remove_bars : {removed, !removed}) {
      reading.remove_bars = remove_bars;
      const std::optional<Size> size = FirstSize(path, reading);
      if (HaveOneShape(first.image.size, size)) return {reading, *size};
    }
    reshaped_ = true;
    reading.remove_bars = removed;
    return {reading, first.image.size};
  }

  // Detail that only one run can show is no difference, so the smallest picture sets the size.
  absl::Status Open(const DecodedFrame& first) {
    size_ = SketchSize(first.image.size);
    std::vector<ReadOptions> readings;
    for (const std::filesystem::path& path : options_.runs) {
      const auto [reading, size] = ReadingFor(path, first);
      readings.push_back(reading);
      if (size.width < size_.width) size_ = size;
    }
    std::vector<std::unique_ptr<Follower>> followers;
    for (size_t i = 0; i < readings.size(); ++i) {
      auto run = ApprovedRun::Open(options_.runs[i], readings[i], size_, options_.config->masks);
      GW_RETURN_IF_ERROR(About("its baseline", run.status()));
      followers.push_back(std::make_unique<Follower>(*std::move(run)));
    }
    followers_ = std::move(followers);
    return absl::OkStatus();
  }

  bool ShowsScreen(const Sketch& sketch) {
    if (options_.config->screens.empty()) return false;
    Image gray = Shrink(sketch.picture->View(), {128, 96}, 1);
    on_screen_ =
        Screen::Find(options_.config->screens, gray,
                     previous_.pixels.empty() ? nullptr : &previous_, on_screen_) != nullptr;
    previous_ = std::move(gray);
    return on_screen_;
  }

  // Beside the approved run that it is most like. Its time is the first run's, as the noise's is.
  Match TakeOldest() {
    const auto rank = [](const Match& match) {
      return std::tuple(match.kind, match.lost, match.change.weight);
    };
    Match best = followers_.front()->Take();
    for (const auto& follower : std::span(followers_).subspan(1)) {
      Match match = follower->Take();
      match.approved_time = best.approved_time;
      if (rank(match) < rank(best)) best = std::move(match);
    }
    return best;
  }

  // Whether the test is exact is known only at its end, so until it is loose it is taken for both.
  void JudgeOldest() {
    Match match = TakeOldest();
    std::optional<Leftover> left;
    if (!match.tonight.ignored && match.kind != Match::Kind::kOutside) left = leftovers_.Of(match);
    if (left.has_value() && left->explained) {
      match.kind = Match::Kind::kSame;
      match.lost = false;
    }
    play_.Add(match);
    if (leftovers_.looseness().IsSurelyLoose()) exact_.reset();
    const Leftover* judged = left.has_value() ? &*left : nullptr;
    if (exact_.has_value()) exact_->Add(match, judged, play_.astray());
    loose_.Add(match, judged, play_.astray());
    if (!left.has_value() || !match.torn) return tears_.Add(match, nullptr, play_.astray());
    // A tear is at another row in each frame, so it is followed as a fault of the whole picture.
    const Leftover torn = {.if_loose = cv::Mat(match.excess.size(), CV_8U, kUnitExcess),
                           .approved = left->approved};
    tears_.Add(match, &torn, play_.astray());
  }

  const Options options_;
  PlayTracker play_;
  Leftovers leftovers_;
  std::optional<ThingTracker> exact_{std::in_place, Judging::kExact, options_.learns};
  ThingTracker loose_{options_.noise.empty() ? Judging::kLoose : Judging::kLooseAndNoisy,
                      options_.learns};
  ThingTracker tears_{Judging::kTears, options_.learns};
  std::vector<std::unique_ptr<Follower>> followers_;
  Size size_;
  bool reshaped_ = false;
  Image previous_;
  bool on_screen_ = false;
};

}  // namespace

std::unique_ptr<BaselineComparison> BaselineComparison::OfRecording(Options options) {
  return std::make_unique<RecordingComparison>(std::move(options));
}

}  // namespace glitchwatch
