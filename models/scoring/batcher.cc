#include "models/scoring/batcher.h"

#include <algorithm>
#include <ranges>
#include <utility>

#include "base/status.h"

namespace glitchwatch {

// The network is too small to split one operation among cores; whole batches run side by side.
Batcher::Batcher(std::unique_ptr<Scorer> scorer, const Compute& compute)
    : scorer_(std::move(scorer)),
      largest_batch_(scorer_ != nullptr ? scorer_->largest_batch() : 1),
      free_scorers_(compute.cuda_device.has_value() ? kGpuWorkers : compute.threads) {
  // Those that wait for a GPU need no core.
  const int workers = compute.threads + (compute.cuda_device.has_value() ? kGpuWorkers : 0);
  for (int i = 0; i < workers; ++i) workers_.emplace_back([this] { Work(); });
}

Batcher::~Batcher() {
  {
    const std::scoped_lock lock(mutex_);
    stopping_ = true;
  }
  work_came_.notify_all();
  workers_.clear();
}

void Batcher::Submit(const std::shared_ptr<StreamQueue>& queue, Window window, Done done) {
  Lock lock(mutex_);
  // If jobs were waiting already, a worker has been told, or will look when it is free.
  const bool could_score = CanScore();
  if (queue->taken_ == queue->submitted_) waiting_queues_.push_back(queue);
  queue->jobs_.push_back({std::move(window), std::move(done), {}, queue->submitted_++});
  const bool news = !could_score && CanScore();
  lock.unlock();
  if (news) work_came_.notify_one();
}

void Batcher::RunHere(Window window, Done done) {
  Lock lock(mutex_);
  const Observer observer = observer_;
  lock.unlock();
  thread_local bool limited = false;  // Once, since it empties LibTorch's caches.
  if (!std::exchange(limited, true)) SetThreadsPerOperation(1);
  StreamQueue::Job job = {std::move(window)};
  std::move(done)(std::move(ScoresOf(std::array{Taken{nullptr, &job}}, observer).front()));
}

void Batcher::Observe(Observer observer) {
  const std::scoped_lock lock(mutex_);
  observer_ = std::move(observer);
}

void Batcher::Work() {
  SetThreadsPerOperation(1);
  Lock lock(mutex_);
  while (true) {
    work_came_.wait(lock, [this] { return stopping_ || !scored_queues_.empty() || CanScore(); });
    if (!scored_queues_.empty()) {
      Deliver(lock);
    } else if (CanScore()) {
      ScoreBatch(lock);
    } else {
      return;  // Whatever is left falls to the workers that are busy.
    }
  }
}

std::vector<Batcher::Taken> Batcher::Take() {
  std::vector<Taken> batch;
  for (int room = largest_batch_; room > 0 && !waiting_queues_.empty();) {
    std::shared_ptr<StreamQueue> queue = std::move(waiting_queues_.front());
    waiting_queues_.pop_front();
    StreamQueue::Job& job = queue->jobs_[queue->taken_++ - queue->jobs_.front().number];
    if (!job.window.empty()) --room;
    if (queue->taken_ < queue->submitted_) waiting_queues_.push_back(queue);
    batch.push_back({std::move(queue), &job});
  }
  return batch;
}

void Batcher::ScoreBatch(Lock& lock) {
  --free_scorers_;
  const std::vector<Taken> batch = Take();
  const Observer observer = observer_;
  const bool more = CanScore();
  lock.unlock();
  if (more) work_came_.notify_one();
  std::vector<absl::StatusOr<RawScore>> scores = ScoresOf(batch, observer);
  lock.lock();
  ++free_scorers_;
  for (size_t i = 0; i < batch.size(); ++i) {
    const auto& [queue, job] = batch[i];
    job->score = std::move(scores[i]);
    if (queue->HasScoreToDeliver() && !std::exchange(queue->delivering_, true))
      scored_queues_.push_back(queue);
  }
}

void Batcher::Deliver(Lock& lock) {
  std::shared_ptr<StreamQueue> queue = std::move(scored_queues_.front());
  scored_queues_.pop_front();
  std::vector<StreamQueue::Job> jobs;
  for (; queue->HasScoreToDeliver(); queue->jobs_.pop_front())
    jobs.push_back(std::move(queue->jobs_.front()));
  // Each worker that wakes passes the word on, so none pays for waking them all.
  const bool more = !scored_queues_.empty() || CanScore();
  lock.unlock();
  if (more) work_came_.notify_one();
  for (StreamQueue::Job& job : jobs) std::move(job.done)(*std::move(job.score));
  jobs.clear();
  lock.lock();
  queue->delivering_ = queue->HasScoreToDeliver();
  if (queue->delivering_) scored_queues_.push_back(std::move(queue));
}

void Batcher::AwaitEarlierFrames(std::span<const Taken> batch) {
  if (batch.front().queue == nullptr) return;
  Lock lock(mutex_);
  for (const Taken& taken : batch) {
    frames_encoded_.wait(lock, [&taken] { return taken.queue->encoded_ == taken.job->number; });
    ++taken.queue->encoded_;
  }
  lock.unlock();
  frames_encoded_.notify_all();
}

absl::Status Batcher::InPieces(size_t total, absl::FunctionRef<absl::Status(size_t, size_t)> work) {
  for (size_t first = 0; first < total;) {
    const size_t count = std::min<size_t>(total - first, largest_batch_);
    const absl::Status status = work(first, count);
    if (absl::IsResourceExhausted(status) && count > 1) {
      largest_batch_ = static_cast<int>(count / 2);
      continue;
    }
    GW_RETURN_IF_ERROR(status);
    first += count;
  }
  return absl::OkStatus();
}

absl::StatusOr<std::vector<RawScore>> Batcher::Score(std::span<const Taken> batch, Report& report) {
  std::vector<CachedFrame*> fresh;
  std::vector<Scorer::Window> windows;
  for (const auto& [queue, job] : batch) {
    if (job->window.empty()) continue;
    report.queue_seconds.push_back(job->waiting.Seconds());
    fresh.push_back(job->window.back().get());
    Scorer::Window& window = windows.emplace_back(job->window.size());
    std::ranges::transform(job->window, window.begin(),
                           [](const auto& frame) { return frame.get(); });
  }
  const absl::Status encoded = InPieces(fresh.size(), [&](size_t first, size_t count) {
    return scorer_->Encode(std::span(fresh).subspan(first, count));
  });
  AwaitEarlierFrames(batch);
  GW_RETURN_IF_ERROR(encoded);
  const auto unencoded = [](const CachedFrame* frame) { return frame->encoding == nullptr; };
  if (std::ranges::any_of(windows | std::views::join, unencoded))
    return absl::InternalError("a frame of the window was not encoded");

  std::vector<RawScore> scores;
  GW_RETURN_IF_ERROR(InPieces(windows.size(), [&](size_t first, size_t count) -> absl::Status {
    GW_ASSIGN_OR_RETURN(std::vector<RawScore> some,
                        scorer_->Score(std::span(windows).subspan(first, count)));
    std::ranges::move(some, std::back_inserter(scores));
    return absl::OkStatus();
  }));
  return scores;
}

std::vector<absl::StatusOr<RawScore>> Batcher::ScoresOf(std::span<const Taken> batch,
                                                        const Observer& observer) {
  const Stopwatch stopwatch;
  Report report;
  absl::StatusOr<std::vector<RawScore>> scores = Score(batch, report);
  report.scoring_seconds = stopwatch.Seconds();
  if (observer && scores.ok() && !scores->empty()) observer(report);
  std::vector<absl::StatusOr<RawScore>> each(batch.size(), RawScore());
  for (size_t i = 0, next = 0; i < batch.size(); ++i) {
    if (batch[i].job->window.empty()) continue;
    each[i] =
        scores.ok() ? absl::StatusOr<RawScore>(std::move((*scores)[next++])) : scores.status();
  }
  return each;
}

}  // namespace glitchwatch
