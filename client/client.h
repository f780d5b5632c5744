#ifndef GLITCHWATCH_CLIENT_CLIENT_H_
#define GLITCHWATCH_CLIENT_CLIENT_H_

// The C++ client. It needs neither LibTorch nor OpenCV.
//
//   auto client = Client::Connect("127.0.0.1:50051");
//   auto stream = client->OpenStream({.name = "level 3"}, [](const Result& result) {
//     if (const auto* closed = std::get_if<EventClosed>(&result)) Report(closed->event);
//   });
//   (*stream)->Push({index, seconds, {pixels, {width, height}, PixelFormat::kRgba}});
//   (*stream)->Finish();
//
// Each of these calls returns a status, which real code checks. Push waits when the server is
// behind, so do not call it from a render thread.

#include <memory>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "client/options.h"
#include "frame/frame_stream.h"

namespace glitchwatch {

class Connection;

// A connection to one server, or to a balancer before several. Thread-safe, and cheap to copy.
// Errors name the server.
class Client {
 public:
  // `address` is HOST:PORT or unix:PATH. Fails at once if the connection is refused.
  static absl::StatusOr<Client> Connect(std::string_view address,
                                        const ClientOptions& options = {});

  // OK if the server is ready for streams. It needs no token.
  absl::Status CheckHealth() const;
  absl::StatusOr<std::vector<ModelInfo>> ListModels() const;

  // The stream may outlive the client. Destroying it without Finish cancels it. If its call breaks
  // off, it goes on in a new one with the same model, so that each frame gets exactly one score and
  // each event is reported once. A server that freezes is noticed within half a minute.
  absl::StatusOr<std::unique_ptr<FrameStream>> OpenStream(const StreamOptions& options,
                                                          ResultCallback on_result) const;

 private:
  explicit Client(std::shared_ptr<const Connection> connection);

  std::shared_ptr<const Connection> connection_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLIENT_CLIENT_H_
