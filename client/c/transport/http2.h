#ifndef GLITCHWATCH_CLIENT_C_TRANSPORT_HTTP2_H_
#define GLITCHWATCH_CLIENT_C_TRANSPORT_HTTP2_H_

#include <map>
#include <memory>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace glitchwatch {

// One request and its response, both under way at once.
struct Http2Exchange {
  std::vector<std::pair<std::string, std::string>> request_headers;
  std::string request_body;  // What is still to be sent starts at `sent`.
  size_t sent = 0;
  bool request_complete = false;

  // Those of :status, content-type, grpc-status and grpc-message that have come.
  std::map<std::string, std::string> response_headers;
  std::string response_body;
  bool ended = false;
  std::string reset;  // The error's name, if it ended by one.
};

// The HTTP/2 of a connection that carries one exchange. It does no input or output of its own.
// Failures throw std::runtime_error.
class Http2 {
 public:
  // `exchange` must outlive it.
  static std::unique_ptr<Http2> Start(Http2Exchange& exchange);
  virtual ~Http2() = default;

  virtual void Read(std::string_view bytes) = 0;
  // Appends what flow control lets it send now.
  virtual void Write(std::string& bytes) = 0;
  virtual void Ping() = 0;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLIENT_C_TRANSPORT_HTTP2_H_
