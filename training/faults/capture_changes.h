#ifndef GLITCHWATCH_TRAINING_FAULTS_CAPTURE_CHANGES_H_
#define GLITCHWATCH_TRAINING_FAULTS_CAPTURE_CHANGES_H_

#include "base/random.h"
#include "frame/image.h"

namespace glitchwatch {

// Changes an RGB picture as another way of capturing the same play might: in gamma, range,
// sharpness and compression, by a fade, or with a line of text in a corner. None of that is a
// fault.
void ChangeCapture(Image& picture, Random& random);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_FAULTS_CAPTURE_CHANGES_H_
