#include "server/sessions/session.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "base/text/text.h"
#include "results/report/judged/judged.h"

namespace glitchwatch {
namespace {

// With this many replies unsent, the client is not reading, and no more frames are taken from it.
constexpr size_t kMostUnsent = 64;
constexpr size_t kLongestName = 200;
constexpr size_t kLongestLogLine = 1000;

bool IsScore(const Reply& reply) {
  const Result* result = std::get_if<Result>(&reply.content);
  return result != nullptr && std::holds_alternative<Score>(*result);
}

// The server sees only frames, and never how the game ends.
std::vector<Gap> GapsOfAStream(const Config& config) {
  std::vector<Gap> gaps = GapsOf(config);
  gaps.push_back(NotRun({kRunInspectors.begin(), kRunInspectors.end()}));
  return gaps;
}

}  // namespace

Session::Session(const Services& services, Transport& transport, int64_t number)
    : services_(services), transport_(transport), number_(number) {}

Session::~Session() {
  services_.metrics.FramesDropped("client_gone", undelivered_);
  services_.metrics.StreamEnded(status_.code());
  Log(absl::StrCat("ended after ", Counted(frames_, "frame"), " and ", Counted(events_, "event"),
                   status_.ok() ? "" : ": ", status_.message()));
}

void Session::Log(std::string_view text) const {
  services_.options.log(absl::StrCat("stream ", number_, " ", text.substr(0, kLongestLogLine)));
}

void Session::Start() {
  const std::scoped_lock lock(mutex_);
  Advance();
}

void Session::OnMessage(absl::StatusOr<Message> message) {
  const std::scoped_lock input(input_mutex_);
  if (input_ended_) return;
  const absl::Status handled = message.ok() ? Handle(*message) : message.status();
  if (!handled.ok()) {
    if (pipeline_.has_value()) services_.metrics.FramesDropped("bad_frame", 1);
    return EndInput(handled);
  }
  const std::scoped_lock lock(mutex_);
  reading_.reset();
  wants_read_ = true;
  Advance();
}

absl::Status Session::Handle(Message& message) {
  const auto* open = std::get_if<OpenMessage>(&message);
  if ((open != nullptr) == pipeline_.has_value())
    return absl::InvalidArgumentError("a stream's first message, and no other, must be Open");
  if (open != nullptr) return Open(*open);
  if (auto* frame = std::get_if<FrameMessage>(&message)) return Push(*frame);
  if (const auto* shot = std::get_if<ShotMessage>(&message)) return KeepShot(*shot);
  pipeline_->Cut();
  return absl::OkStatus();
}

absl::Status Session::Open(const OpenMessage& open) {
  GW_ASSIGN_OR_RETURN(const std::shared_ptr<Engine> engine,
                      services_.models.Find(open.model, open.model_hash));
  ModelInfo model = engine->Info();
  model.server_masks = engine->config().masks;
  GW_ASSIGN_OR_RETURN(
      const Thresholds thresholds,
      ChooseThresholds(engine->model().calibration, open.false_alarms_per_hour.value_or(
                                                        services_.options.false_alarms_per_hour)));
  const std::string name = open.name.empty() ? absl::StrCat("stream ", number_)
                                             : Printable(open.name.substr(0, kLongestName));
  std::string line = absl::StrFormat("%s: '%s' on the model '%s' (%.12s)",
                                     open.start.last_scored < 0 ? "opened" : "resumed", name,
                                     model.name, model.hash);
  for (const auto& [key, value] : open.start.tags) absl::StrAppend(&line, " ", key, "=", value);
  Log(line);

  const std::scoped_lock lock(mutex_);
  engine_ = engine;
  open_ = open;
  held_for_engine_ = shared_from_this();
  pipeline_.emplace(
      *engine_, thresholds,
      Pipeline::Callbacks{.result = [this](Result&& result) { OnResult(std::move(result)); },
                          .failed = [this](const absl::Status& status) { OnFailed(status); },
                          .finished = [this] { OnFinished(); }},
      open.start);
  if (services_.archive != nullptr) {
    archived_ = services_.archive->Begin(
        {.name = name,
         .tags = open.start.tags,
         .history = engine->config().screens.empty() ? kShortHistory : kLongHistory,
         .resumed_after =
             open.start.last_scored < 0 ? std::nullopt : std::optional(open.start.last_scored),
         .gaps = GapsOfAStream(engine->config())},
        model, thresholds);
  }
  for (const Streak& streak : open.start.state.streaks) {
    if (streak.announced) Keep(EventOpened{Summarised(streak.event)});
  }

  if (!open.judges_log_and_text) {
    log_and_text_.emplace(engine->config(), model, open.start.tags,
                          LogAndText::Callbacks{[this](std::string_view text) { Log(text); },
                                                [this](std::function<void(InputRecord&)> change) {
                                                  if (archived_ != nullptr)
                                                    services_.archive->Amend(archived_,
                                                                             std::move(change));
                                                }});
  }
  if (!engine->model().shares_pictures) std::ranges::fill(model.places, "");
  unsent_.push_back({Opened{model, thresholds, open.judges_log_and_text}});
  return absl::OkStatus();
}

absl::Status Session::Push(FrameMessage& message) {
  Frame& frame = message.frame;
  if (!message.timed)
    frame.time = static_cast<double>(frame.index) / engine_->model().spec.frame_rate;
  GW_RETURN_IF_ERROR(pipeline_->Check(frame));
  if (archived_ != nullptr && frame.index > open_.start.last_scored) {
    const Image joined =
        frame.colours.has_value() ? JoinColours(frame.image, *frame.colours) : Image();
    services_.archive->Offer(archived_, frame.colours.has_value() ? joined.View() : frame.image);
  }
  if (log_and_text_.has_value()) log_and_text_->Add(frame);
  {
    const std::scoped_lock lock(mutex_);
    ++unscored_;
  }
  return pipeline_->Push(frame);
}

absl::Status Session::KeepShot(const ShotMessage& shot) {
  if (archived_ == nullptr)
    return absl::FailedPreconditionError("a shot cannot be kept, since the server has no --out");
  GW_RETURN_IF_ERROR(About("a shot", Validate(shot.image)));
  {
    const std::scoped_lock lock(mutex_);
    keeping_shot_ = true;
  }
  services_.archive->AddShot(
      archived_, shot.name, shot.image,
      [self = shared_from_this(), name = shot.name](const absl::Status& kept) {
        if (!kept.ok()) self->Stop(kept);
        const std::scoped_lock lock(self->mutex_);
        self->keeping_shot_ = false;
        if (kept.ok()) self->unsent_.push_back({ShotKept{name}});
        self->Advance();
      });
  return absl::OkStatus();
}

void Session::Stop(const absl::Status& status) {
  if (absl::IsCancelled(status)) {
    const std::scoped_lock lock(mutex_);
    if (!ended_) status_.Update(status);
    client_gone_ = true;
    Advance();
  }
  const std::scoped_lock input(input_mutex_);
  EndInput(status);
}

bool Session::WillResume(const absl::Status& status) const {
  return open_.resumable && !status.ok() && !absl::IsInvalidArgument(status);
}

void Session::EndInput(const absl::Status& status) {
  if (std::exchange(input_ended_, true)) return;
  {
    const std::scoped_lock lock(mutex_);
    status_.Update(status);
    wants_read_ = false;
    reading_.reset();
    drained_ |= !pipeline_.has_value();
    Advance();
  }
  if (!pipeline_.has_value()) return;
  // The session is held until the pipeline has finished.
  const auto finish = [this, resumes = WillResume(status)] {
    resumes ? pipeline_->Suspend() : pipeline_->Finish();
  };
  log_and_text_.has_value() ? log_and_text_->WhenRead(finish) : finish();
}

void Session::CheckTimeouts() {
  const double limit = services_.options.timeout_seconds;
  const auto overdue = [limit](const std::optional<Stopwatch>& since) {
    return since.has_value() && since->Seconds() > limit;
  };
  {
    const std::scoped_lock lock(mutex_);
    if (overdue(writing_) && !std::exchange(client_gone_, true)) {
      status_.Update(absl::DeadlineExceededError(
          absl::StrFormat("the client took no reply for %g seconds", limit)));
      transport_.Cancel();
    }
    if (!overdue(reading_)) return;
  }
  Stop(absl::DeadlineExceededError(
      absl::StrFormat("the client sent nothing for %g seconds", limit)));
}

void Session::OnResult(Result result) {
  const std::scoped_lock lock(mutex_);
  if (const Score* score = std::get_if<Score>(&result)) {
    --unscored_;
    if (score->frame <= open_.start.last_scored) return Advance();
    if (log_and_text_.has_value()) SendWhole(log_and_text_->EventsAt(*score));
  }
  Send(std::move(result));
}

// These two are called with mutex_ held.
void Session::SendWhole(std::vector<Event> events) {
  for (Event& event : events) {
    Send(EventOpened{event});
    Send(EventClosed{std::move(event)});
  }
}

void Session::Send(Result result) {
  if (Event* event = EventOf(result); event != nullptr && log_and_text_.has_value())
    log_and_text_->AddCauses(*event);
  Reply reply;
  if (Score* score = std::get_if<Score>(&result)) {
    ++frames_;
    if (score->gray_only && !std::exchange(told_of_gray_, true)) Log(kGrayOnlyNote);
    Keep(result);
    if (!open_.heat_maps) score->heat_map = {};
    if (!open_.embeddings) score->embedding = {};
    if (open_.resumable) reply.state = pipeline_->State();
  } else if (auto* closed = std::get_if<EventClosed>(&result)) {
    ++events_;
    services_.metrics.EventClosed(engine_->model().name, closed->event);
    Keep(result);
    if (!engine_->model().shares_pictures) closed->event.expected_jpeg.clear();
  } else {
    Keep(result);
  }
  reply.content = std::move(result);
  unsent_.push_back(std::move(reply));
  Advance();
}

// Called with mutex_ held.
void Session::Keep(const Result& result) {
  if (archived_ == nullptr) return;
  ++unkept_;
  const int events = EventOf(result) != nullptr ? 1 : 0;
  unkept_events_ += events;
  services_.archive->Add(archived_, result,
                         [self = shared_from_this(), events](const absl::Status& kept) {
                           if (!kept.ok()) self->Stop(kept);
                           const std::scoped_lock lock(self->mutex_);
                           --self->unkept_;
                           self->unkept_events_ -= events;
                           self->Advance();
                         });
}

void Session::OnFailed(const absl::Status& status) {
  const std::scoped_lock lock(mutex_);
  status_.Update(status);
  drained_ = true;
  Advance();
}

// The call ends only once its results are on disk, so a client that has finished can find them.
void Session::OnFinished() {
  if (log_and_text_.has_value()) {
    const std::scoped_lock lock(mutex_);
    SendWhole(log_and_text_->LastEvents());
  }
  auto drain = [self = std::move(held_for_engine_)](const absl::Status& kept) {
    const std::scoped_lock lock(self->mutex_);
    self->status_.Update(kept);
    self->drained_ = true;
    self->Advance();
  };
  if (archived_ == nullptr) return drain(absl::OkStatus());
  std::unique_lock lock(mutex_);
  const absl::Status status = status_;
  lock.unlock();
  services_.archive->End(archived_, status, WillResume(status), std::move(drain));
}

void Session::OnWritten(bool ok) {
  {
    const std::scoped_lock lock(mutex_);
    writing_.reset();
    if (ok) unsent_.pop_front();
    client_gone_ |= !ok;
    Advance();
  }
  if (!ok) Stop(absl::CancelledError("the client has gone"));
}

// Starts whatever may start now. Called with mutex_ held.
void Session::Advance() {
  if (ended_) return;
  const bool room = engine_ == nullptr || (unscored_ + unkept_ < engine_->FramesInFlightForEach() &&
                                           unsent_.size() < kMostUnsent);
  if (wants_read_ && room && !keeping_shot_ && !client_gone_ && !drained_) {
    wants_read_ = false;
    reading_.emplace();
    transport_.Read();
  }
  if (writing_.has_value()) return;
  if (client_gone_) {
    undelivered_ += std::ranges::count_if(unsent_, IsScore);
    unsent_.clear();
  }
  if (!unsent_.empty()) {
    if (unkept_events_ > 0 && !IsScore(unsent_.front())) return;
    writing_.emplace();
    transport_.Write(unsent_.front());
  } else if (drained_) {
    ended_ = true;
    transport_.End(status_);
  }
}

}  // namespace glitchwatch
