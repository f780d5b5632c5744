#ifndef GLITCHWATCH_MODELS_SCORING_BATCHER_H_
#define GLITCHWATCH_MODELS_SCORING_BATCHER_H_

#include <atomic>
#include <condition_variable>
#include <cstdint>
#include <deque>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <span>
#include <thread>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "absl/functional/function_ref.h"
#include "absl/status/statusor.h"
#include "base/stopwatch.h"
#include "models/compute.h"
#include "models/scoring/scorer.h"

namespace glitchwatch {

// Scores the windows of many streams in shared batches, and delivers the scores, on its own
// threads. A free worker takes whatever is waiting, one window from each stream in turn, so batches
// grow with the load and an idle batcher adds no delay. No stream waits for another's delivery. It
// sets no limit on waiting work: each stream bounds its own.
class Batcher {
 public:
  // Oldest first. The last frame is new; each other was the last of an earlier window in its queue.
  using Window = std::vector<std::shared_ptr<CachedFrame>>;
  // Called on a worker, one at a time and in the order of Submit within a queue.
  using Done = absl::AnyInvocable<void(absl::StatusOr<RawScore>) &&>;

  // One stream's queue.
  class StreamQueue {
    friend class Batcher;
    struct Job {
      Window window;
      Done done;
      Stopwatch waiting;
      uint64_t number = 0;
      std::optional<absl::StatusOr<RawScore>> score;
    };
    bool HasScoreToDeliver() const { return !jobs_.empty() && jobs_.front().score.has_value(); }

    std::deque<Job> jobs_;  // Until they are delivered.
    // Each counts jobs from the first.
    uint64_t submitted_ = 0;
    uint64_t taken_ = 0;
    uint64_t encoded_ = 0;
    bool delivering_ = false;  // It is in scored_queues_, or a worker has taken it from there.
  };

  // How one batch went. Told on a worker, before its results are.
  struct Report {
    std::vector<double> queue_seconds;  // One for each window.
    double scoring_seconds = 0;
  };
  using Observer = std::function<void(const Report&)>;

  // With no scorer, every window must be empty.
  Batcher(std::unique_ptr<Scorer> scorer, const Compute& compute);
  // Finishes the work that was submitted.
  ~Batcher();

  // Never waits. An empty window is not scored: `done` gets an empty score in its turn.
  void Submit(const std::shared_ptr<StreamQueue>& queue, Window window, Done done);

  // The same, but done on this thread before it returns. A stream uses one or the other.
  void RunHere(Window window, Done done);

  void Observe(Observer observer);

 private:
  struct Taken {
    std::shared_ptr<StreamQueue> queue;  // Null for RunHere.
    StreamQueue::Job* job;
  };
  using Lock = std::unique_lock<std::mutex>;

  void Work();
  // These two let go of the lock while they work.
  void ScoreBatch(Lock& lock);
  void Deliver(Lock& lock);
  bool CanScore() const { return free_scorers_ > 0 && !waiting_queues_.empty(); }
  std::vector<Taken> Take();
  // One for each job.
  std::vector<absl::StatusOr<RawScore>> ScoresOf(std::span<const Taken> batch,
                                                 const Observer& observer);
  absl::StatusOr<std::vector<RawScore>> Score(std::span<const Taken> batch, Report& report);
  // A window may hold frames that an earlier batch is still encoding.
  void AwaitEarlierFrames(std::span<const Taken> batch);
  // Calls work(first, count) until all are done. When memory runs out, batches shrink for good.
  absl::Status InPieces(size_t total, absl::FunctionRef<absl::Status(size_t, size_t)> work);

  const std::unique_ptr<Scorer> scorer_;
  std::atomic<int> largest_batch_;
  std::mutex mutex_;  // Guards all below, and the queues.
  std::condition_variable work_came_;
  std::condition_variable frames_encoded_;
  Observer observer_;
  std::deque<std::shared_ptr<StreamQueue>> waiting_queues_;
  std::deque<std::shared_ptr<StreamQueue>> scored_queues_;
  int free_scorers_;  // How many more batches may run at once.
  bool stopping_ = false;
  std::vector<std::jthread> workers_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_SCORING_BATCHER_H_
