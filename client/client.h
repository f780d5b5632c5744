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

#include <chrono>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "absl/status/statusor.h"
#include "frame/frame_stream.h"

namespace grpc {
class Channel;
}

namespace glitchwatch {

struct StreamOptions {
  std::string model;  // Empty for the server's default.
  std::string name;
  std::map<std::string, std::string> tags;
  std::optional<double> false_alarms_per_hour;  // By default, the server's setting.
  bool heat_maps = false;                       // In every score. Events always have one.
  bool embeddings = false;
  // Sends frames at the model's size, which gives the same scores from far fewer bytes.
  bool shrink = true;
};

// A connection to one server. Thread-safe, and cheap to copy. Errors name the server.
class Client {
 public:
  // Fails at once if the connection is refused, and after `timeout` if nothing answers.
  static absl::StatusOr<Client> Connect(
      std::string_view address, std::chrono::milliseconds timeout = std::chrono::seconds(10));

  absl::StatusOr<std::vector<ModelInfo>> ListModels() const;

  // The stream may outlive the client. Destroying it without Finish cancels it. If the server
  // freezes or vanishes, its calls fail within half a minute.
  absl::StatusOr<std::unique_ptr<FrameStream>> OpenStream(const StreamOptions& options,
                                                          ResultCallback on_result) const;

 private:
  Client(std::string name, std::shared_ptr<grpc::Channel> channel);

  std::string name_;
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLIENT_CLIENT_H_
