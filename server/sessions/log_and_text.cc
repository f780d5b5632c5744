#include "server/sessions/log_and_text.h"

#include <algorithm>
#include <utility>

#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "detect/clustering/features.h"
#include "detect/log/log_judge.h"
#include "detect/text/text_faults.h"
#include "detect/text/text_reader.h"
#include "results/report/judged/text_gaps.h"

namespace glitchwatch {
namespace {

// Of one stream, so that a client cannot fill the server's log or its memory.
constexpr size_t kMostErrorsLogged = 20;
constexpr size_t kMostTextEvents = 1000;

}  // namespace

LogAndText::LogAndText(const Config& config, ModelInfo model, Context tags, Callbacks callbacks)
    : config_(config),
      model_(std::move(model)),
      tags_(std::move(tags)),
      callbacks_(std::move(callbacks)) {}

void LogAndText::Add(const Frame& frame) {
  if (config_.log.enabled && frame.showing != Showing::kSkipped) AddLog(frame);
  if (!config_.text.enabled || frame.image.size.Area() <= model_.input_size.Area()) return;
  if (!follower_.has_value()) {
    follower_.emplace(
        TextFollower::Options{config_.text, config_.masks, false, true},
        [this](const ScreenText& text, const TextPicture& picture) { AddText(text, picture); });
    std::vector<Gap> gaps = GapsOfLanguages(config_.text);
    for (const Gap& gap : gaps) callbacks_.log(gap.what);
    callbacks_.amend([gaps = std::move(gaps),
                      runs = !InstalledLanguages(config_.text).empty()](InputRecord& record) {
      if (runs) record.NoteRunning(kTextInspector);
      for (const Gap& gap : gaps) record.AddStandingGap(gap);
    });
  }
  follower_->Add(frame, nullptr);
}

void LogAndText::AddLog(const Frame& frame) {
  if (frame.log.empty()) return;
  if (log_.sources().empty() && model_.normal_lines.contains(kPrinted))
    callbacks_.amend([](InputRecord& record) { record.NoteRunning(kLogInspector); });
  log_.NoteSource(kPrinted);
  const size_t known = log_.errors().size();
  const bool was_whole = !log_.cut_short();
  for (const std::string& lines : frame.log) {
    for (const std::string_view line : absl::StrSplit(lines, '\n'))
      log_.AddPrinted(line, LogMoment{frame.index, frame.time}, config_.log);
  }
  if (was_whole && log_.cut_short() && model_.normal_lines.contains(kPrinted))
    callbacks_.amend([](InputRecord& record) { record.AddStandingGap(GapOfLongLog()); });
  for (size_t i = known; i < log_.errors().size(); ++i) {
    const LoggedError& error = log_.errors()[i];
    const ErrorStatus status = StatusOf(error, model_.normal_lines, config_.log);
    callbacks_.amend([listed = ListedError{error.source, error.line, status}](InputRecord& record) {
      record.mutable_summary().logged_errors.push_back(listed);
    });
    if (status == ErrorStatus::kUnknown && i < kMostErrorsLogged)
      callbacks_.log("logged: " + error.line);
    if (status != ErrorStatus::kNew) continue;
    const std::scoped_lock lock(mutex_);
    new_errors_.push_back(error);
    Queue(EventOfError(error, *error.first), frame.context.get(), log_events_);
  }
}

void LogAndText::AddText(const ScreenText& text, const TextPicture& picture) {
  const std::scoped_lock lock(mutex_);
  if (last_score_.ignored) return;  // If it stays until play goes on, it comes here again.
  if (text.foreign && !std::exchange(told_of_unread_, true)) {
    callbacks_.log(GapOfUnread(text).what);
    callbacks_.amend([gap = GapOfUnread(text)](InputRecord& record) {
      record.mutable_summary().gaps.push_back(gap);
    });
  }
  if (IsNewFault(text, model_.normal_lines, config_.text) &&
      reported_texts_.size() < kMostTextEvents &&
      reported_texts_.insert(TextFaultKey(text.fault->look)).second)
    Queue(EventOfText(text), picture.context.get(), text_events_);
}

void LogAndText::Queue(Event event, const Context* context, std::deque<Event>& waiting) {
  if (context != nullptr) event.context = *context;
  event.context.insert(tags_.begin(), tags_.end());
  event.curve.resize(kEventCurveLength);
  waiting.push_back(std::move(event));
}

void LogAndText::WhenRead(std::function<void()> done) {
  if (!follower_.has_value()) return done();
  follower_->WhenDone([this, done = std::move(done)](const absl::Status& status) {
    if (!status.ok()) {
      callbacks_.log(absl::StrCat("error: text was not read: ", status.message()));
      callbacks_.amend([](InputRecord& record) {
        record.AddStandingGap({Gap::Cause::kLost,
                               "has text that the server failed to read",
                               {std::string(kTextInspector)}});
      });
    }
    done();
  });
}

std::vector<Event> LogAndText::TakeEvents(int64_t frame, double time) {
  std::vector<Event> events;
  for (std::deque<Event>* waiting : {&log_events_, &text_events_}) {
    if (waiting->empty() || waiting->front().first_frame > frame) continue;
    Event& event = events.emplace_back(std::move(waiting->front()));
    waiting->pop_front();
    event.first_frame = event.last_frame = event.worst_frame = frame;
    event.start_time = event.end_time = time;
  }
  return events;
}

std::vector<Event> LogAndText::EventsAt(const Score& score) {
  const std::scoped_lock lock(mutex_);
  last_score_ = {.frame = score.frame, .time = score.time, .ignored = score.ignored};
  return TakeEvents(score.frame, score.time);
}

std::vector<Event> LogAndText::LastEvents() {
  const std::scoped_lock lock(mutex_);
  std::vector<Event> events;
  for (std::deque<Event>* waiting : {&log_events_, &text_events_}) {
    for (Event& event : *waiting) event.first_frame = last_score_.frame;
  }
  for (int64_t frame = last_score_.frame; !log_events_.empty() || !text_events_.empty();)
    std::ranges::move(TakeEvents(frame += frame < INT64_MAX ? 1 : 0, last_score_.time),
                      std::back_inserter(events));
  return events;
}

void LogAndText::AddCauses(Event& event) {
  const std::scoped_lock lock(mutex_);
  if (CanBeExplained(event)) event.causes = ErrorsBehind(event, new_errors_);
}

}  // namespace glitchwatch
