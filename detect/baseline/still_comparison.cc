#include <algorithm>
#include <array>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "detect/baseline/comparison.h"
#include "detect/baseline/events/review_pictures.h"
#include "detect/baseline/events/shift.h"
#include "detect/baseline/events/words.h"
#include "detect/baseline/measure/still_difference.h"
#include "detect/clustering/features.h"
#include "detect/events/baseline_words.h"
#include "media/mat.h"
#include "media/pictures/screenshot.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

// More than this many changes are one, that is all over the picture.
constexpr size_t kMostChanges = 4;

// A renderer leaves any numbers in the alpha of a picture that is all meant to be seen. Where alpha
// is transparency, there is nothing under it: black, or one colour behind the whole picture.
bool ShowsTransparency(const Screenshot::Picture& picture) {
  if (picture.alpha.empty()) return false;
  const cv::Mat clear = picture.alpha == 0;
  cv::Scalar mean;
  cv::Scalar spread;
  cv::meanStdDev(picture.rgb, mean, spread, clear);
  const cv::Rect box = cv::boundingRect(clear);
  const bool is_background = box.width == clear.cols || box.height == clear.rows;
  return !box.empty() && cv::norm(spread) < 1 && (is_background || cv::norm(mean) == 0);
}

cv::Mat Over(int background, const Screenshot::Picture& picture) {
  if (picture.alpha.empty()) return picture.rgb;
  cv::Mat weights;
  picture.alpha.convertTo(weights, CV_32F, 1 / 255.0);
  cv::Mat shown;
  cv::blendLinear(picture.rgb, cv::Mat(picture.rgb.size(), CV_8UC3, cv::Scalar::all(background)),
                  weights, 1 - weights, shown);
  return shown;
}

struct ShownDifference {
  cv::Mat tonight;
  StillDifference found;
  size_t picture = 0;  // Of an animation.
};

// In the first picture that has one. All have the same size and as many pictures.
ShownDifference FirstDifference(const Screenshot& tonight, std::span<const Screenshot> approved,
                                const Masks& masks) {
  for (size_t i = 0; i < tonight.pictures.size(); ++i) {
    const Screenshot::Picture& now = tonight.pictures[i];
    const bool transparent = ShowsTransparency(now) || ShowsTransparency(approved[0].pictures[i]);
    for (const int background : transparent ? std::vector{0, 255} : std::vector{0}) {
      const auto shown = [&](const Screenshot::Picture& picture) {
        return transparent ? Over(background, picture) : picture.rgb;
      };
      std::vector<cv::Mat> others;
      others.reserve(approved.size());
      for (const Screenshot& one : approved) others.push_back(shown(one.pictures[i]));
      ShownDifference difference = {shown(now), CompareStills(shown(now), others, masks), i};
      if (!difference.found.spots.empty()) return difference;
    }
  }
  return {};
}

// The spots of each thing that has changed.
std::vector<std::vector<Spot>> GroupSpots(const ShownDifference& difference) {
  const cv::Mat& now = difference.tonight;
  const cv::Mat& then = difference.found.approved;
  const std::array steps = {Steps(GreatestChannel(now)), Steps(GreatestChannel(then))};
  std::vector<std::vector<Spot>> groups;
  std::vector<Shift> shifts;
  for (const Spot& spot : difference.found.spots) {
    const Shift shift(spot, now, steps[0], then, steps[1]);
    const auto like = std::ranges::find_if(
        shifts, [&shift](const Shift& one) { return one.Likeness(shift) > kSameThing; });
    if (like != shifts.end()) {
      groups[like - shifts.begin()].push_back(spot);
      continue;
    }
    if (groups.size() == kMostChanges) return {difference.found.spots};
    shifts.push_back(shift);
    groups.push_back({spot});
  }
  return groups;
}

class StillComparison final : public BaselineComparison {
 public:
  explicit StillComparison(Options options) : options_(std::move(options)) {}

  absl::Status Add(const DecodedFrame& /*decoded*/, const Frame& frame) override {
    present_ = true;
    skipped_ = frame.showing != Showing::kPlay;
    if (frame.context != nullptr) context_ = *frame.context;
    return absl::OkStatus();
  }

  absl::Status Finish(bool whole, Coverage& coverage) override {
    coverage = {.unsure = {{0, 0}}};
    if (!whole || skipped_) return absl::OkStatus();
    Screenshot tonight;
    if (present_) {
      GW_ASSIGN_OR_RETURN(tonight, Screenshot::Read(options_.still));
    }
    std::vector<Screenshot> approved;
    for (const std::filesystem::path& path : options_.runs) {
      absl::StatusOr<Screenshot> shot = Screenshot::Read(path);
      GW_RETURN_IF_ERROR(About("its baseline", shot.status()));
      approved.push_back(*std::move(shot));
    }
    if (ReportUnlike(tonight, approved)) return absl::OkStatus();
    coverage = {.compared = 1};
    ShownDifference difference = Compare(tonight, approved);
    if (!difference.found.spots.empty() && ConvertAll(tonight, approved)) {
      coverage.notes.emplace_back(
          "or its baseline has another colour space, and was compared in sRGB");
      difference = Compare(tonight, approved);
    }
    if (!difference.found.spots.empty()) ReportChanges(difference);
    return absl::OkStatus();
  }

 private:
  static bool CanBeCompared(const Screenshot& a, const Screenshot& b) {
    return a.pictures.size() == b.pictures.size() &&
           a.pictures[0].rgb.size() == b.pictures[0].rgb.size();
  }

  // Returns whether there is no approved screenshot to compare with.
  bool ReportUnlike(const Screenshot& tonight, std::span<const Screenshot> approved) const {
    const cv::Mat now = present_ ? tonight.pictures[0].rgb : cv::Mat();
    const cv::Mat then = approved.empty() ? cv::Mat() : approved[0].pictures[0].rgb;
    if (now.empty() || then.empty()) {
      Report(then.empty() ? "new screenshot, with no baseline" : "missing screenshot", now, then);
    } else if (std::ranges::any_of(
                   approved, [&](const Screenshot& one) { return CanBeCompared(tonight, one); })) {
      return false;
    } else if (now.size() != then.size()) {
      Report(absl::StrFormat("another size, %dx%d and not %dx%d", now.cols, now.rows, then.cols,
                             then.rows),
             now, then);
    } else {
      Report(absl::StrFormat("another number of frames, %d and not %d", tonight.pictures.size(),
                             approved[0].pictures.size()),
             now, then);
    }
    return true;
  }

  ShownDifference Compare(const Screenshot& tonight, std::vector<Screenshot> approved) const {
    std::erase_if(approved,
                  [&tonight](const Screenshot& one) { return !CanBeCompared(tonight, one); });
    return FirstDifference(tonight, approved, options_.config->masks);
  }

  // Returns whether any was not in sRGB.
  bool ConvertAll(Screenshot& tonight, std::span<Screenshot> approved) const {
    bool any = ConvertToSrgb(options_.still, tonight);
    for (size_t i = 0; i < approved.size(); ++i)
      any |= ConvertToSrgb(options_.runs[i], approved[i]);
    return any;
  }

  void ReportChanges(const ShownDifference& difference) const {
    const cv::Mat& now = difference.tonight;
    const cv::Mat& then = difference.found.approved;
    std::vector<std::vector<Spot>> groups = GroupSpots(difference);
    for (size_t i = 0; i < groups.size(); ++i) {
      const SpotInPictures seen = {now, then, groups[i].front()};
      const std::optional<cv::Rect> to = MovedTo(seen);
      // Its new place is no second change.
      const auto there = std::find_if(groups.begin() + static_cast<ptrdiff_t>(i) + 1, groups.end(),
                                      [&to](const std::vector<Spot>& other) {
                                        return to.has_value() && !(other.front().box & *to).empty();
                                      });
      if (there != groups.end()) {
        std::ranges::copy(*there, std::back_inserter(groups[i]));
        groups.erase(there);
      }
      Report(absl::StrCat(ChangeInWords(to.has_value() ? Verb::kMoved : VerbOf(seen),
                                        RegionOf(seen.spot.box, now.size()), /*pinned=*/false),
                          difference.picture > 0 ? absl::StrCat(", from frame ", difference.picture,
                                                                " of the animation")
                                                 : ""),
             now, then, groups[i]);
    }
  }

  void Report(std::string look, const cv::Mat& tonight, const cv::Mat& approved,
              std::span<const Spot> spots = {}) const {
    const Change change = Change::Of(spots, tonight.size());
    const cv::Mat changed = spots.empty() ? cv::Mat() : Painted(spots, tonight.size());
    const double severity = change.Any() ? SeverityOf(change) : 1;
    const Image now = tonight.empty() ? Image() : ToImage(tonight);
    const Image then = approved.empty() ? Image() : ToImage(approved);
    Event event = {.inspector = std::string(kBaselineInspector),
                   .min_regularity = kNoRegularity,
                   .severity = severity,
                   .context = context_,
                   .look = std::move(look),
                   .curve = std::vector(kEventCurveLength, static_cast<float>(1 - severity)),
                   .region = change.Bounds()};
    options_.emit(std::move(event),
                  PicturesOf(tonight.empty() ? nullptr : &now, approved.empty() ? nullptr : &then,
                             change, changed));
  }

  const Options options_;
  Context context_;
  bool present_ = false;
  bool skipped_ = false;
};

}  // namespace

std::unique_ptr<BaselineComparison> BaselineComparison::OfStill(Options options) {
  return std::make_unique<StillComparison>(std::move(options));
}

}  // namespace glitchwatch
