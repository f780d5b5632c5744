#ifndef GLITCHWATCH_CLIENT_REMOTE_STREAM_H_
#define GLITCHWATCH_CLIENT_REMOTE_STREAM_H_

#include <memory>

#include "absl/status/statusor.h"
#include "client/connection.h"
#include "client/options.h"
#include "frame/frame_stream.h"

namespace glitchwatch {

// One stream of play, over as many calls of Watch as it takes.
absl::StatusOr<std::unique_ptr<FrameStream>> OpenRemoteStream(
    std::shared_ptr<const Connection> connection, const StreamOptions& options,
    ResultCallback on_result);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLIENT_REMOTE_STREAM_H_
