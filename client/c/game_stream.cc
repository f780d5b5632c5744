#include "client/c/game_stream.h"

#include <algorithm>
#include <cmath>
#include <cstring>
#include <random>
#include <vector>

#include "client/c/messages/text.h"

namespace glitchwatch {
namespace {

constexpr size_t kMostResults = 4096;
constexpr size_t kMostQueuedBytes = 128 << 20;
constexpr size_t kLargestRequest = 63 << 20;
constexpr size_t kLongestLogLine = 4096;
constexpr size_t kMostWaitingLog = 1 << 20;
constexpr size_t kMostLogInAFrame = 60 << 10;
constexpr double kTextSeconds = 0.5;
constexpr size_t kLongestContext = 16 << 10;
// More than this in the transport would only hide from the queue that the server is behind.
constexpr size_t kMostUnsent = 256 << 10;
constexpr int kTickMilliseconds = 2;
constexpr std::chrono::duration<double> kFirstPause{0.25}, kLongestPause{8};
constexpr std::chrono::milliseconds kClosingTime{800};

const char* Problem(const glitchwatch_frame& frame) {
  if (frame.pixels == nullptr) return "a frame has no pixels";
  if (std::min(frame.width, frame.height) < 1 ||
      std::max(frame.width, frame.height) > kLargestFrameSide)
    return "a frame's sides must be from 1 to 8192";
  if (frame.format < GLITCHWATCH_GRAY || frame.format > GLITCHWATCH_BGRA)
    return "a frame's format is unknown";
  if (frame.row_stride != 0 &&
      frame.row_stride < frame.width * BytesPerPixel(static_cast<PixelFormat>(frame.format - 1)))
    return "a frame's row_stride is shorter than a row";
  if (!std::isless(std::abs(frame.game_time), 1e11))
    return "a frame's game_time is not a number of seconds";
  if (frame.context != nullptr && std::strlen(frame.context) > kLongestContext)
    return "a frame's context is over 16 KiB";
  return nullptr;
}

ImageView ViewOf(const glitchwatch_frame& frame) {
  ImageView view = {{},
                    {frame.width, frame.height},
                    static_cast<PixelFormat>(frame.format - 1),
                    static_cast<size_t>(frame.row_stride),
                    frame.bottom_up != 0};
  view.bytes = {static_cast<const uint8_t*>(frame.pixels),
                view.Stride() * (frame.height - 1) + view.RowBytes()};
  return view;
}

}  // namespace

GameStream::GameStream(const glitchwatch_options& options)
    : address_(options.server != nullptr ? options.server : "127.0.0.1:50051"),
      endpoint_(Endpoint::Parse(address_)),
      token_(options.token != nullptr ? options.token : ""),
      open_(OpenBytes(options)),
      most_queued_(options.queue_frames > 0 ? options.queue_frames : 64),
      want_scores_(options.want_scores != 0),
      read_text_(options.read_text != 0),
      coarse_colour_(options.coarse_colour != 0),
      thread_([this] { Work(); }) {}

GameStream::~GameStream() {
  {
    const std::scoped_lock lock(mutex_);
    closing_by_ = Clock::now() + kClosingTime;
  }
  changed_.notify_all();
  thread_.join();
}

bool GameStream::HasRoom() const {
  size_t bytes = 0;
  for (const Item& waiting : queue_)
    bytes += waiting.bytes.size() + (waiting.loan != nullptr ? waiting.picture.bytes.size() : 0);
  return !server_missing_ && bytes <= kMostQueuedBytes;
}

void GameStream::AddLogAndText(const ImageView& picture, FrameFacts& facts) {
  facts.log = log_.substr(0, log_.rfind('\n', kMostLogInAFrame) + 1);
  log_.erase(0, facts.log.size());
  const double period = std::floor(facts.game_time / kTextSeconds);
  facts.whole = read_text_ && text_period_ != period && picture.bytes.size() <= kLargestRequest;
  text_period_ = period;
}

void GameStream::Log(std::string_view lines) {
  const std::scoped_lock lock(mutex_);
  while (!lines.empty() && log_.size() < kMostWaitingLog) {
    const size_t end = std::min(lines.find('\n'), lines.size());
    log_ += AsUtf8(lines.substr(0, std::min(end, kLongestLogLine))) + '\n';
    lines.remove_prefix(std::min(end + 1, lines.size()));
  }
}

int GameStream::Submit(const glitchwatch_frame& frame, Loan loan) {
  const double now = std::chrono::duration<double>(Clock::now() - start_).count();
  const std::scoped_lock in_order(submit_mutex_);
  std::unique_lock lock(mutex_);
  if (const char* problem = Problem(frame)) {
    CopyText(problem, status_.error);
    return GLITCHWATCH_INVALID;
  }
  has_game_time_ |= frame.game_time != 0;
  const ImageView picture = ViewOf(frame);
  Item item = {false,
               "",
               {status_.submitted++, has_game_time_ ? frame.game_time : now, now, loading_,
                frame.context != nullptr ? frame.context : ""},
               picture,
               frame.unshadowed};
  const bool too_large = frame.unshadowed != nullptr && 2 * picture.bytes.size() > kLargestRequest;
  if (too_large || !HasRoom() || queue_.size() >= most_queued_) {
    ++status_.dropped;
    return GLITCHWATCH_DROPPED;
  }
  AddLogAndText(picture, item.facts);
  const std::optional<InputForm> form = form_;
  const bool connected = status_.connected != 0;
  lock.unlock();

  if (loan != nullptr) {
    item.loan = std::move(loan);
  } else if (connected || frame.unshadowed != nullptr) {
    item.bytes = FrameBytes(item.facts, picture, frame.unshadowed, form);
  } else {  // The size to shrink to is not known yet.
    const auto copy =
        std::make_shared<std::vector<uint8_t>>(picture.bytes.begin(), picture.bytes.end());
    item.picture.bytes = *copy;
    item.loan = copy;
  }
  lock.lock();
  queue_.push_back(std::move(item));
  return GLITCHWATCH_QUEUED;
}

int GameStream::SubmitShot(std::string_view name, const glitchwatch_frame& picture) {
  const char* problem = Problem(picture);
  if (problem == nullptr && ViewOf(picture).bytes.size() > kLargestRequest)
    problem = "a shot is over 63 MiB";
  std::string bytes = problem == nullptr ? ShotBytes(name, ViewOf(picture)) : "";
  const std::scoped_lock lock(submit_mutex_, mutex_);
  if (problem != nullptr) {
    CopyText(problem, status_.error);
    return GLITCHWATCH_INVALID;
  }
  if (!HasRoom()) return GLITCHWATCH_DROPPED;
  queue_.push_back({false, std::move(bytes)});
  ++unkept_shots_;
  return GLITCHWATCH_QUEUED;
}

void GameStream::Cut() {
  const std::scoped_lock lock(submit_mutex_, mutex_);
  if (!server_missing_ && (queue_.empty() || !queue_.back().is_cut))
    queue_.push_back({true, CutBytes()});
}

void GameStream::SetLoading(bool loading) {
  const std::scoped_lock lock(mutex_);
  loading_ = loading;
}

bool GameStream::Poll(glitchwatch_result& result) {
  const std::scoped_lock lock(mutex_);
  if (results_.empty()) return false;
  result = results_.front();
  results_.pop_front();
  return true;
}

glitchwatch_status GameStream::Status() {
  const std::scoped_lock lock(mutex_);
  return status_;
}

bool GameStream::Flush(double seconds) {
  Cut();
  std::unique_lock lock(mutex_);
  const bool done = changed_.wait_for(
      lock, std::chrono::duration<double>(seconds > 0 ? std::min(seconds, 1e6) : 0), [this] {
        return server_missing_ ||
               (status_.connected != 0 && status_.scored + status_.dropped == status_.submitted &&
                open_events_.empty() && unkept_shots_ == 0);
      });
  return done && !server_missing_;
}

// Only this thread removes items, and adding to a deque moves none.
bool GameStream::PrepareOne() {
  std::unique_lock lock(mutex_);
  const auto waiting =
      std::ranges::find_if(queue_, [](const Item& item) { return item.loan != nullptr; });
  if (status_.connected == 0 || waiting == queue_.end()) return false;
  Item& item = *waiting;
  Loan loan = std::move(item.loan);
  const std::optional<InputForm> form = form_;
  lock.unlock();
  std::string bytes = FrameBytes(item.facts, item.picture, item.unshadowed, form);
  loan.reset();
  lock.lock();
  item.bytes = std::move(bytes);
  return true;
}

// Called with mutex_ held.
void GameStream::Report(const glitchwatch_result& result) {
  if (results_.size() == kMostResults) {
    const auto score = std::ranges::find(results_, GLITCHWATCH_SCORE, &glitchwatch_result::kind);
    results_.erase(score != results_.end() ? score : results_.begin());
  }
  results_.push_back(result);
}

void GameStream::Take(const Response& response) {
  const std::scoped_lock lock(mutex_);
  const glitchwatch_result& result = response.result;
  if (response.opened) {
    form_ = response.form;
    if (form_.has_value()) form_->split &= coarse_colour_;
    status_.connected = 1;
    status_.error[0] = '\0';
    server_missing_ = false;
  }
  if (response.shot_kept) --unkept_shots_;
  if (result.kind == GLITCHWATCH_SCORE) ++status_.scored;
  if (result.kind == GLITCHWATCH_EVENT_OPENED) open_events_[result.inspector] = result;
  if (result.kind == GLITCHWATCH_EVENT_CLOSED) open_events_.erase(result.inspector);
  if (result.kind != 0 && (want_scores_ || result.kind != GLITCHWATCH_SCORE)) Report(result);
  changed_.notify_all();
}

void GameStream::Converse(GrpcCall& call) {
  call.Send(open_);
  while (true) {
    const bool busy = PrepareOne();
    {
      const std::scoped_lock lock(mutex_);
      if (closing_by_.has_value() && (status_.connected == 0 || Clock::now() > *closing_by_))
        return;
      for (; status_.connected != 0 && !queue_.empty() && queue_.front().loan == nullptr &&
             call.unsent() < kMostUnsent;
           queue_.pop_front()) {
        call.Send(queue_.front().bytes);
      }
      if (closing_by_.has_value() && queue_.empty()) call.Finish();
    }
    call.Pump(busy ? 0 : kTickMilliseconds);
    while (const std::optional<std::string> reply = call.Receive()) Take(ParseResponse(*reply));
  }
}

void GameStream::GiveUp(std::string_view cause) {
  std::deque<Item> lost;  // Its loans end outside the locks.
  const std::scoped_lock lock(submit_mutex_, mutex_);
  lost.swap(queue_);
  status_.connected = 0;
  status_.dropped = status_.submitted - status_.scored;
  unkept_shots_ = 0;
  server_missing_ = true;
  CopyText(address_ + ": " + std::string(cause), status_.error);
  for (auto& [inspector, event] : open_events_) {
    event.kind = GLITCHWATCH_EVENT_CLOSED;
    Report(event);
  }
  open_events_.clear();
  changed_.notify_all();
}

// The pause doubles until a call has had a frame scored. A random part of it is left out, so that
// games that lost their server together do not all come back together.
void GameStream::Work() {
  std::minstd_rand random(static_cast<uint32_t>(start_.time_since_epoch().count()));
  for (auto pause = kFirstPause;; pause = std::min(2 * pause, kLongestPause)) {
    const int64_t scored = Status().scored;
    try {
      GrpcCall call(endpoint_, token_);
      Converse(call);
    } catch (const std::exception& error) {
      GiveUp(error.what());
    }
    std::unique_lock lock(mutex_);
    if (status_.scored > scored) pause = kFirstPause;
    const auto wait = pause * std::uniform_real_distribution(0.5, 1.0)(random);
    if (changed_.wait_for(lock, wait, [this] { return closing_by_.has_value(); })) return;
  }
}

}  // namespace glitchwatch
