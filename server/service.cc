#include "server/service.h"

#include <memory>
#include <utility>

#include "base/status.h"
#include "proto/convert.h"
#include "server/messages.h"

namespace glitchwatch {
namespace {

grpc::Status ToGrpc(const absl::Status& status) {
  return {static_cast<grpc::StatusCode>(status.code()), std::string(status.message())};
}

// One call of Watch. gRPC owns it, until OnDone.
class Call final : public grpc::ServerBidiReactor<v1::WatchRequest, v1::WatchResponse>,
                   public Transport {
 public:
  explicit Call(grpc::CallbackServerContext& context) : context_(context) {}

  void Start(absl::StatusOr<std::shared_ptr<Session>> session) {
    if (!session.ok()) return End(session.status());
    session_ = *std::move(session);
    session_->Start();
  }

  void Read() override { StartRead(&request_); }
  void Write(const Reply& reply) override {
    response_ = translator_.Write(reply);
    StartWrite(&response_);
  }
  void Cancel() override { context_.TryCancel(); }
  void End(const absl::Status& status) override { Finish(ToGrpc(status)); }

  void OnReadDone(bool ok) override {
    if (!ok) return context_.IsCancelled() ? OnCancel() : session_->Stop(absl::OkStatus());
    // Moved out, so that an idle stream does not keep a 4K frame's worth of memory.
    v1::WatchRequest request = std::move(request_);
    session_->OnMessage(
        Catching(absl::StatusCode::kInternal, [&] { return translator_.Read(request); }));
  }
  void OnWriteDone(bool ok) override { session_->OnWritten(ok); }
  void OnCancel() override {
    if (session_ != nullptr)
      session_->Stop(absl::CancelledError("the client has gone, or sent a message over 64 MiB"));
  }
  void OnDone() override {
    if (session_ != nullptr) session_->Stop(absl::OkStatus());
    delete this;
  }

 private:
  grpc::CallbackServerContext& context_;
  std::shared_ptr<Session> session_;
  Translator translator_;
  v1::WatchRequest request_;
  v1::WatchResponse response_;
};

}  // namespace

grpc::ServerBidiReactor<v1::WatchRequest, v1::WatchResponse>* WatchService::Watch(
    grpc::CallbackServerContext* context) {
  auto* call = new Call(*context);
  const absl::Status allowed = security_.Authenticate(*context);
  absl::StatusOr<std::shared_ptr<Session>> session = allowed.ok() ? sessions_.Add(*call) : allowed;
  if (!session.ok()) {
    services_.metrics.StreamEnded(session.status().code());
    services_.options.log(
        absl::StrCat("refused ", context->peer(), ": ", session.status().message()));
  }
  call->Start(std::move(session));
  return call;
}

grpc::ServerUnaryReactor* WatchService::ListModels(grpc::CallbackServerContext* context,
                                                   const v1::ListModelsRequest* /*request*/,
                                                   v1::ListModelsResponse* response) {
  const absl::Status allowed = security_.Authenticate(*context);
  if (allowed.ok()) {
    for (const ModelInfo& model : services_.models.List()) *response->add_models() = ToProto(model);
  }
  grpc::ServerUnaryReactor* reactor = context->DefaultReactor();
  reactor->Finish(ToGrpc(allowed));
  return reactor;
}

}  // namespace glitchwatch
