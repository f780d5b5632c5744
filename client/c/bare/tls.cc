#include "client/c/transport/tls.h"

#include <stdexcept>

namespace glitchwatch {

std::unique_ptr<Tls> Tls::Start(const Endpoint& /*endpoint*/) {
  throw std::runtime_error("this library was built without Mbed TLS, so it has no TLS");
}

}  // namespace glitchwatch
