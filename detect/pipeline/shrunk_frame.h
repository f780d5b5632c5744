#ifndef GLITCHWATCH_DETECT_PIPELINE_SHRUNK_FRAME_H_
#define GLITCHWATCH_DETECT_PIPELINE_SHRUNK_FRAME_H_

#include <memory>
#include <optional>

#include "frame/split_picture.h"
#include "models/model.h"

namespace glitchwatch {

// A frame at the sizes that a model sees it.
struct ShrunkFrame {
  std::shared_ptr<const Image> picture;  // For the ConvLSTM and the rules.
  // For the comparator. Null if the model needs none, or the frame cannot give it.
  std::shared_ptr<const SplitPicture> colour;
  std::optional<HeldPixels> rgb;  // What that was made from, unless it came split.

  // A frame that has an owner, and is in the model's form already, is not copied.
  static ShrunkFrame Of(const Frame& frame, const Model& model);

  // The best picture of it: RGB if it has colour.
  Image Shown() const;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_PIPELINE_SHRUNK_FRAME_H_
