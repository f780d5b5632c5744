#include "training/footage/survey.h"

#include <algorithm>

#include "base/status.h"
#include "media/find_recordings.h"

namespace glitchwatch {

absl::StatusOr<Survey> SurveyRecordings(std::span<const std::filesystem::path> inputs,
                                        double image_rate) {
  Survey survey{.image_rate = image_rate};
  std::vector<double> rates;
  for (const FoundRecording& found : FindRecordings(inputs)) {
    GW_RETURN_IF_ERROR(found.status);
    GW_ASSIGN_OR_RETURN(const std::unique_ptr<Recording> recording,
                        Recording::Open(found.path, {image_rate}));
    if (rates.empty()) {
      GW_ASSIGN_OR_RETURN(const std::optional<DecodedFrame> first, recording->Next());
      if (first.has_value()) survey.size = first->image.size;
    }
    rates.push_back(recording->frame_rate());
    survey.recordings.push_back(found.path);
  }
  if (rates.empty()) return absl::InvalidArgumentError("no footage was given");
  std::ranges::sort(rates);
  survey.frame_rate = rates[(rates.size() - 1) / 2];
  return survey;
}

}  // namespace glitchwatch
