#ifndef GLITCHWATCH_MEDIA_SOURCES_WITHOUT_BARS_H_
#define GLITCHWATCH_MEDIA_SOURCES_WITHOUT_BARS_H_

#include <memory>

#include "media/pictures/bars.h"
#include "media/recording.h"

namespace glitchwatch {

// The same recording without its bars. They are found again when its size changes, and given
// up once the picture covers them. `sample` is empty for a live one, whose next second is used
// instead.
std::unique_ptr<Recording> WithoutBars(std::unique_ptr<Recording> recording, Bars::Sampler sample,
                                       const ReadOptions& options);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MEDIA_SOURCES_WITHOUT_BARS_H_
