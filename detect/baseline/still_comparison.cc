#include <algorithm>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "detect/baseline/comparison.h"
#include "detect/baseline/events/review_pictures.h"
#include "detect/baseline/measure/still_difference.h"
#include "detect/clustering/features.h"
#include "detect/report/baseline_use.h"
#include "media/pictures/image_file.h"

namespace glitchwatch {
namespace {

class StillComparison final : public Comparison {
 public:
  explicit StillComparison(Options options) : options_(std::move(options)) {}

  absl::Status Add(const DecodedFrame& decoded, const Frame& frame) override {
    tonight_ = decoded.image;
    skipped_ = frame.showing != Showing::kPlay;
    if (frame.context != nullptr) context_ = *frame.context;
    return absl::OkStatus();
  }

  absl::Status Finish(bool whole, Coverage& coverage) override {
    coverage = {.unsure = {{0, 0}}};
    if (!whole || skipped_) return absl::OkStatus();
    std::vector<Image> approved;
    for (const std::filesystem::path& path : options_.runs) {
      absl::StatusOr<Image> image = ReadImage(path);
      GW_RETURN_IF_ERROR(About("its baseline", image.status()));
      approved.push_back(*std::move(image));
    }
    if (approved.empty()) return Report("new screenshot, with no baseline", nullptr);
    if (!tonight_.has_value()) return Report("missing screenshot", approved.data());
    const Size size = tonight_->size;
    if (std::ranges::count(approved, size, &Image::size) == 0) {
      const Size was = approved[0].size;
      return Report(absl::StrFormat("another size, %dx%d and not %dx%d", size.width, size.height,
                                    was.width, was.height),
                    approved.data());
    }
    std::erase_if(approved, [size](const Image& image) { return image.size != size; });
    coverage = {.compared = 1};
    const StillDifference difference = CompareStills(*tonight_, approved, options_.config->masks);
    return difference.change.Any()
               ? Report("unlike the approved screenshot", approved.data(), difference)
               : absl::OkStatus();
  }

 private:
  absl::Status Report(std::string look, const Image* approved,
                      const StillDifference& difference = {}) {
    const double severity = difference.change.Any() ? SeverityOf(difference.change) : 1;
    options_.emit({.inspector = std::string(kBaselineInspector),
                   .min_regularity = kNoRegularity,
                   .severity = severity,
                   .context = context_,
                   .look = std::move(look),
                   .curve = std::vector(kEventCurveLength, static_cast<float>(1 - severity)),
                   .region = difference.change.Bounds()},
                  PicturesOf(tonight_.has_value() ? &*tonight_ : nullptr, approved,
                             difference.change, difference.changed));
    return absl::OkStatus();
  }

  const Options options_;
  std::optional<Image> tonight_;
  Context context_;
  bool skipped_ = false;
};

}  // namespace

std::unique_ptr<Comparison> Comparison::OfStill(Options options) {
  return std::make_unique<StillComparison>(std::move(options));
}

}  // namespace glitchwatch
