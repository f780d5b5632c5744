#ifndef GLITCHWATCH_TRAINING_FLAWS_OTHER_CAPTURES_H_
#define GLITCHWATCH_TRAINING_FLAWS_OTHER_CAPTURES_H_

#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "frame/image.h"

namespace glitchwatch {

// RGB pictures of one size, in the order of play, after H.264 at that rate factor.
absl::StatusOr<std::vector<Image>> EncodedAgain(std::span<const Image* const> pictures,
                                                int rate_factor);

// The same play can be captured in so many other ways, which between them span gamma, range, the
// colour matrix, sharpness, a recorder's text, and compression by JPEG and H.264.
int OtherCaptureCount();

// RGB pictures of one size, in the order of play, as the capture of that number would give them.
absl::StatusOr<std::vector<Image>> OtherCapture(int number, std::span<const Image* const> pictures);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FLAWS_OTHER_CAPTURES_H_
