#include "scan/scan.h"

#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "base/stopwatch.h"
#include "media/find_recordings.h"
#include "opencv2/core/utility.hpp"
#include "report/output_folder.h"

namespace glitchwatch {
namespace {

// A spreadsheet would run a cell that starts like a formula. With "./" it is the same path.
std::string InputName(const std::filesystem::path& path) {
  const std::string name = path.string();
  return name.find_first_of("=+-@\t\r") == 0 ? "./" + name : name;
}

struct Feed {
  std::string name;
  std::string place;  // Such as "2 of 5".
  double image_rate;
  FrameStream& stream;
  OutputFolder& output;
};

absl::Status FeedRecording(const FoundRecording& found, const Feed& feed,
                           const Progress& progress) {
  GW_RETURN_IF_ERROR(found.status);
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Recording> recording,
                      Recording::Open(found.path, feed.image_rate));
  const Stopwatch stopwatch;
  const int64_t expected = recording->expected_frames().value_or(0);
  return ForEachFrame(*recording, progress, [&](const DecodedFrame& frame) {
    feed.output.OfferPicture(frame.image);
    GW_RETURN_IF_ERROR(About(feed.name, feed.stream.Push(frame.View())));

    Progress::Update update = {
        absl::StrFormat("Scanning %s (%s), frame %d", feed.name, feed.place, frame.index)};
    if (frame.index < expected) {
      update.seconds_left =
          stopwatch.Seconds() *
          (static_cast<double>(expected) / static_cast<double>(frame.index + 1) - 1);
    }
    progress.update(update);
    return absl::OkStatus();
  });
}

}  // namespace

absl::StatusOr<Summary> Scan(const ScanOptions& options, const StreamOpener& open_stream,
                             const Progress& progress) {
  cv::setNumThreads(0);  // The cores belong to the scorer.
  const std::vector<FoundRecording> recordings = FindRecordings(options.inputs);
  if (recordings.empty()) return absl::InvalidArgumentError("no input was given");
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<OutputFolder> output,
                      OutputFolder::Create(options.output));

  for (size_t i = 0; i < recordings.size(); ++i) {
    const std::string name = InputName(recordings[i].path);
    output->BeginInput(name);
    const absl::StatusOr<std::unique_ptr<FrameStream>> stream =
        open_stream(name, [&output](const Result& result) { output->Add(result); });
    if (i == 0 && !stream.ok()) return stream.status();
    absl::Status status = About(name, stream.status());
    if (stream.ok()) {
      FrameStream& open = **stream;
      if (i == 0) output->SetModel(open.model(), open.thresholds());
      status = FeedRecording(
          recordings[i],
          {name, absl::StrCat(i + 1, " of ", recordings.size()), options.image_rate, open, *output},
          progress);
      status.Update(About(name, open.Finish()));
    }
    if (progress.StopRequested()) return absl::CancelledError("stopped; no results were written");
    GW_RETURN_IF_ERROR(output->EndInput(status));
  }
  GW_RETURN_IF_ERROR(output->Commit());
  return output->summary();
}

}  // namespace glitchwatch
