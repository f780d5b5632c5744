#include "pipeline/local_stream.h"

#include <utility>

#include "absl/synchronization/mutex.h"
#include "absl/synchronization/notification.h"
#include "base/status.h"
#include "pipeline/pipeline.h"

namespace glitchwatch {
namespace {

class LocalStream final : public FrameStream {
 public:
  LocalStream(Engine& engine, const Thresholds& thresholds, ResultCallback on_result)
      : model_(engine.model().Info()),
        thresholds_(thresholds),
        on_result_(std::move(on_result)),
        room_(engine.frames_in_flight()),
        pipeline_(engine, thresholds,
                  {.result = [this](Result result) { OnResult(std::move(result)); },
                   .failed = [this](absl::Status status) { OnFailure(std::move(status)); },
                   .finished = [this] { finished_.Notify(); }}) {}

  ~LocalStream() override { Finish().IgnoreError(); }

  const ModelInfo& model() const override { return model_; }
  const Thresholds& thresholds() const override { return thresholds_; }

  absl::Status Push(const Frame& frame) override {
    {
      const auto may_push = [this]() ABSL_SHARED_LOCKS_REQUIRED(mutex_) {
        return room_ > 0 || !failure_.ok();
      };
      const absl::MutexLock lock(mutex_, absl::Condition(&may_push));
      GW_RETURN_IF_ERROR(failure_);
    }
    GW_RETURN_IF_ERROR(CheckOpen());
    GW_RETURN_IF_ERROR(pipeline_.Push(frame));
    const absl::MutexLock lock(mutex_);
    --room_;
    return absl::OkStatus();
  }

  absl::Status Cut() override {
    GW_RETURN_IF_ERROR(CheckOpen());
    pipeline_.Cut();
    return absl::OkStatus();
  }

  absl::Status Finish() override {
    if (CheckOpen().ok()) pipeline_.Finish();
    finished_.WaitForNotification();
    const absl::MutexLock lock(mutex_);
    return failure_;
  }

 private:
  absl::Status CheckOpen() const {
    return finished_.HasBeenNotified() ? absl::FailedPreconditionError("the stream has finished")
                                       : absl::OkStatus();
  }

  void OnResult(Result result) {
    const bool is_score = std::holds_alternative<Score>(result);
    on_result_(std::move(result));
    const absl::MutexLock lock(mutex_);
    if (is_score) ++room_;
  }

  void OnFailure(absl::Status status) {
    const absl::MutexLock lock(mutex_);
    failure_ = std::move(status);
  }

  const ModelInfo model_;
  const Thresholds thresholds_;
  const ResultCallback on_result_;
  absl::Mutex mutex_;
  int room_ ABSL_GUARDED_BY(mutex_);
  absl::Status failure_ ABSL_GUARDED_BY(mutex_);
  absl::Notification finished_;
  Pipeline pipeline_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<FrameStream>> OpenLocalStream(Engine& engine,
                                                             double false_alarms_per_hour,
                                                             ResultCallback on_result) {
  GW_ASSIGN_OR_RETURN(const Thresholds thresholds,
                      ChooseThresholds(engine.model().calibration, false_alarms_per_hour));
  return std::make_unique<LocalStream>(engine, thresholds, std::move(on_result));
}

}  // namespace glitchwatch
