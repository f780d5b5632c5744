#ifndef GLITCHWATCH_SERVER_SECURITY_H_
#define GLITCHWATCH_SERVER_SECURITY_H_

#include <memory>
#include <set>
#include <string>

#include "absl/status/statusor.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server_context.h"
#include "server/options.h"

namespace glitchwatch {

// Who may use the server, and how the connection is protected. Its files are read once.
class Security {
 public:
  // Refuses an address beyond this machine that anyone could use, or where anyone could read the
  // tokens, unless that was asked for.
  static absl::StatusOr<Security> Load(const SecurityOptions& options, const Address& address);

  const std::shared_ptr<grpc::ServerCredentials>& credentials() const { return credentials_; }
  absl::Status Authenticate(const grpc::CallbackServerContext& context) const;

 private:
  std::shared_ptr<grpc::ServerCredentials> credentials_;
  // Hashes, so that the time a comparison takes says nothing about a token.
  std::set<std::string> token_hashes_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_SERVER_SECURITY_H_
