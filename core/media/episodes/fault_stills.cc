#include "media/episodes/fault_stills.h"

#include <utility>

#include "absl/strings/numbers.h"
#include "absl/strings/str_cat.h"
#include "absl/strings/str_split.h"
#include "absl/strings/strip.h"
#include "base/files/atomic_file.h"
#include "base/files/read_file.h"
#include "base/status.h"
#include "base/text/text.h"
#include "frame/shrink.h"
#include "media/recording.h"

namespace glitchwatch {
namespace {

constexpr const char* kFaultListName = "faults.txt";
constexpr std::string_view kFaultListHeading = "glitchwatch-faults ";
constexpr uint64_t kLargestFaultList = 16 << 20;
constexpr double kStillsInASecond = 30;

struct StillPart {
  const char* file;
  Image FaultStill::* picture;
  int channels;
};
constexpr std::array<StillPart, 3> kStillParts = {{{"faulty.mp4", &FaultStill::faulty, 3},
                                                   {"clean.mp4", &FaultStill::clean, 3},
                                                   {"changed.mp4", &FaultStill::changed, 1}}};

}  // namespace

FaultStillWriter::FaultStillWriter(std::filesystem::path folder,
                                   const VideoWriter::Options& options)
    : folder_(std::move(folder)), list_(absl::StrCat(kFaultListHeading, kFaultStillsFormat, "\n")) {
  for (size_t i = 0; i < videos_.size(); ++i)
    videos_[i] = VideoWriter::Create(folder_ / kStillParts[i].file, options);
}

absl::Status FaultStillWriter::Add(const FaultStill& still) {
  const double time = static_cast<double>(count_++) / kStillsInASecond;
  for (size_t i = 0; i < videos_.size(); ++i)
    GW_RETURN_IF_ERROR(videos_[i]->Add((still.*kStillParts[i].picture).View(), time));
  absl::StrAppend(&list_, still.kind, "\n");
  return absl::OkStatus();
}

absl::Status FaultStillWriter::Finish() {
  for (const std::unique_ptr<VideoWriter>& video : videos_) GW_RETURN_IF_ERROR(video->Finish());
  return count_ == 0 ? absl::OkStatus() : WriteFileAtomically(folder_ / kFaultListName, list_);
}

absl::StatusOr<std::vector<std::string>> ReadFaultKinds(const std::filesystem::path& folder) {
  const std::filesystem::path path = folder / kFaultListName;
  GW_ASSIGN_OR_RETURN(const std::string text, ReadFile(path, kLargestFaultList));
  std::vector<std::string> lines = absl::StrSplit(PlainText(text), '\n', absl::SkipWhitespace());
  std::string_view version = lines.empty() ? std::string_view() : lines.front();
  int format = 0;
  if (!absl::ConsumePrefix(&version, kFaultListHeading) || !absl::SimpleAtoi(version, &format) ||
      lines.size() < 2)
    return About(path.string(), absl::InvalidArgumentError("is not a list of faults"));
  if (format > kFaultStillsFormat) {
    return About(path.string(), absl::InvalidArgumentError(
                                    "is of a newer release of glitchwatch; upgrade this one"));
  }
  lines.erase(lines.begin());
  return lines;
}

absl::StatusOr<std::vector<FaultStill>> ReadFaultStills(const std::filesystem::path& folder,
                                                        Size size, size_t most,
                                                        const Progress& progress) {
  GW_ASSIGN_OR_RETURN(const std::vector<std::string> kinds, ReadFaultKinds(folder));
  std::vector<FaultStill> stills(std::min(most, kinds.size()));
  // One fault may be one flat colour with a border, which is no letterbox.
  const ReadOptions reading = ReadOptions{.remove_bars = false}.For(size);
  for (const StillPart& part : kStillParts) {
    const std::filesystem::path path = folder / part.file;
    GW_ASSIGN_OR_RETURN(const std::unique_ptr<Recording> video, Recording::Open(path, reading));
    size_t read = 0;
    size_t kept = 0;
    GW_RETURN_IF_ERROR(ForEachFrame(*video, progress, [&](const DecodedFrame& frame) {
      if (kept < stills.size() && kept * kinds.size() / stills.size() == read) {
        stills[kept].kind = kinds[read];
        stills[kept++].*part.picture = Shrink(frame.image.View(), size, part.channels);
      }
      ++read;
      return absl::OkStatus();
    }));
    if (read != kinds.size()) {
      return About(path.string(), absl::DataLossError(absl::StrCat("has ", read, " pictures for ",
                                                                   kinds.size(), " faults")));
    }
  }
  return stills;
}

}  // namespace glitchwatch
