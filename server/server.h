#ifndef GLITCHWATCH_SERVER_SERVER_H_
#define GLITCHWATCH_SERVER_SERVER_H_

#include <chrono>
#include <functional>
#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "frame/frame_stream.h"
#include "pipeline/engine.h"
#include "proto/address.h"

namespace glitchwatch {

struct ServerOptions {
  std::string listen{kDefaultAddress};  // Port 0 takes any free one.
  // For streams that ask for no rate of their own.
  double false_alarms_per_hour = kDefaultFalseAlarmsPerHour;
  int max_streams = 256;
  // How long open streams may go on once the server is told to stop.
  std::chrono::milliseconds drain_time = std::chrono::seconds(3);
  // Gets one printable line at a time, from any thread.
  std::function<void(const std::string&)> log = [](const std::string&) {};
};

// Serves glitchwatch.v1, with standard health and reflection, until it is destroyed.
class Server {
 public:
  // `engine` must outlive the server.
  static absl::StatusOr<std::unique_ptr<Server>> Start(Engine& engine, ServerOptions options);
  ~Server();

  // With the port that was bound.
  const Address& address() const;

 private:
  class Service;
  explicit Server(std::unique_ptr<Service> service);

  const std::unique_ptr<Service> service_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_SERVER_SERVER_H_
