#include "results/report/evidence/describe_pictures.h"

#include <vector>

#include "detect/description/description.h"
#include "detect/description/frame_description.h"
#include "detect/events/event_tracker.h"
#include "media/pictures/jpeg.h"
#include "results/report/baseline_use.h"

namespace glitchwatch {
namespace {

HeatMap HeatOver(std::span<const Region> regions) {
  HeatMap heat = {{64, 48}};
  const auto [width, height] = heat.size;
  for (int y = 0; y < height; ++y) {
    for (int x = 0; x < width; ++x) {
      const bool inside = std::ranges::any_of(regions, [&](const Region& box) {
        return x + 1 > box.left * width && x < box.right * width && y + 1 > box.top * height &&
               y < box.bottom * height;
      });
      heat.cells.push_back(inside ? 255 : 0);
    }
  }
  return heat;
}

}  // namespace

std::string DescribePictures(const Event& event, const Pictures& pictures) {
  const std::optional<ComparedPictures>& compared = pictures.compared;
  const bool approved = event.inspector == kBaselineInspector && compared.has_value() &&
                        !compared->difference.empty();
  if (!approved && event.inspector != kRegularityInspector) return "";
  const absl::StatusOr<Image> worst = DecodeJpeg(approved ? compared->tonight : pictures.worst);
  if (!worst.ok()) return "";
  const absl::StatusOr<Image> first = DecodeJpeg(approved ? compared->approved : pictures.before);
  const absl::StatusOr<Image> second = DecodeJpeg(pictures.expected);
  std::vector<const Image*> clean;
  if (first.ok()) clean.push_back(&*first);
  if (second.ok()) clean.push_back(&*second);
  DescriptionSum sum;
  sum.Add(DescribeFrame(*worst, clean, approved ? HeatOver(compared->regions) : pictures.heat_map,
                        approved),
          1);
  using Source = Description::Source;
  return sum.Finish(approved ? Source::kApproved : Source::kColour, event, !pictures.before.empty())
      .Text();
}

}  // namespace glitchwatch
