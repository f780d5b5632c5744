#ifndef GLITCHWATCH_TRAINING_FLAWS_CAPTURE_CHANGES_H_
#define GLITCHWATCH_TRAINING_FLAWS_CAPTURE_CHANGES_H_

#include "base/random.h"
#include "frame/image.h"
#include "opencv2/core/mat.hpp"

namespace glitchwatch {

// Changes an RGB picture as another way of capturing the same play might: in gamma, range,
// sharpness and compression, by a fade, or with a line of text in a corner. None of that is a
// fault.
void ChangeCapture(Image& picture, Random& random);

// The same changes one at a time, each in place.
namespace capture {

void Retone(cv::Mat& picture, float gamma, float gain, float offset);
// To that share of its size, and back.
void Resample(cv::Mat& picture, double scale);
// A share below 0 sharpens it.
void Soften(cv::Mat& picture, double share);
void Compress(cv::Mat& picture, int jpeg_quality);

}  // namespace capture

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FLAWS_CAPTURE_CHANGES_H_
