#ifndef GLITCHWATCH_TOOLS_GPU_SERVE_H_
#define GLITCHWATCH_TOOLS_GPU_SERVE_H_

#include <vector>

#include "eval/timing/timing.h"
#include "models/compute.h"
#include "models/model.h"

namespace glitchwatch {

// The server's work below gRPC and the inspectors, as fast as it goes, for about `seconds`. Halfway
// the model is loaded anew, and the streams move to it a few at a time. Fails if any score is not
// the one that the CPU gives in fp32, or its evidence not what the frame gets alone. The model must
// have an Appearance.
absl::StatusOr<std::vector<Speed>> ServeStreams(const Model& model, const Compute& compute,
                                                int streams, double seconds);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TOOLS_GPU_SERVE_H_
