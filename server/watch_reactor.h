#ifndef GLITCHWATCH_SERVER_WATCH_REACTOR_H_
#define GLITCHWATCH_SERVER_WATCH_REACTOR_H_

#include <cstdint>
#include <functional>

#include "glitchwatch/v1/watch.pb.h"
#include "grpcpp/support/server_callback.h"
#include "pipeline/engine.h"
#include "server/server.h"

namespace glitchwatch {

// Serves one Watch call. The reactor frees itself once gRPC and the engine have both let go of it,
// and then calls `gone`. `engine` and `options` must last until then.
grpc::ServerBidiReactor<v1::WatchRequest, v1::WatchResponse>* StartWatchReactor(
    Engine& engine, const ServerOptions& options, int64_t number, std::function<void()> gone);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_SERVER_WATCH_REACTOR_H_
