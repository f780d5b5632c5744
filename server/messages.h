#ifndef GLITCHWATCH_SERVER_MESSAGES_H_
#define GLITCHWATCH_SERVER_MESSAGES_H_

#include <optional>
#include <string>

#include "absl/status/statusor.h"
#include "glitchwatch/v1/watch.pb.h"
#include "server/sessions/session.h"

namespace glitchwatch {

// Turns one stream's requests into messages, and its replies into responses. One thread may read
// while another writes.
class Translator {
 public:
  // Moves the pixels out of `request` and into the message's `owner`, without a copy.
  absl::StatusOr<Message> Read(v1::WatchRequest& request);
  v1::WatchResponse Write(const Reply& reply);

 private:
  absl::StatusOr<FrameMessage> ReadFrame(v1::Frame& frame);

  std::optional<google::protobuf::Timestamp> first_wall_time_;
  std::string model_id_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_SERVER_MESSAGES_H_
