#include "detect/pipeline/local_stream.h"

#include <condition_variable>
#include <mutex>
#include <utility>

#include "base/status.h"
#include "detect/pipeline/pipeline.h"

namespace glitchwatch {
namespace {

class LocalStream final : public FrameStream {
 public:
  LocalStream(Engine& engine, const Thresholds& thresholds, const Context& tags,
              ResultCallback on_result)
      : model_(engine.Info()),
        thresholds_(thresholds),
        on_result_(std::move(on_result)),
        room_(engine.frames_in_flight()),
        pipeline_(
            engine, thresholds,
            {.result = [this](Result result) { OnResult(std::move(result)); },
             .failed = [this](const absl::Status& status) { Update([&] { failure_ = status; }); },
             .finished = [this] { Update([this] { finished_ = true; }); }},
            {.tags = tags,
             .on_pushers_thread =
                 engine.compute().threads == 1 && !engine.compute().cuda_device.has_value()}) {}

  ~LocalStream() override { Finish().IgnoreError(); }

  const ModelInfo& model() const override { return model_; }
  const Thresholds& thresholds() const override { return thresholds_; }

  absl::Status Push(const Frame& frame) override {
    {
      std::unique_lock lock(mutex_);
      changed_.wait(lock, [this] { return room_ > 0 || !failure_.ok(); });
      GW_RETURN_IF_ERROR(failure_);
    }
    GW_RETURN_IF_ERROR(CheckOpen());
    GW_RETURN_IF_ERROR(pipeline_.Push(frame));
    Update([this] { --room_; });
    return absl::OkStatus();
  }

  absl::Status Cut() override {
    GW_RETURN_IF_ERROR(CheckOpen());
    pipeline_.Cut();
    return absl::OkStatus();
  }

  absl::Status Finish() override {
    if (!std::exchange(finishing_, true)) pipeline_.Finish();
    std::unique_lock lock(mutex_);
    changed_.wait(lock, [this] { return finished_; });
    return failure_;
  }

 private:
  absl::Status CheckOpen() const {
    return finishing_ ? absl::FailedPreconditionError("the stream has finished") : absl::OkStatus();
  }

  void OnResult(Result result) {
    const bool is_score = std::holds_alternative<Score>(result);
    on_result_(std::move(result));
    if (is_score) Update([this] { ++room_; });
  }

  template <typename Change>
  void Update(Change change) {
    const std::scoped_lock lock(mutex_);
    change();
    changed_.notify_all();
  }

  const ModelInfo model_;
  const Thresholds thresholds_;
  const ResultCallback on_result_;
  bool finishing_ = false;
  std::mutex mutex_;
  std::condition_variable changed_;
  int room_;
  absl::Status failure_;
  bool finished_ = false;
  Pipeline pipeline_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<FrameStream>> OpenLocalStream(Engine& engine,
                                                             double false_alarms_per_hour,
                                                             ResultCallback on_result,
                                                             const Context& tags) {
  GW_ASSIGN_OR_RETURN(const Thresholds thresholds,
                      ChooseThresholds(engine.model().calibration, false_alarms_per_hour));
  return std::make_unique<LocalStream>(engine, thresholds, tags, std::move(on_result));
}

}  // namespace glitchwatch
