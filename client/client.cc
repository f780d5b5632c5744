#include "client/client.h"

#include <thread>
#include <utility>

#include "absl/synchronization/mutex.h"
#include "base/status.h"
#include "base/text.h"
#include "frame/shrink.h"
#include "glitchwatch/v1/watch.grpc.pb.h"
#include "grpcpp/create_channel.h"
#include "grpcpp/security/credentials.h"
#include "proto/address.h"
#include "proto/convert.h"

namespace glitchwatch {
namespace {

constexpr int kPingEveryMs = 10'000;
constexpr int kPingTimeoutMs = 15'000;
constexpr std::chrono::seconds kCallTimeout{30};
// Enough to hide a round trip and fill the server's batches.
constexpr int kMostUnscored = 128;

absl::Status FromGrpc(const std::string& server, const grpc::Status& status) {
  const bool lost = status.error_code() == grpc::StatusCode::UNAVAILABLE;
  return About(server,
               {static_cast<absl::StatusCode>(status.error_code()),
                lost ? absl::StrCat("the connection was lost (", status.error_message(), ")")
                     : status.error_message()});
}

class RemoteStream final : public FrameStream {
 public:
  RemoteStream(std::string server, const std::shared_ptr<grpc::Channel>& channel,
               ResultCallback on_result)
      : server_(std::move(server)),
        on_result_(std::move(on_result)),
        stub_(v1::WatchService::NewStub(channel)),
        call_(stub_->Watch(&context_)) {}

  ~RemoteStream() override {
    context_.TryCancel();
    Finish().IgnoreError();
  }

  absl::Status Open(const StreamOptions& options) {
    v1::WatchRequest request;
    v1::Open& open = *request.mutable_open();
    open.set_model(Printable(options.model));
    open.set_name(Printable(options.name));
    for (const auto& [key, value] : options.tags)
      (*open.mutable_tags())[Printable(key)] = Printable(value);
    if (options.false_alarms_per_hour.has_value())
      open.set_false_alarms_per_hour(*options.false_alarms_per_hour);
    open.set_heat_maps(options.heat_maps);
    open.set_embeddings(options.embeddings);
    v1::WatchResponse response;
    if (!call_->Write(request) || !call_->Read(&response) || !response.has_opened())
      return Broken();

    model_ = FromProto(response.opened().model());
    thresholds_ = FromProto(response.opened().thresholds());
    shrink_ = options.shrink && model_.shrink_version == kShrinkVersion &&
              ValidateSize(model_.input_size).ok() &&
              (model_.channels == 1 || model_.channels == 3);
    reader_ = std::thread([this] { ReadResults(); });
    return absl::OkStatus();
  }

  const ModelInfo& model() const override { return model_; }
  const Thresholds& thresholds() const override { return thresholds_; }

  absl::Status Push(const Frame& frame) override {
    GW_RETURN_IF_ERROR(About(absl::StrCat("frame ", frame.index), Validate(frame.image)));
    v1::WatchRequest request;
    v1::Frame& message = *request.mutable_frame();
    message.set_index(frame.index);
    message.set_game_time(frame.time);
    *message.add_images() =
        shrink_ ? ToProto(Shrink(frame.image, model_.input_size, model_.channels).View())
                : ToProto(frame.image);
    {
      const auto may_send = [this]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
        return unscored_ < kMostUnscored || replies_ended_;
      };
      const absl::MutexLock lock(mutex_, absl::Condition(&may_send));
      ++unscored_;
    }
    return Send(request);
  }

  absl::Status Cut() override {
    v1::WatchRequest request;
    request.mutable_cut();
    return Send(request);
  }

  absl::Status Finish() override {
    if (ending_.has_value()) return *ending_;
    call_->WritesDone();
    if (reader_.joinable()) reader_.join();
    v1::WatchResponse unwanted;  // gRPC gives the status only after the last reply.
    while (call_->Read(&unwanted)) {
    }
    absl::Status status = FromGrpc(server_, call_->Finish());
    const absl::MutexLock lock(mutex_);
    if (status.ok() && unscored_ > 0) {
      status =
          About(server_, absl::DataLossError(absl::StrCat(
                             "ended the stream with ", Counted(unscored_, "frame"), " unscored")));
    }
    return ending_.emplace(status);
  }

 private:
  absl::Status Send(const v1::WatchRequest& request) {
    return !ending_.has_value() && call_->Write(request) ? absl::OkStatus() : Broken();
  }

  // Why the stream can take no more.
  absl::Status Broken() {
    GW_RETURN_IF_ERROR(Finish());
    return About(server_, absl::FailedPreconditionError("the stream has finished"));
  }

  void ReadResults() {
    v1::WatchResponse response;
    while (call_->Read(&response)) {
      if (response.has_event_opened()) on_result_(EventOpened{FromProto(response.event_opened())});
      if (response.has_event_closed()) on_result_(EventClosed{FromProto(response.event_closed())});
      if (!response.has_score()) continue;
      on_result_(FromProto(response.score()));
      const absl::MutexLock lock(mutex_);
      --unscored_;
    }
    const absl::MutexLock lock(mutex_);
    replies_ended_ = true;
  }

  const std::string server_;
  const ResultCallback on_result_;
  const std::unique_ptr<v1::WatchService::Stub> stub_;
  grpc::ClientContext context_;
  const std::unique_ptr<grpc::ClientReaderWriter<v1::WatchRequest, v1::WatchResponse>> call_;
  ModelInfo model_;
  Thresholds thresholds_;
  bool shrink_ = false;
  std::optional<absl::Status> ending_;
  std::thread reader_;

  absl::Mutex mutex_;
  int unscored_ ABSL_GUARDED_BY(mutex_) = 0;
  bool replies_ended_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace

absl::StatusOr<Client> Client::Connect(std::string_view address,
                                       std::chrono::milliseconds timeout) {
  GW_ASSIGN_OR_RETURN(const Address server, Address::Parse(address));
  grpc::ChannelArguments arguments;
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIME_MS, kPingEveryMs);
  arguments.SetInt(GRPC_ARG_KEEPALIVE_TIMEOUT_MS, kPingTimeoutMs);
  arguments.SetInt("grpc.http2.ping_timeout_ms", kPingTimeoutMs);
  arguments.SetInt(GRPC_ARG_HTTP2_MAX_PINGS_WITHOUT_DATA, 0);
  // A connection of its own: a shared one would remember an earlier failure.
  arguments.SetInt(GRPC_ARG_USE_LOCAL_SUBCHANNEL_POOL, 1);
  // Build machines often name a proxy, which cannot reach this machine's loopback.
  if (server.IsLoopback()) arguments.SetInt(GRPC_ARG_ENABLE_HTTP_PROXY, 0);
  std::shared_ptr<grpc::Channel> channel = grpc::CreateCustomChannel(
      "dns:///" + server.Text(), grpc::InsecureChannelCredentials(), arguments);

  const auto deadline = std::chrono::system_clock::now() + timeout;
  for (auto state = channel->GetState(true); state != GRPC_CHANNEL_READY;
       state = channel->GetState(true)) {
    if (state == GRPC_CHANNEL_TRANSIENT_FAILURE || !channel->WaitForStateChange(state, deadline)) {
      return absl::UnavailableError(
          absl::StrCat("no server answers at ", server.Text(),
                       "; check the address, or start one with glitchwatch serve"));
    }
  }
  return Client("server " + server.Text(), std::move(channel));
}

Client::Client(std::string name, std::shared_ptr<grpc::Channel> channel)
    : name_(std::move(name)), channel_(std::move(channel)) {}

absl::StatusOr<std::vector<ModelInfo>> Client::ListModels() const {
  grpc::ClientContext context;
  context.set_deadline(std::chrono::system_clock::now() + kCallTimeout);
  v1::ListModelsResponse response;
  GW_RETURN_IF_ERROR(
      FromGrpc(name_, v1::WatchService::NewStub(channel_)->ListModels(&context, {}, &response)));
  std::vector<ModelInfo> models;
  for (const v1::Model& model : response.models()) models.push_back(FromProto(model));
  return models;
}

absl::StatusOr<std::unique_ptr<FrameStream>> Client::OpenStream(const StreamOptions& options,
                                                                ResultCallback on_result) const {
  auto stream = std::make_unique<RemoteStream>(name_, channel_, std::move(on_result));
  GW_RETURN_IF_ERROR(stream->Open(options));
  return stream;
}

}  // namespace glitchwatch
