#include "capture/recorder.h"

#include <fcntl.h>

#include "absl/strings/str_format.h"
#include "base/files/descriptor.h"
#include "base/status.h"
#include "detect/log/log_file.h"

namespace glitchwatch {
namespace {

constexpr uint64_t kLargestLog = 64 << 20;

// Making the log claims the stem, also against a run that starts at the same moment.
absl::StatusOr<std::string> ClaimStem(const StemChooser& choose) {
  for (size_t taken = 0;; ++taken) {
    std::string stem = choose(taken);
    if (std::error_code ignored; std::filesystem::exists(stem + ".mp4", ignored)) continue;
    const Descriptor log(
        open((stem + ".log").c_str(), O_CREAT | O_EXCL | O_WRONLY | O_CLOEXEC, 0666));
    if (log.get() >= 0) return stem;
    if (errno != EEXIST) return absl::ErrnoToStatus(errno, stem + ".log: cannot be written");
  }
}

}  // namespace

absl::StatusOr<std::unique_ptr<Recorder>> Recorder::Create(const StemChooser& choose,
                                                           bool repeatable) {
  std::string stem = choose(0);
  GW_RETURN_IF_ERROR(PrepareToWrite(stem + ".log"));
  if (!repeatable) {
    GW_ASSIGN_OR_RETURN(stem, ClaimStem(choose));
  }
  GW_ASSIGN_OR_RETURN(AtomicFile log, AtomicFile::Create(stem + ".log"));
  GW_ASSIGN_OR_RETURN(AtomicFile times, AtomicFile::Create(stem + ".frames.csv"));
  times.Write("frame,time\n");
  if (!repeatable) {
    GW_RETURN_IF_ERROR(log.Commit());
    GW_RETURN_IF_ERROR(times.Commit());
  }
  return std::unique_ptr<Recorder>(
      new Recorder(std::move(stem), std::move(log), std::move(times), repeatable));
}

Recorder::Recorder(std::string stem, AtomicFile log, AtomicFile times, bool repeatable)
    : stem_(std::move(stem)),
      log_(std::move(log)),
      times_(std::move(times)),
      video_(VideoWriter::Create(stem_ + ".mp4", {.quality = kAsRecorded.quality,
                                                  .quickest = kAsRecorded.quickest,
                                                  .growing = !repeatable})) {}

void Recorder::AddOutput(std::string_view text) {
  if (log_.size() < kLargestLog) log_.Write(text);
  log_.Flush().IgnoreError();  // Finish reports it.
}

void Recorder::AddSwap(double seconds) {
  times_.Write(absl::StrFormat("%d,%.6f\n", swaps_++, seconds));
}

absl::Status Recorder::AddFrame(const Image& picture, double time) {
  GW_RETURN_IF_ERROR(times_.Flush());
  return video_->Add(picture.View(), time);
}

absl::Status Recorder::Finish(const GameLog& log) {
  absl::Status status = video_->Finish();
  status.Update(times_.Commit());
  status.Update(log_.Commit());
  status.Update(WriteFileAtomically(absl::StrCat(stem_, kGameLogSuffix), GameLogJson(log)));
  return status;
}

}  // namespace glitchwatch
