#ifndef GLITCHWATCH_TESTS_SUPPORT_SERVER_H_
#define GLITCHWATCH_TESTS_SUPPORT_SERVER_H_

#include <memory>
#include <mutex>
#include <string>
#include <vector>

#include "absl/status/status.h"
#include "frame/image.h"
#include "glitchwatch/v1/watch.grpc.pb.h"
#include "server/server.h"

namespace glitchwatch {

// The demo's model in fp32 on a free port of loopback, quick to reload and to stop.
ServerOptions TestServerOptions();

// A real server in this process, which keeps its log.
class TestServer {
 public:
  explicit TestServer(ServerOptions options = TestServerOptions());

  const std::string& address() const { return address_; }
  std::string Log() const;
  // The page that Prometheus would get.
  std::string Scrape() const;
  void Stop() { server_.reset(); }

 private:
  mutable std::mutex mutex_;
  std::string log_;
  std::unique_ptr<Server> server_;
  std::string address_;
};

v1::WatchRequest OpenRequest();
v1::WatchRequest FrameRequest(int64_t index, const ImageView& image);

// A call as a client written straight from the .proto file would make it.
struct RawCall {
  explicit RawCall(const std::string& address);
  ~RawCall() { context.TryCancel(); }

  // Reads the rest into `responses`.
  absl::Status Finish();

  grpc::ClientContext context;
  std::unique_ptr<v1::WatchService::Stub> stub;
  std::unique_ptr<grpc::ClientReaderWriter<v1::WatchRequest, v1::WatchResponse>> call;
  std::vector<v1::WatchResponse> responses;
};

struct Exchange {
  std::vector<v1::WatchResponse> responses;
  absl::Status status;
};
// Sends them all, then reads every reply.
Exchange Send(const std::string& address, const std::vector<v1::WatchRequest>& requests);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TESTS_SUPPORT_SERVER_H_
