#include "eval/timing/load.h"

#include <algorithm>
#include <chrono>
#include <cmath>
#include <deque>
#include <memory>
#include <mutex>
#include <thread>

#include "absl/strings/str_cat.h"
#include "base/status.h"
#include "frame/shrink.h"
#include "frame/split_picture.h"
#include "media/recording.h"

namespace glitchwatch {
namespace {

using Clock = std::chrono::steady_clock;

constexpr size_t kMostFrames = 900;

std::vector<Image> SlidingPattern(const ModelInfo& model) {
  std::vector<Image> frames(90, Image::Black(model.input_size, model.channels));
  const size_t row = static_cast<size_t>(model.input_size.width) * model.channels;
  for (size_t t = 0; t < frames.size(); ++t) {
    for (size_t i = 0; i < frames[t].pixels.size(); ++i) {
      const size_t y = i / row;
      frames[t].pixels[i] =
          static_cast<uint8_t>(90 + 50 * std::sin(0.2 * static_cast<double>(i % row + t)) *
                                        std::cos(0.3 * static_cast<double>(y)));
    }
  }
  return frames;
}

absl::StatusOr<std::vector<Image>> LoadFrames(const std::filesystem::path& input,
                                              const ModelInfo& model) {
  GW_RETURN_IF_ERROR(ValidateSize(model.input_size));
  if (input.empty()) return SlidingPattern(model);
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Recording> recording, Recording::Open(input));
  std::vector<Image> frames;
  while (frames.size() < kMostFrames) {
    GW_ASSIGN_OR_RETURN(const std::optional<DecodedFrame> frame, recording->Next());
    if (!frame.has_value()) break;
    frames.push_back(Shrink(frame->image.View(), model.input_size, model.channels));
  }
  if (frames.empty()) return About(input.string(), absl::InvalidArgumentError("has no frames"));
  return frames;
}

// As a client would send them, so that the load generator's own work is small.
std::vector<Frame> ReadyToSend(std::vector<Image> pictures, bool split) {
  std::vector<Frame> frames;
  for (Image& picture : pictures) {
    if (split) {
      const auto parts = std::make_shared<SplitPicture>(SplitPicture::Of(picture.View()));
      frames.push_back({.image = parts->gray, .colours = parts->colours, .owner = parts});
    } else {
      const HeldPixels whole = HeldPixels::Of(std::move(picture));
      frames.push_back({.image = whole, .owner = whole.owner});
    }
  }
  return frames;
}

Clock::duration After(double seconds) {
  return std::chrono::duration_cast<Clock::duration>(std::chrono::duration<double>(seconds));
}

// One game.
class Player {
 public:
  absl::Status Open(const Client& client, StreamOptions options) {
    options.on_reconnect = [this](const absl::Status&) { ++result_.reconnects; };
    GW_ASSIGN_OR_RETURN(
        stream_, client.OpenStream(options, [this](const Result& result) { OnResult(result); }));
    return absl::OkStatus();
  }

  const ModelInfo& model() const { return stream_->model(); }

  void Play(std::span<const Frame> frames, const LoadOptions& options, Clock::time_point start,
            const Progress& progress) {
    const Clock::time_point end = start + After(options.seconds);
    const bool paced = options.rate > 0;
    const auto wanted =
        paced ? static_cast<int64_t>(std::ceil(options.seconds * options.rate)) : INT64_MAX;
    absl::Status status;
    for (int64_t i = 0; status.ok() && i < wanted && !progress.StopRequested(); ++i) {
      const Clock::time_point due =
          paced ? start + After(static_cast<double>(i) / options.rate) : Clock::now();
      std::this_thread::sleep_until(due);
      if (Clock::now() > end + After(paced ? 0.25 : 0)) {
        result_.held_back = paced ? wanted - i : 0;
        break;
      }
      {
        const std::scoped_lock lock(mutex_);
        due_.push_back(due);
      }
      if (i % std::ssize(frames) == 0) status = stream_->Cut();
      Frame frame = frames[i % frames.size()];
      frame.index = i;
      frame.time = static_cast<double>(i) / model().frame_rate;
      status.Update(stream_->Push(frame));
      if (status.ok()) ++result_.sent;
    }
    status.Update(stream_->Finish());
    if (!status.ok()) result_.failures.push_back(status);
  }

  void AddTo(LoadResult& total) const {
    for (const auto count : {&LoadResult::sent, &LoadResult::scored, &LoadResult::held_back,
                             &LoadResult::events, &LoadResult::reconnects})
      total.*count += result_.*count;
    total.failures.insert(total.failures.end(), result_.failures.begin(), result_.failures.end());
    total.latencies.insert(total.latencies.end(), result_.latencies.begin(),
                           result_.latencies.end());
  }

 private:
  void OnResult(const Result& result) {
    if (std::holds_alternative<EventClosed>(result)) ++result_.events;
    const Score* score = std::get_if<Score>(&result);
    if (score == nullptr || score->frame != result_.scored) return;
    ++result_.scored;
    const std::scoped_lock lock(mutex_);
    result_.latencies.push_back(std::chrono::duration<float>(Clock::now() - due_.front()).count());
    due_.pop_front();
  }

  LoadResult result_;
  std::mutex mutex_;
  std::deque<Clock::time_point> due_;  // Of the frames with no score yet.
  std::unique_ptr<FrameStream> stream_;
};

}  // namespace

std::optional<double> LoadResult::Percentile(double percent) const {
  if (latencies.empty()) return std::nullopt;
  return latencies[static_cast<size_t>(
      std::ceil(percent / 100 * static_cast<double>(latencies.size() - 1)))];
}

absl::StatusOr<LoadResult> GenerateLoad(const std::function<absl::StatusOr<Client>()>& connect,
                                        const LoadOptions& options, const Progress& progress) {
  std::deque<Player> players(options.streams);
  StreamOptions stream = options.stream;
  for (size_t i = 0; i < players.size(); ++i) {
    GW_ASSIGN_OR_RETURN(const Client client, connect());
    stream.name = absl::StrCat("bench ", i + 1);
    GW_RETURN_IF_ERROR(players[i].Open(client, stream));
  }
  LoadResult total = {.model = players.front().model()};
  GW_ASSIGN_OR_RETURN(std::vector<Image> pictures, LoadFrames(options.input, total.model));
  const std::vector<Frame> frames = ReadyToSend(
      std::move(pictures), stream.coarse_colour && total.model.colour_block == kColourBlock &&
                               total.model.channels == 3 &&
                               total.model.input_size.width % kColourBlock == 0);
  progress.note(absl::StrCat("Playing for ", options.seconds, " seconds."));

  const Clock::time_point start = Clock::now();
  {
    std::vector<std::jthread> threads;
    for (Player& player : players) {
      // Real games are not in step with each other.
      const double phase =
          options.rate > 0 ? static_cast<double>(threads.size()) / options.streams / options.rate
                           : 0;
      threads.emplace_back(
          [&, phase] { player.Play(frames, options, start + After(phase), progress); });
    }
  }
  total.seconds = std::chrono::duration<double>(Clock::now() - start).count();
  for (const Player& player : players) player.AddTo(total);
  std::ranges::sort(total.latencies);
  return total;
}

}  // namespace glitchwatch
