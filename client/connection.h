#ifndef GLITCHWATCH_CLIENT_CONNECTION_H_
#define GLITCHWATCH_CLIENT_CONNECTION_H_

#include <memory>
#include <string>

#include "absl/status/statusor.h"
#include "client/options.h"
#include "grpcpp/channel.h"
#include "grpcpp/client_context.h"
#include "proto/address.h"

namespace glitchwatch {

// A gRPC channel, with what each call on it needs. Thread-safe.
class Connection {
 public:
  // Does not wait for the server.
  static absl::StatusOr<std::shared_ptr<const Connection>> Create(const Address& address,
                                                                  const ClientOptions& options);

  const std::shared_ptr<grpc::Channel>& channel() const { return channel_; }
  std::unique_ptr<grpc::ClientContext> NewContext() const;
  // With the client's timeout.
  std::unique_ptr<grpc::ClientContext> NewShortContext() const;

  // Each names the server in an error.
  absl::Status Named(const absl::Status& status) const;
  absl::Status Named(const grpc::Status& status) const;

 private:
  std::string name_;
  ClientOptions options_;
  std::shared_ptr<grpc::Channel> channel_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLIENT_CONNECTION_H_
