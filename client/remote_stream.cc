#include "client/remote_stream.h"

#include <chrono>
#include <cmath>
#include <condition_variable>
#include <mutex>
#include <thread>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "base/stopwatch.h"
#include "base/text/text.h"
#include "client/journal.h"
#include "frame/shrink.h"
#include "glitchwatch/v1/watch.grpc.pb.h"
#include "proto/convert.h"

namespace glitchwatch {
namespace {

// Enough to hide a round trip and fill the server's batches.
constexpr int kMostUnscored = 128;
constexpr size_t kMostUnscoredBytes = 64 << 20;
// A proxy may cut each call after so many bytes, before any score is back. So a new call sends
// little ahead of its scores, until it has lasted.
constexpr int kAheadOnTrial = 8;
constexpr int kScoresOnTrial = 512;
constexpr std::chrono::milliseconds kFirstPause{20};
constexpr std::chrono::milliseconds kLongestPause{1000};

// How a call ends when its server, or a proxy on the way, goes or gives up on it.
bool BrokeOff(const absl::Status& status) {
  return absl::IsUnavailable(status) || absl::IsCancelled(status) || absl::IsUnknown(status) ||
         absl::IsInternal(status) || absl::IsDeadlineExceeded(status);
}

// Another replica may have room, or the model.
bool MayResumeLater(const absl::Status& status) {
  return BrokeOff(status) || absl::IsResourceExhausted(status) ||
         absl::IsFailedPrecondition(status) || absl::IsNotFound(status);
}

v1::WatchRequest OpenRequest(const StreamOptions& options) {
  v1::WatchRequest request;
  v1::Open& open = *request.mutable_open();
  open.set_model(Printable(options.model));
  open.set_model_hash(Printable(options.model_hash));
  open.set_name(Printable(options.name));
  for (const auto& [key, value] : options.tags)
    (*open.mutable_tags())[Printable(key)] = Printable(value);
  if (options.false_alarms_per_hour.has_value())
    open.set_false_alarms_per_hour(*options.false_alarms_per_hour);
  open.set_heat_maps(options.heat_maps);
  open.set_embeddings(options.embeddings);
  open.set_judges_log_and_text(options.judges_log_and_text);
  open.set_resumable(true);
  return request;
}

v1::WatchRequest FrameRequestWithoutImages(const Frame& frame) {
  v1::WatchRequest request;
  v1::Frame& message = *request.mutable_frame();
  message.set_index(frame.index);
  message.set_game_time(frame.time);
  message.set_showing(static_cast<v1::Showing>(frame.showing));
  if (frame.wall_time.has_value() && std::isless(std::abs(*frame.wall_time), 1e11)) {
    const double whole = std::floor(*frame.wall_time);
    message.mutable_wall_time()->set_seconds(static_cast<int64_t>(whole));
    message.mutable_wall_time()->set_nanos(static_cast<int32_t>((*frame.wall_time - whole) * 1e9));
  }
  if (frame.sound.has_value()) {
    message.mutable_sound()->set_level(frame.sound->level);
    message.mutable_sound()->set_clipped(frame.sound->clipped);
  }
  for (const std::string& line : frame.log) message.add_log(Printable(line));
  if (frame.context == nullptr) return request;
  for (const auto& [key, value] : *frame.context)
    (*message.mutable_context())[Printable(key)] = Printable(value);
  return request;
}

// The pusher adds to a journal. One thread opens calls and reads them, and another writes to each.
class RemoteStream final : public FrameStream {
 public:
  RemoteStream(std::shared_ptr<const Connection> connection, const StreamOptions& options,
               ResultCallback on_result)
      : connection_(std::move(connection)),
        options_(options),
        on_result_(std::move(on_result)),
        stub_(v1::WatchService::NewStub(connection_->channel())),
        open_(OpenRequest(options)) {}

  ~RemoteStream() override {
    Update([this] {
      cancelled_ = true;
      if (context_ != nullptr) context_->TryCancel();
    });
    if (reader_.joinable()) reader_.join();
  }

  absl::Status Open() {
    GW_ASSIGN_OR_RETURN(const v1::Opened opened, CallPatiently(BrokeOff, Stopwatch()));
    model_ = FromProto(opened.model());
    for (const auto& [source, normal] : opened.normal_lines())
      model_.normal_lines[source].insert(normal.lines().begin(), normal.lines().end());
    for (const v1::Region& mask : opened.masks()) model_.server_masks.push_back(FromProto(mask));
    if (opened.place_jpegs_size() == std::ssize(model_.places))
      std::ranges::copy(opened.place_jpegs(), model_.places.begin());
    thresholds_ = FromProto(opened.thresholds());
    journal_.SetModel(model_);
    shrink_ = options_.shrink && model_.shrink_version == kShrinkVersion &&
              ValidateSize(model_.input_size).ok() &&
              (model_.channels == 1 || model_.channels == 3);
    v1::Open& open = *open_.mutable_open();
    open.set_model(model_.name);
    open.set_model_hash(model_.hash);
    open.set_false_alarms_per_hour(thresholds_.false_alarms_per_hour);
    reader_ = std::thread([this] {
      const absl::Status status = Run();
      Update([&] { ending_ = status; });
    });
    return absl::OkStatus();
  }

  const ModelInfo& model() const override { return model_; }
  const Thresholds& thresholds() const override { return thresholds_; }

  absl::Status Push(const Frame& frame) override {
    GW_RETURN_IF_ERROR(About(absl::StrCat("frame ", frame.index), Validate(frame.image)));
    if (frame.unshadowed.has_value())
      GW_RETURN_IF_ERROR(About(absl::StrCat("frame ", frame.index), Validate(*frame.unshadowed)));
    v1::WatchRequest request = FrameRequestWithoutImages(frame);
    AddImages(frame, *request.mutable_frame());
    return Send(std::move(request));
  }

  absl::Status Cut() override {
    v1::WatchRequest request;
    request.mutable_cut();
    return Send(std::move(request));
  }

  absl::Status Finish() override {
    Update([this] { finishing_ = true; });
    if (reader_.joinable()) reader_.join();
    return *ending_;
  }

 private:
  template <typename Change>
  void Update(Change change) {
    const std::scoped_lock lock(mutex_);
    change();
    changed_.notify_all();
  }

  void AddImages(const Frame& frame, v1::Frame& message) const {
    const auto add = [&message](const ImageView& image, std::string_view name = {}) {
      (*message.add_images() = ToProto(image)).set_name(name);
    };
    // The edges of shadows need every pixel.
    if (!shrink_ || frame.unshadowed.has_value() || frame.colours.has_value()) {
      add(frame.image);
      if (frame.colours.has_value()) add(*frame.colours, kColoursImage);
      if (frame.unshadowed.has_value()) add(*frame.unshadowed, kUnshadowedImage);
      return;
    }
    const Size size = model_.input_size;
    const Image shrunk = Shrink(frame.image, size, model_.channels);
    if (!options_.coarse_colour || model_.colour_block != kColourBlock) return add(shrunk.View());
    add(Shrink(shrunk.View(), size, 1).View());
    add(Shrink(shrunk.View(), InBlocks(size), 3).View(), kColoursImage);
  }

  absl::Status Send(v1::WatchRequest request) {
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] {
      return ending_.has_value() || (journal_.unscored() < kMostUnscored &&
                                     journal_.unscored_bytes() < kMostUnscoredBytes);
    });
    if (ending_.has_value())
      return ending_->ok() ? absl::FailedPreconditionError("the stream has finished") : *ending_;
    journal_.Add(std::move(request));
    changed_.notify_all();
    return absl::OkStatus();
  }

  absl::StatusOr<v1::Opened> Call() {
    {
      const std::scoped_lock lock(mutex_);
      call_.reset();
      context_ = connection_->NewContext();
      if (cancelled_) context_->TryCancel();
      if (journal_.last_scored() >= 0) {
        open_.mutable_open()->mutable_resume()->set_last_scored_frame(journal_.last_scored());
        open_.mutable_open()->mutable_resume()->set_token(token_);
      }
    }
    call_ = stub_->Watch(context_.get());
    v1::WatchResponse response;
    if (call_->Write(open_) && call_->Read(&response)) {
      if (response.has_opened()) return response.opened();
      context_->TryCancel();
    }
    GW_RETURN_IF_ERROR(EndCall());
    return connection_->Named(absl::DataLossError("did not open the stream"));
  }

  absl::StatusOr<v1::Opened> CallPatiently(bool (*worth_retrying)(const absl::Status&),
                                           const Stopwatch& since) {
    for (auto pause = kFirstPause;; pause = std::min(2 * pause, kLongestPause)) {
      absl::StatusOr<v1::Opened> opened = Call();
      if (opened.ok() || !worth_retrying(opened.status()) ||
          since.Seconds() >= options_.reconnect_seconds)
        return opened;
      std::unique_lock lock(mutex_);
      if (changed_.wait_for(lock, pause, [this] { return cancelled_; })) return opened;
    }
  }

  absl::Status EndCall() {
    v1::WatchResponse unwanted;  // gRPC gives the status only after the last reply.
    while (call_->Read(&unwanted)) {
    }
    return connection_->Named(call_->Finish());
  }

  // Whether a server still owes a reply. Called with mutex_ held.
  bool Owed() const {
    return journal_.unscored() > 0 || (events_open_ > 0 && (finishing_ || journal_.EndsWithCut()));
  }

  absl::Status Run() {
    Stopwatch stuck;
    auto pause = kFirstPause;
    for (bool first = true;; first = false) {
      const int64_t before = journal_.last_scored();
      absl::Status broke = Converse();
      std::unique_lock lock(mutex_);
      if (broke.ok() && (Owed() || !finishing_))
        return connection_->Named(absl::DataLossError("ended the stream early"));
      if (!BrokeOff(broke)) return broke;
      // A paused game is not worth a new call until it goes on.
      const bool idle = !Owed();
      changed_.wait(lock, [this] { return Owed() || finishing_ || cancelled_; });
      if (cancelled_ || !Owed()) return absl::OkStatus();
      if (first || idle || journal_.last_scored() != before) {
        stuck = {};
        pause = kFirstPause;
      } else {  // A call that opens and yields nothing is no better than one that is refused.
        if (changed_.wait_for(lock, pause, [this] { return cancelled_; })) return absl::OkStatus();
        pause = std::min(2 * pause, kLongestPause);
      }
      trial_scores_left_ = kScoresOnTrial;
      lock.unlock();
      const absl::Status reopened = stuck.Seconds() < options_.reconnect_seconds
                                        ? CallPatiently(MayResumeLater, stuck).status()
                                        : broke;
      if (!reopened.ok()) {
        return absl::UnavailableError(
            absl::StrFormat("%s; the stream broke off, and could not go on within %g seconds",
                            reopened.message(), options_.reconnect_seconds));
      }
      if (options_.on_reconnect) options_.on_reconnect(broke);
    }
  }

  // Until the call ends.
  absl::Status Converse() {
    Update([this] { call_ended_ = false; });
    std::thread writer([this, begin = journal_.begin()] { WriteFrom(begin); });
    const absl::Status understood = ReadResults();
    if (!understood.ok()) context_->TryCancel();
    Update([this] { call_ended_ = true; });
    writer.join();
    const absl::Status status = EndCall();
    return understood.ok() ? status : connection_->Named(understood);
  }

  void WriteFrom(int64_t position) {
    for (;; ++position) {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [&] {
        const bool room =
            trial_scores_left_ <= 0 || position < journal_.first_unscored() + kAheadOnTrial;
        return call_ended_ || (journal_.At(position) != nullptr ? room : finishing_);
      });
      const std::shared_ptr<const v1::WatchRequest> request = journal_.At(position);
      if (call_ended_) return;
      lock.unlock();
      if (request == nullptr) break;
      if (!call_->Write(*request)) return;
    }
    call_->WritesDone();
  }

  // A new call sends again the events that came after the last score.
  template <typename Kind>
  void Report(const v1::Event& event, std::map<std::string, int64_t>& latest, int change) {
    const auto [known, first] = latest.try_emplace(event.inspector(), event.first_frame());
    if (!first && known->second >= event.first_frame()) return;
    known->second = event.first_frame();
    events_open_ += change;
    on_result_(Kind{FromProto(event)});
  }

  absl::Status ReadResults() {
    for (v1::WatchResponse response; call_->Read(&response);) {
      if (response.has_event_opened())
        Report<EventOpened>(response.event_opened(), last_opened_, 1);
      if (response.has_event_closed())
        Report<EventClosed>(response.event_closed(), last_closed_, -1);
      if (!response.has_score()) continue;
      absl::Status in_turn;
      Update([&] {
        in_turn = journal_.MarkScored(response.score().frame());
        if (trial_scores_left_ > 0) --trial_scores_left_;
      });
      GW_RETURN_IF_ERROR(in_turn);
      token_ = response.resume_token();
      on_result_(FromProto(response.score()));
    }
    return absl::OkStatus();
  }

  const std::shared_ptr<const Connection> connection_;
  const StreamOptions options_;
  const ResultCallback on_result_;
  const std::unique_ptr<v1::WatchService::Stub> stub_;
  ModelInfo model_;
  Thresholds thresholds_;
  bool shrink_ = false;

  // The reader's.
  v1::WatchRequest open_;
  std::string token_;
  std::map<std::string, int64_t> last_opened_, last_closed_;  // First frames, by inspector.
  int events_open_ = 0;

  std::mutex mutex_;  // Guards changes to all below.
  std::condition_variable changed_;
  std::unique_ptr<grpc::ClientContext> context_;
  std::unique_ptr<grpc::ClientReaderWriter<v1::WatchRequest, v1::WatchResponse>> call_;
  Journal journal_;
  int trial_scores_left_ = 0;
  bool call_ended_ = false;
  bool finishing_ = false;
  bool cancelled_ = false;
  std::optional<absl::Status> ending_;
  std::thread reader_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<FrameStream>> OpenRemoteStream(
    std::shared_ptr<const Connection> connection, const StreamOptions& options,
    ResultCallback on_result) {
  auto stream =
      std::make_unique<RemoteStream>(std::move(connection), options, std::move(on_result));
  GW_RETURN_IF_ERROR(stream->Open());
  return stream;
}

}  // namespace glitchwatch
