#include "report/summary.h"

#include <algorithm>
#include <array>
#include <string_view>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_format.h"
#include "base/text.h"

namespace glitchwatch {
namespace {

std::string_view Place(const Region& region) {
  if ((region.right - region.left) * (region.bottom - region.top) > 0.6)
    return "most of the picture";
  constexpr std::array<std::string_view, 9> kPlaces = {"upper left", "top",    "upper right",
                                                       "left",       "middle", "right",
                                                       "lower left", "bottom", "lower right"};
  const auto third = [](double from, double to) {
    return std::clamp(static_cast<int>(1.5 * (from + to)), 0, 2);
  };
  return kPlaces[3 * third(region.top, region.bottom) + third(region.left, region.right)];
}

}  // namespace

int64_t Summary::CountEvents() const {
  int64_t events = 0;
  for (const InputSummary& input : inputs) events += std::ssize(input.events);
  return events;
}

int64_t Summary::CountFailures() const {
  return std::ranges::count_if(inputs,
                               [](const InputSummary& input) { return !input.status.ok(); });
}

int64_t Summary::CountFrames() const {
  int64_t frames = 0;
  for (const InputSummary& input : inputs) frames += input.frames;
  return frames;
}

std::string Summary::Verdict() const {
  const std::string all = Counted(std::ssize(inputs), "recording");
  const std::string failed =
      absl::StrCat(CountFailures(), " of ", all, " could not be scanned in full.");
  if (CountEvents() == 0)
    return CountFailures() > 0 ? failed : absl::StrCat("No bugs found in ", all, ".");
  const int64_t buggy = std::ranges::count_if(
      inputs, [](const InputSummary& input) { return !input.events.empty(); });
  return absl::StrCat(Counted(CountEvents(), "bug"), " found in ", buggy, " of ", all, ".",
                      CountFailures() > 0 ? " " + failed : "");
}

std::string Describe(const Event& event) {
  const std::string when =
      event.first_frame == event.last_frame
          ? absl::StrFormat("%s (frame %d)", ClockTime(event.start_time), event.first_frame)
          : absl::StrFormat("%s to %s (frames %d-%d)", ClockTime(event.start_time),
                            ClockTime(event.end_time), event.first_frame, event.last_frame);
  const std::string what =
      event.category.has_value()
          ? absl::StrFormat("%s (confidence %.2f)", *event.category, event.confidence.value_or(0))
          : event.look;
  return absl::StrFormat("%s: %s, %s, regularity %.3f", when, what, Place(event.region),
                         event.min_regularity);
}

}  // namespace glitchwatch
