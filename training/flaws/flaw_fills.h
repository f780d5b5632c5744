#ifndef GLITCHWATCH_TRAINING_FLAWS_FLAW_FILLS_H_
#define GLITCHWATCH_TRAINING_FLAWS_FLAW_FILLS_H_

#include "base/random.h"
#include "models/appearance/appearance.h"
#include "opencv2/core/mat.hpp"

namespace glitchwatch::flaws {

// What a flaw shows in `region`, as a picture of the same size. Any flaw but kGone.
cv::Mat Fill(Flaw flaw, const cv::Mat& picture, const cv::Mat& elsewhere, const cv::Mat& region,
             Random& random);

// What shows where a thing in the box is gone: the scenery, mirrored in the box's inner edge.
cv::Mat SceneryBeside(const cv::Mat& picture, const cv::Rect& box);

// The whole picture with its light, shadows, fog or saturation lost or wrong.
cv::Mat Relit(const cv::Mat& picture, Random& random);

}  // namespace glitchwatch::flaws

#endif  // GLITCHWATCH_TRAINING_FLAWS_FLAW_FILLS_H_
