#ifndef GLITCHWATCH_SERVER_SERVER_H_
#define GLITCHWATCH_SERVER_SERVER_H_

#include <memory>
#include <optional>

#include "absl/status/statusor.h"
#include "proto/address.h"
#include "server/options.h"

namespace glitchwatch {

// Serves glitchwatch.v1, with standard health and reflection, until it is destroyed. That takes at
// most drain_seconds, then kLastRepliesSeconds, then the time to write what --out still lacks.
class Server {
 public:
  static constexpr int kLastRepliesSeconds = 2;

  static absl::StatusOr<std::unique_ptr<Server>> Start(ServerOptions options);
  ~Server();

  // With the ports that were bound.
  const Address& address() const;
  const std::optional<Address>& metrics_address() const;

 private:
  struct Parts;
  explicit Server(std::unique_ptr<Parts> parts);

  const std::unique_ptr<Parts> parts_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_SERVER_SERVER_H_
