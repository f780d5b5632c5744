#ifndef GLITCHWATCH_DETECT_INSPECTORS_OBSERVATION_H_
#define GLITCHWATCH_DETECT_INSPECTORS_OBSERVATION_H_

#include <memory>
#include <optional>

#include "frame/frame_stream.h"

namespace glitchwatch {

// What an InspectorSet needs of a frame, kept until its score is known.
struct Observation {
  std::shared_ptr<const Image> picture;  // At the model's size.
  Showing showing = Showing::kPlay;
  std::optional<Sound> sound;
  std::optional<Image> shadowed, unshadowed;
  std::shared_ptr<const Context> context;

  static Observation Of(const Frame& frame, std::shared_ptr<const Image> picture);
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_INSPECTORS_OBSERVATION_H_
