#ifndef GLITCHWATCH_CLIENT_C_TRANSPORT_TLS_H_
#define GLITCHWATCH_CLIENT_C_TRANSPORT_TLS_H_

#include <memory>
#include <string>

#include "client/c/transport/endpoint.h"

namespace glitchwatch {

// Bytes on their way. Whoever passes some on removes them from the front.
struct Traffic {
  std::string out, in;
};

// A client's TLS, 1.2 or later, which does no input or output of its own. Nothing is sent until the
// server's certificate has been checked, for its signer, its dates and its name. Failures throw
// std::runtime_error.
class Tls {
 public:
  static std::unique_ptr<Tls> Start(const Endpoint& endpoint);
  virtual ~Tls() = default;

  // Moves all that it can, both ways.
  virtual void Translate(Traffic& plain, Traffic& encrypted) = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLIENT_C_TRANSPORT_TLS_H_
