#ifndef GLITCHWATCH_PROJECT_REVIEW_HTTP_SERVER_H_
#define GLITCHWATCH_PROJECT_REVIEW_HTTP_SERVER_H_

#include <filesystem>
#include <functional>
#include <map>
#include <memory>
#include <string>

#include "absl/status/statusor.h"

namespace glitchwatch {

struct HttpRequest {
  std::string method;  // GET or POST.
  std::string path;
  std::multimap<std::string, std::string> parameters;  // Of its query, or its form.
  std::string script_nonce;  // A page's script runs only if its tag has this.

  // Empty if it was not given.
  std::string Parameter(const std::string& name) const;
};

struct HttpResponse {
  int status = 200;
  std::string type = "text/plain; charset=utf-8";
  std::string body;
  std::filesystem::path file;  // If not empty, it is sent in place of the body.
};

// Serves whoever has its link, and no other web page. A request gets to the handler only with the
// link's token, a Host that is this server's, and no foreign Origin. It serves no file by itself.
class HttpServer {
 public:
  struct Options {
    std::string listen = "127.0.0.1:0";  // Port 0 takes any free one.
    std::filesystem::path certificate;   // Both are needed beyond loopback.
    std::filesystem::path key;
  };
  // Called from many threads at once.
  using Handler = std::function<HttpResponse(const HttpRequest&)>;

  static absl::StatusOr<std::unique_ptr<HttpServer>> Start(const Options& options, Handler handler);

  // Waits for the requests that are being answered.
  virtual ~HttpServer() = default;

  // With the token, which is new at each start.
  virtual const std::string& link() const = 0;
};

// Whether only this machine can reach the address.
bool ListensOnLoopback(const HttpServer::Options& options);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_REVIEW_HTTP_SERVER_H_
