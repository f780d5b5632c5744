#include "server/server.h"

#include <utility>

#include "absl/synchronization/mutex.h"
#include "base/status.h"
#include "glitchwatch/v1/watch.grpc.pb.h"
#include "grpcpp/ext/proto_server_reflection_plugin.h"
#include "grpcpp/health_check_service_interface.h"
#include "grpcpp/security/server_credentials.h"
#include "grpcpp/server.h"
#include "grpcpp/server_builder.h"
#include "proto/convert.h"
#include "server/watch_reactor.h"

namespace glitchwatch {
namespace {

// A raw 4K RGBA frame is 32 MiB.
constexpr int kLargestMessageBytes = 64 << 20;
// A client that has vanished is noticed within two of these.
constexpr int kPingEveryMs = 60'000;
constexpr int kAllowPingsEveryMs = 5'000;

class Refusal final : public grpc::ServerBidiReactor<v1::WatchRequest, v1::WatchResponse> {
 public:
  explicit Refusal(const grpc::Status& status) { Finish(status); }
  void OnDone() override { delete this; }
};

}  // namespace

class Server::Service final : public v1::WatchService::CallbackService {
 public:
  Service(Engine& engine, ServerOptions options, Address address)
      : engine_(engine), options_(std::move(options)), address_(std::move(address)) {}

  ~Service() override {
    if (server_ == nullptr) return;
    server_->GetHealthCheckService()->Shutdown();
    server_->Shutdown(std::chrono::system_clock::now() + options_.drain_time);
    // A cancelled stream lives on until its frames have left the engine.
    const auto idle = [this]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) { return streams_ == 0; };
    const absl::MutexLock lock(mutex_, absl::Condition(&idle));
  }

  absl::Status Listen() {
    grpc::EnableDefaultHealthCheckService(true);
    grpc::reflection::InitProtoReflectionServerBuilderPlugin();
    const std::string asked = address_.Text();
    grpc::ServerBuilder builder;
    builder.AddListeningPort(asked, grpc::InsecureServerCredentials(), &address_.port);
    builder.SetMaxReceiveMessageSize(kLargestMessageBytes);
    // Otherwise a second server on the port would silently take half the streams.
    builder.AddChannelArgument(GRPC_ARG_ALLOW_REUSEPORT, 0);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIME_MS, kPingEveryMs);
    builder.AddChannelArgument(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPingEveryMs);
    builder.AddChannelArgument(GRPC_ARG_HTTP2_MIN_RECV_PING_INTERVAL_WITHOUT_DATA_MS,
                               kAllowPingsEveryMs);
    builder.RegisterService(this);
    server_ = builder.BuildAndStart();
    if (server_ == nullptr) {
      return absl::UnavailableError(absl::StrCat("cannot listen on ", asked,
                                                 ": the port is in use, or the address is not this "
                                                 "machine's; choose another with --listen"));
    }
    server_->GetHealthCheckService()->SetServingStatus(v1::WatchService::service_full_name(), true);
    return absl::OkStatus();
  }

  const Address& address() const { return address_; }

  grpc::ServerBidiReactor<v1::WatchRequest, v1::WatchResponse>* Watch(
      grpc::CallbackServerContext* /*context*/) override {
    int64_t number = 0;
    {
      const absl::MutexLock lock(mutex_);
      if (streams_ >= options_.max_streams) {
        return new Refusal(
            {grpc::StatusCode::RESOURCE_EXHAUSTED,
             absl::StrCat("the server is at its limit of ", options_.max_streams, " streams")});
      }
      ++streams_;
      number = ++streams_ever_;
    }
    return StartWatchReactor(engine_, options_, number, [this] {
      const absl::MutexLock lock(mutex_);
      --streams_;
    });
  }

  grpc::ServerUnaryReactor* ListModels(grpc::CallbackServerContext* context,
                                       const v1::ListModelsRequest* /*request*/,
                                       v1::ListModelsResponse* response) override {
    *response->add_models() = ToProto(engine_.model().Info());
    grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
    reactor->Finish(grpc::Status::OK);
    return reactor;
  }

 private:
  Engine& engine_;
  const ServerOptions options_;
  Address address_;
  absl::Mutex mutex_;
  int streams_ ABSL_GUARDED_BY(mutex_) = 0;
  int64_t streams_ever_ ABSL_GUARDED_BY(mutex_) = 0;
  std::unique_ptr<grpc::Server> server_;
};

absl::StatusOr<std::unique_ptr<Server>> Server::Start(Engine& engine, ServerOptions options) {
  GW_RETURN_IF_ERROR(
      ChooseThresholds(engine.model().calibration, options.false_alarms_per_hour).status());
  GW_ASSIGN_OR_RETURN(Address address, Address::Parse(options.listen));
  auto service = std::make_unique<Service>(engine, std::move(options), std::move(address));
  GW_RETURN_IF_ERROR(service->Listen());
  return std::unique_ptr<Server>(new Server(std::move(service)));
}

Server::Server(std::unique_ptr<Service> service) : service_(std::move(service)) {}
Server::~Server() = default;

const Address& Server::address() const { return service_->address(); }

}  // namespace glitchwatch
