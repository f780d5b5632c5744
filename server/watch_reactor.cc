#include "server/watch_reactor.h"

#include <algorithm>
#include <deque>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <utility>

#include "absl/strings/str_format.h"
#include "absl/synchronization/mutex.h"
#include "base/status.h"
#include "base/text.h"
#include "pipeline/pipeline.h"
#include "proto/convert.h"

namespace glitchwatch {
namespace {

using Context = google::protobuf::Map<std::string, std::string>;

// With this many replies unsent, the client is not reading, and no more frames are taken from it.
constexpr size_t kMostUnsent = 256;
constexpr size_t kLargestContextBytes = 64 << 10;
constexpr size_t kLongestLogLine = 1000;

// Reads one message at a time, and only while the stream has room, so gRPC's flow control slows a
// fast sender.
class WatchReactor final : public grpc::ServerBidiReactor<v1::WatchRequest, v1::WatchResponse> {
 public:
  WatchReactor(Engine& engine, const ServerOptions& options, int64_t number)
      : engine_(engine), options_(options), number_(number) {}

  void Start(std::shared_ptr<WatchReactor> self) {
    held_for_grpc_ = std::move(self);
    StartRead(&request_);
  }

  void OnReadDone(bool ok) override {
    const absl::Status handled = ok ? Handle() : absl::OkStatus();
    request_ = {};  // An idle stream should not keep a 4K frame's worth of memory.
    {
      const absl::MutexLock lock(mutex_);
      status_.Update(handled);
      const bool input_ended = !ok || !status_.ok() || client_gone_;
      wants_read_ = !input_ended;
      if (input_ended && !pipeline_.has_value()) drained_ = true;
      Advance();
      if (!input_ended) return;
    }
    if (pipeline_.has_value()) pipeline_->Finish();
  }

  void OnWriteDone(bool ok) override {
    const absl::MutexLock lock(mutex_);
    writing_ = false;
    unsent_.pop_front();
    client_gone_ |= !ok;
    Advance();
  }

  void OnCancel() override {
    const absl::MutexLock lock(mutex_);
    client_gone_ = true;
    Advance();
  }

  void OnDone() override {
    const std::shared_ptr<WatchReactor> self = std::move(held_for_grpc_);
    const absl::MutexLock lock(mutex_);
    const std::string_view ending = client_gone_ ? "was cancelled" : "ended";
    Log(absl::StrCat(ending, " after ", Counted(frames_, "frame"), " and ",
                     Counted(events_, "event"), status_.ok() ? "" : ": ", status_.message()));
  }

 private:
  void Log(std::string_view text) const {
    options_.log(absl::StrCat("stream ", number_, " ", Printable(text.substr(0, kLongestLogLine))));
  }

  absl::Status Handle() {
    if (request_.has_open() == pipeline_.has_value()) {
      return absl::InvalidArgumentError("a stream's first message, and no other, must be Open");
    }
    if (request_.has_open()) return HandleOpen(request_.open());
    if (request_.has_frame()) return HandleFrame(*request_.mutable_frame());
    if (!request_.has_cut())
      return absl::InvalidArgumentError("a message is empty, or needs a newer server");
    pipeline_->Cut();
    return absl::OkStatus();
  }

  absl::Status HandleOpen(const v1::Open& open) {
    const Model& model = engine_.model();
    if (!open.model().empty() && open.model() != model.name) {
      return absl::NotFoundError(absl::StrCat("no model is named '",
                                              Printable(open.model().substr(0, 200)),
                                              "'; this server has '", model.name, "'"));
    }
    const double rate = open.has_false_alarms_per_hour() ? open.false_alarms_per_hour()
                                                         : options_.false_alarms_per_hour;
    GW_ASSIGN_OR_RETURN(const Thresholds thresholds, ChooseThresholds(model.calibration, rate));
    heat_maps_ = open.heat_maps();
    embeddings_ = open.embeddings();
    held_for_engine_ = held_for_grpc_;
    pipeline_.emplace(
        engine_, thresholds,
        Pipeline::Callbacks{.result = [this](Result result) { OnResult(std::move(result)); },
                            .failed = [this](const absl::Status& status) { OnLastResult(status); },
                            .finished =
                                [this] {
                                  const std::shared_ptr<WatchReactor> self =
                                      std::move(held_for_engine_);
                                  OnLastResult(absl::OkStatus());
                                }});

    std::string line = absl::StrCat("opened: '", open.name(), "'");
    for (const auto& [key, value] :
         std::map<std::string, std::string>(open.tags().begin(), open.tags().end())) {
      absl::StrAppend(&line, " ", key, "=", value);
    }
    Log(line);
    const absl::MutexLock lock(mutex_);
    v1::Opened& opened = *unsent_.emplace_back().mutable_opened();
    *opened.mutable_model() = ToProto(model.Info());
    *opened.mutable_thresholds() = ToProto(thresholds);
    return absl::OkStatus();
  }

  double TimeOf(const v1::Frame& frame) {
    if (frame.has_game_time()) return frame.game_time();
    if (!frame.has_wall_time())
      return static_cast<double>(frame.index()) / engine_.model().spec.frame_rate;
    const google::protobuf::Timestamp& now = frame.wall_time();
    if (!first_wall_time_.has_value()) first_wall_time_ = now;
    return static_cast<double>(now.seconds()) - static_cast<double>(first_wall_time_->seconds()) +
           (1e-9 * now.nanos() - 1e-9 * first_wall_time_->nanos());
  }

  absl::Status HandleFrame(v1::Frame& frame) {
    const auto refuse = [&](std::string_view cause) {
      return absl::InvalidArgumentError(absl::StrCat("frame ", frame.index(), ": ", cause));
    };
    const auto picture = std::ranges::find_if(
        frame.images(), [](const v1::Image& image) { return image.name().empty(); });
    if (picture == frame.images().end())
      return refuse("has no image without a name, which is the one that is scored");
    const absl::StatusOr<ImageView> image = FromProto(*picture);
    if (!image.ok()) return refuse(image.status().message());
    size_t context_bytes = 0;
    for (const auto& [key, value] : frame.context()) context_bytes += key.size() + value.size();
    if (context_bytes > kLargestContextBytes) return refuse("its context is over 64 KiB");
    {
      const absl::MutexLock lock(mutex_);
      unscored_.push_back(std::move(*frame.mutable_context()));
    }
    return pipeline_->Push({frame.index(), TimeOf(frame), *image});
  }

  void OnResult(Result result) {
    const absl::MutexLock lock(mutex_);
    v1::WatchResponse& response = unsent_.emplace_back();
    if (Score* score = std::get_if<Score>(&result)) {
      if (!heat_maps_) score->heat_map = {};
      if (!embeddings_) score->embedding.clear();
      *response.mutable_score() = ToProto(*score);
      unscored_.pop_front();
      ++frames_;
    } else if (const auto* opened = std::get_if<EventOpened>(&result)) {
      event_context_ = unscored_.front();
      *response.mutable_event_opened() = ToProto(opened->event);
      *response.mutable_event_opened()->mutable_context() = event_context_;
      ++events_;
    } else {
      *response.mutable_event_closed() = ToProto(std::get<EventClosed>(result).event);
      *response.mutable_event_closed()->mutable_context() = std::move(event_context_);
    }
    Advance();
  }

  void OnLastResult(const absl::Status& status) {
    const absl::MutexLock lock(mutex_);
    status_.Update(status);
    drained_ = true;
    Advance();
  }

  // Starts whatever may start now. A stream that is ending reads even without room: the read
  // fails, and that is what finishes the pipeline.
  void Advance() ABSL_EXCLUSIVE_LOCKS_REQUIRED(mutex_) {
    if (finished_) return;
    const bool room =
        std::ssize(unscored_) < engine_.frames_in_flight() && unsent_.size() < kMostUnsent;
    if (wants_read_ && (room || client_gone_ || drained_)) {
      wants_read_ = false;
      StartRead(&request_);
    }
    if (writing_) return;
    if (client_gone_) unsent_.clear();
    if (!unsent_.empty()) {
      writing_ = true;
      StartWrite(&unsent_.front());
    } else if (drained_) {
      finished_ = true;
      Finish({static_cast<grpc::StatusCode>(status_.code()), std::string(status_.message())});
    }
  }

  Engine& engine_;
  const ServerOptions& options_;
  const int64_t number_;
  std::shared_ptr<WatchReactor> held_for_grpc_;
  std::shared_ptr<WatchReactor> held_for_engine_;

  // Written by OnReadDone alone.
  v1::WatchRequest request_;
  std::optional<Pipeline> pipeline_;
  std::optional<google::protobuf::Timestamp> first_wall_time_;
  bool heat_maps_ = false;
  bool embeddings_ = false;

  absl::Mutex mutex_;
  std::deque<Context> unscored_ ABSL_GUARDED_BY(mutex_);  // One for each frame in the pipeline.
  Context event_context_ ABSL_GUARDED_BY(mutex_);
  std::deque<v1::WatchResponse> unsent_ ABSL_GUARDED_BY(mutex_);
  absl::Status status_ ABSL_GUARDED_BY(mutex_);
  int64_t frames_ ABSL_GUARDED_BY(mutex_) = 0;
  int64_t events_ ABSL_GUARDED_BY(mutex_) = 0;
  bool wants_read_ ABSL_GUARDED_BY(mutex_) = false;
  bool writing_ ABSL_GUARDED_BY(mutex_) = false;
  bool client_gone_ ABSL_GUARDED_BY(mutex_) = false;
  bool drained_ ABSL_GUARDED_BY(mutex_) = false;  // No result is still to come.
  bool finished_ ABSL_GUARDED_BY(mutex_) = false;
};

}  // namespace

grpc::ServerBidiReactor<v1::WatchRequest, v1::WatchResponse>* StartWatchReactor(
    Engine& engine, const ServerOptions& options, int64_t number, std::function<void()> gone) {
  auto* reactor = new WatchReactor(engine, options, number);
  reactor->Start({reactor, [gone = std::move(gone)](WatchReactor* done) {
                    delete done;
                    gone();
                  }});
  return reactor;
}

}  // namespace glitchwatch
