#include "tools/gpu/serve.h"

#include <algorithm>
#include <future>
#include <latch>
#include <mutex>

#include "models/scoring/batcher.h"
#include "models/scoring/choose_scorer.h"
#include "models/scoring/evidence.h"
#include "models/scoring/made_up_frames.h"

namespace glitchwatch {
namespace {

constexpr int kLoop = 12;       // Each stream plays so many frames, over and over.
constexpr int kUnanswered = 4;  // Frames that each stream sends before it waits.

// Frame `t` of the loop is frame `t` of the result, which goes on for one window more.
std::vector<CachedFrame> Loop(const Model& model) {
  std::vector<CachedFrame> frames = MadeUpFrames(model.spec, kLoop);
  frames.front().previous = frames.back().image;
  for (int t = 0; t < kLoop; ++t) {
    frames[t].colour = std::make_shared<Image>(MadeUpFrame(model.appearance->size, 3, t));
    frames[t].due = t % model.appearance->step == 0;
  }
  for (int t = 0; t < model.spec.window - 1; ++t) frames.push_back(frames[t]);
  return frames;
}

absl::StatusOr<std::shared_ptr<Batcher>> LoadBatcher(const Model& model, const Compute& compute) {
  GW_ASSIGN_OR_RETURN(ChosenScorer chosen, ChooseScorer(model, compute));
  if (!chosen.warning.empty()) return absl::InternalError(chosen.warning);
  return std::make_shared<Batcher>(std::move(chosen.scorer), compute);
}

bool Agrees(const RawScore& got, const RawScore& wanted) {
  constexpr double kAllowed = 0.1;
  const auto [values, heat, embedding] = CompareScores({&got, 1}, {&wanted, 1});
  if (std::max({values, heat, embedding}) > kAllowed) return false;
  // One that is barely doubted may be compared in one batch and not in another.
  if (got.evidence == nullptr || wanted.evidence == nullptr)
    return got.evidence == wanted.evidence || std::abs(wanted.fault) < 2 * kAllowed;
  const auto hottest = [](const RawScore& score) {
    return HottestMean(score.evidence->log_odds, 0.1);
  };
  return std::abs(hottest(got) - hottest(wanted)) < kAllowed * (10 + std::abs(hottest(wanted)));
}

struct PlayedStream {
  std::shared_ptr<Batcher> batcher;
  int first = 0;  // Its place in the loop, when it began.
  int sent = 0;
  std::shared_ptr<Batcher::StreamQueue> queue = std::make_shared<Batcher::StreamQueue>();
  Batcher::Window window;
};

class Player {
 public:
  // `wanted` has the score of each window of `frames`.
  Player(std::vector<CachedFrame> frames, std::vector<RawScore> wanted, int window)
      : frames_(std::move(frames)), wanted_(std::move(wanted)), window_(window) {}

  absl::Status Round(std::span<PlayedStream> streams) {
    std::latch answered(std::ssize(streams) * kUnanswered);
    for (int i = 0; i < kUnanswered; ++i) {
      for (PlayedStream& stream : streams) Send(stream, answered);
    }
    answered.wait();
    return status_;
  }

  std::vector<double>& latencies() { return latencies_; }

 private:
  void Send(PlayedStream& stream, std::latch& answered) {
    const int t = stream.first + stream.sent++;
    stream.window.resize(window_ + 1, std::make_shared<CachedFrame>(frames_[t % kLoop]));
    stream.window.erase(stream.window.begin());
    const RawScore* wanted = stream.sent < window_ ? nullptr : &wanted_[(t + 1 - window_) % kLoop];
    stream.batcher->Submit(
        stream.queue, stream.window,
        [this, wanted, &answered, waiting = Stopwatch()](const absl::StatusOr<RawScore>& score) {
          const bool wrong = score.ok() && wanted != nullptr && !Agrees(*score, *wanted);
          {
            const std::scoped_lock lock(mutex_);
            latencies_.push_back(waiting.Seconds());
            status_.Update(wrong ? absl::InternalError("a score differs from the CPU's")
                                 : score.status());
          }
          answered.count_down();
        });
  }

  const std::vector<CachedFrame> frames_;
  const std::vector<RawScore> wanted_;
  const int window_;
  std::mutex mutex_;  // Two batchers answer during the reload.
  std::vector<double> latencies_;
  absl::Status status_;
};

}  // namespace

absl::StatusOr<std::vector<Speed>> ServeStreams(const Model& model, const Compute& compute,
                                                int streams, double seconds) {
  GW_ASSIGN_OR_RETURN(const ChosenScorer reference, ChooseScorer(model, {}));
  GW_ASSIGN_OR_RETURN(std::vector<RawScore> wanted,
                      ScoreAll(*reference.scorer, Loop(model), model.spec.window, 1));
  // An untrained network's evidence magnifies every rounding, so it is held to this very device's.
  GW_ASSIGN_OR_RETURN(const ChosenScorer here, ChooseScorer(model, compute));
  GW_ASSIGN_OR_RETURN(const std::vector<RawScore> alone,
                      ScoreAll(*here.scorer, Loop(model), model.spec.window, 1));
  for (size_t i = 0; i < wanted.size(); ++i) wanted[i].evidence = alone[i].evidence;
  Player player(Loop(model), std::move(wanted), model.spec.window);
  GW_ASSIGN_OR_RETURN(std::shared_ptr<Batcher> batcher, LoadBatcher(model, compute));
  std::vector<PlayedStream> played(streams);
  for (int i = 0; i < streams; ++i) played[i] = {batcher, i};
  const auto play_for = [&](double length) {
    const Stopwatch stopwatch;
    while (stopwatch.Seconds() < length || played.back().sent <= model.spec.window)
      GW_RETURN_IF_ERROR(player.Round(played));
    return absl::OkStatus();
  };

  const Stopwatch stopwatch;
  GW_RETURN_IF_ERROR(play_for(seconds / 2));
  auto loading = std::async(std::launch::async, [&] { return LoadBatcher(model, compute); });
  while (loading.wait_for(std::chrono::seconds(0)) != std::future_status::ready)
    GW_RETURN_IF_ERROR(player.Round(played));
  GW_ASSIGN_OR_RETURN(batcher, loading.get());
  for (int i = 0; i < streams; ++i) {
    played[i] = {batcher, i};
    if (i % 16 == 15) GW_RETURN_IF_ERROR(player.Round(played));
  }
  GW_RETURN_IF_ERROR(play_for(seconds / 2));

  std::vector<double>& latencies = player.latencies();
  const double rate = static_cast<double>(latencies.size()) / stopwatch.Seconds();
  std::ranges::sort(latencies);
  return std::vector<Speed>{{absl::StrCat("serve_streams_", streams), rate, "frames/s"},
                            {"latency_p50", 1e3 * latencies[latencies.size() / 2], "ms"},
                            {"latency_p99", 1e3 * latencies[latencies.size() * 99 / 100], "ms"}};
}

}  // namespace glitchwatch
