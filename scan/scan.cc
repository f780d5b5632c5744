#include "scan/scan.h"

#include <algorithm>
#include <condition_variable>
#include <map>
#include <mutex>
#include <thread>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "base/stopwatch.h"
#include "media/find_recordings.h"
#include "opencv2/core/utility.hpp"
#include "report/output_folder.h"

namespace glitchwatch {
namespace {

// A recording that has been scanned holds two scratch files until those before it have been too.
constexpr size_t kMostAhead = 128;

// Scans recordings on any number of threads, and writes their results in order.
class Scanner {
 public:
  Scanner(std::vector<FoundRecording> recordings, const ScanOptions& options,
          const StreamOpener& open_stream, OutputFolder& output, const Progress& progress)
      : recordings_(std::move(recordings)),
        options_(options),
        open_stream_(open_stream),
        progress_(progress),
        output_(output) {}

  absl::Status Run() {
    {
      std::vector<std::jthread> others(std::clamp<size_t>(options_.jobs, 1, recordings_.size()) -
                                       1);
      for (std::jthread& other : others) other = std::jthread([this] { Work(); });
      Work();
    }
    return failure_;
  }

 private:
  using Record = std::unique_ptr<InputRecord>;

  void Work() {
    std::unique_lock lock(mutex_);
    while (true) {
      written_more_.wait(lock, [this] { return !failure_.ok() || taken_ < written_ + kMostAhead; });
      if (!failure_.ok() || taken_ == recordings_.size()) return;
      const size_t number = taken_++;
      lock.unlock();
      absl::StatusOr<Record> record =
          Catching(absl::StatusCode::kInternal, [&] { return ScanOne(number); });
      lock.lock();
      failure_.Update(record.status());
      if (record.ok()) waiting_[number] = *std::move(record);
      for (; failure_.ok() && waiting_.contains(written_); ++written_)
        failure_ = output_.Append(*waiting_.extract(written_).mapped());
      written_more_.notify_all();
    }
  }

  // An error ends the whole scan. The recording's own is in its record.
  absl::StatusOr<Record> ScanOne(size_t number) {
    GW_ASSIGN_OR_RETURN(Record record,
                        InputRecord::Create(options_.output, recordings_[number].path.string()));
    const std::string& name = record->summary().input;
    const absl::StatusOr<std::unique_ptr<FrameStream>> stream = Open(*record);
    if (number == 0) {
      GW_RETURN_IF_ERROR(stream.status());
      output_.SetModel((*stream)->model(), (*stream)->thresholds());
    }
    absl::Status status;
    absl::Status streamed = stream.status();
    if (stream.ok()) {
      record->SetThresholds((*stream)->thresholds());
      status = Feed(number, **stream, *record);
      streamed = (*stream)->Finish();
    }
    if (progress_.StopRequested()) return absl::CancelledError("stopped; no results were written");
    status.Update(About(name, streamed));
    record->End(status);
    const std::scoped_lock lock(mutex_);
    if (absl::IsUnavailable(streamed)) server_lost_ = streamed;
    return record;
  }

  absl::StatusOr<std::unique_ptr<FrameStream>> Open(InputRecord& record) {
    {
      const std::scoped_lock lock(mutex_);
      GW_RETURN_IF_ERROR(server_lost_);  // Each would wait as long again.
    }
    return open_stream_(record.summary().input,
                        [&record](const Result& result) { record.Add(result); });
  }

  absl::Status Feed(size_t number, FrameStream& stream, InputRecord& record) {
    GW_RETURN_IF_ERROR(recordings_[number].status);
    GW_ASSIGN_OR_RETURN(const std::unique_ptr<Recording> recording,
                        Recording::Open(recordings_[number].path, options_.image_rate));
    const std::string& name = record.summary().input;
    const Stopwatch stopwatch;
    const int64_t expected = recording->expected_frames().value_or(0);
    return ForEachFrame(*recording, progress_, [&](const DecodedFrame& frame) {
      record.OfferPicture(frame.image);
      GW_RETURN_IF_ERROR(About(name, stream.Push(frame.View())));
      Progress::Update update = {absl::StrFormat("Scanning %s (%d of %d), frame %d", name,
                                                 number + 1, recordings_.size(), frame.index)};
      if (frame.index < expected)
        update.seconds_left =
            stopwatch.Seconds() *
            (static_cast<double>(expected) / static_cast<double>(frame.index + 1) - 1);
      const std::scoped_lock lock(mutex_);
      if (number == written_) progress_.update(update);
      return absl::OkStatus();
    });
  }

  const std::vector<FoundRecording> recordings_;
  const ScanOptions& options_;
  const StreamOpener& open_stream_;
  const Progress& progress_;

  std::mutex mutex_;  // Guards all below.
  std::condition_variable written_more_;
  OutputFolder& output_;
  size_t taken_ = 0;
  size_t written_ = 0;
  std::map<size_t, Record> waiting_;
  absl::Status server_lost_;
  absl::Status failure_;
};

}  // namespace

absl::StatusOr<Summary> Scan(const ScanOptions& options, const StreamOpener& open_stream,
                             const Progress& progress) {
  cv::setNumThreads(0);  // The cores belong to the scorer.
  std::vector<FoundRecording> recordings = FindRecordings(options.inputs);
  if (recordings.empty()) return absl::InvalidArgumentError("no input was given");
  GW_ASSIGN_OR_RETURN(OutputFolder output, OutputFolder::Create(options.output));
  GW_RETURN_IF_ERROR(Scanner(std::move(recordings), options, open_stream, output, progress).Run());
  GW_RETURN_IF_ERROR(output.Commit());
  return output.summary();
}

}  // namespace glitchwatch
