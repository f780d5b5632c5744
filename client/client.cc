#include "client/client.h"

#include <future>
#include <utility>

#include "absl/strings/match.h"
#include "base/status.h"
#include "client/connection.h"
#include "client/remote_stream.h"
#include "glitchwatch/v1/watch.grpc.pb.h"
#include "grpcpp/generic/generic_stub.h"
#include "proto/convert.h"

namespace glitchwatch {
namespace {

// gRPC installs no stub for grpc.health.v1, whose messages are an empty request and one enum.
grpc::Status AskHealth(const Connection& connection, bool& serving) {
  const std::unique_ptr<grpc::ClientContext> context = connection.NewShortContext();
  const grpc::Slice nothing;
  const grpc::ByteBuffer request(&nothing, 1);
  grpc::ByteBuffer response;
  const auto done = std::make_shared<std::promise<grpc::Status>>();
  grpc::GenericStub stub(connection.channel());
  stub.UnaryCall(context.get(), "/grpc.health.v1.Health/Check", {}, &request, &response,
                 [done](const grpc::Status& status) { done->set_value(status); });
  grpc::Status status = done->get_future().get();
  grpc::Slice bytes;
  serving = status.ok() && response.DumpToSingleSlice(&bytes).ok() &&
            std::string(bytes.begin(), bytes.end()) == "\x08\x01";
  return status;
}

std::string Advice(std::string_view failure) {
  if (absl::StrContains(failure, "CERTIFICATE_VERIFY_FAILED") ||
      absl::StrContains(failure, "certificate verify failed"))
    return "its certificate is not trusted; give --tls-ca";
  if (absl::StrContains(failure, "not in peer certificate") ||
      absl::StrContainsIgnoreCase(failure, "hostname verification"))
    return "its certificate is for another name";
  const bool absent =
      absl::StrContains(failure, "refused") || absl::StrContains(failure, "No such file") ||
      absl::StrContains(failure, "resolving") || absl::StrContains(failure, "Deadline");
  return absent ? "check the address, or start one with glitchwatch serve"
                : absl::StrCat("check that both sides agree on TLS and client certificates (",
                               failure, ")");
}

}  // namespace

absl::StatusOr<Client> Client::Connect(std::string_view address, const ClientOptions& options) {
  GW_ASSIGN_OR_RETURN(const Address server, Address::Parse(address));
  GW_ASSIGN_OR_RETURN(std::shared_ptr<const Connection> connection,
                      Connection::Create(server, options));
  bool serving = false;
  const grpc::Status asked = AskHealth(*connection, serving);
  // A balancer may be there while its servers are not. Streams wait for those.
  if (asked.ok() || connection->channel()->GetState(false) == GRPC_CHANNEL_READY)
    return Client(std::move(connection));
  return absl::UnavailableError(
      absl::StrCat("no server answers at ", server.Text(), "; ", Advice(asked.error_message())));
}

Client::Client(std::shared_ptr<const Connection> connection) : connection_(std::move(connection)) {}

absl::Status Client::CheckHealth() const {
  bool serving = false;
  GW_RETURN_IF_ERROR(connection_->Named(AskHealth(*connection_, serving)));
  return serving ? absl::OkStatus()
                 : connection_->Named(
                       absl::UnavailableError("is not ready: it has no model yet, or is stopping"));
}

absl::StatusOr<std::vector<ModelInfo>> Client::ListModels() const {
  v1::ListModelsResponse response;
  GW_RETURN_IF_ERROR(
      connection_->Named(v1::WatchService::NewStub(connection_->channel())
                             ->ListModels(connection_->NewShortContext().get(), {}, &response)));
  std::vector<ModelInfo> models;
  for (const v1::Model& model : response.models()) models.push_back(FromProto(model));
  return models;
}

absl::StatusOr<std::unique_ptr<FrameStream>> Client::OpenStream(const StreamOptions& options,
                                                                ResultCallback on_result) const {
  return OpenRemoteStream(connection_, options, std::move(on_result));
}

}  // namespace glitchwatch
