#include "capture/mutate/fault_set.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "base/files/atomic_file.h"
#include "base/status.h"
#include "capture/recorder.h"

namespace glitchwatch {
namespace {

constexpr std::array kFaultSetParts = {kFaultStillsFolder, "test", "baseline"};

absl::Status AboutError(const std::filesystem::path& path, const std::error_code& error) {
  return error ? absl::ErrnoToStatus(error.value(), path.string()) : absl::OkStatus();
}

std::vector<std::filesystem::path> FilesUnder(const std::filesystem::path& folder) {
  std::vector<std::filesystem::path> files;
  std::error_code ignored;
  for (const auto& entry : std::filesystem::recursive_directory_iterator(folder, ignored)) {
    if (entry.is_regular_file(ignored)) files.push_back(entry.path());
  }
  return files;
}

// As our clips and labels are. Recordings that a user has added stay.
bool IsNumbered(const std::filesystem::path& file) {
  const std::string stem = file.stem();
  return stem.size() == 4 && std::ranges::all_of(stem, absl::ascii_isdigit);
}

}  // namespace

PendingVideo::PendingVideo(const std::filesystem::path& folder, int rate)
    : hidden_(HiddenBeside(folder / "clip.mp4")),
      rate_(rate),
      writer_(VideoWriter::Create(hidden_, kAsRecorded)) {}

PendingVideo::~PendingVideo() {
  std::error_code ignored;
  std::filesystem::remove(hidden_, ignored);
}

absl::Status PendingVideo::Add(const Image& picture) {
  return writer_->Add(picture.View(), static_cast<double>(frames_++) / rate_);
}

absl::Status PendingVideo::PutAt(const std::filesystem::path& path) {
  if (writer_ != nullptr) GW_RETURN_IF_ERROR(std::exchange(writer_, nullptr)->Finish());
  GW_RETURN_IF_ERROR(MakeFolder(path.parent_path()));
  std::error_code error;
  std::filesystem::copy_file(hidden_, path, std::filesystem::copy_options::overwrite_existing,
                             error);
  return AboutError(path, error);
}

absl::Status PendingClip::AddClean(const Image& picture) {
  absl::StrAppendFormat(&labels_, "%d,0,0,,,,\n", video_.frames());
  return video_.Add(picture);
}

absl::Status PendingClip::AddBroken(const Image& picture, const Damage& damage) {
  ++broken_;
  if (!damage.shows) return AddClean(picture);
  ++showing_;
  const auto [width, height] = picture.size;
  const Region& box = damage.box;
  absl::StrAppendFormat(&labels_, "%d,1,%.4f,%.0f,%.0f,%.0f,%.0f\n", video_.frames(), damage.share,
                        box.left * width, box.top * height, box.right * width - 1,
                        box.bottom * height - 1);
  return video_.Add(picture);
}

bool PendingClip::Shows(int rate) const {
  return 3 * showing_ >= std::max<int64_t>(broken_, 2L * rate);
}

absl::Status PendingClip::PutAt(const std::filesystem::path& path) {
  GW_RETURN_IF_ERROR(video_.PutAt(path));
  return WriteFileAtomically(std::filesystem::path(path).replace_extension(".csv"), labels_);
}

absl::StatusOr<std::unique_ptr<FaultSet>> FaultSet::Create(const std::filesystem::path& folder) {
  const bool is_ours = ReadFaultKinds(folder / kFaultStillsFolder).ok();
  for (const char* part : kFaultSetParts) {
    if (std::error_code ignored; !is_ours && std::filesystem::exists(folder / part, ignored)) {
      return About((folder / part).string(),
                   absl::AlreadyExistsError("was not made by mutate; give -o a new folder"));
    }
  }
  RemoveAbandoned(folder);
  const std::filesystem::path workplace = HiddenBeside(folder / "faults");
  GW_RETURN_IF_ERROR(MakeFolder(workplace / kFaultStillsFolder));
  return std::unique_ptr<FaultSet>(new FaultSet(folder, workplace));
}

FaultSet::FaultSet(std::filesystem::path folder, std::filesystem::path workplace)
    : folder_(std::move(folder)),
      workplace_(std::move(workplace)),
      stills_(workplace_ / kFaultStillsFolder, kAsRecorded) {}

FaultSet::~FaultSet() {
  std::error_code ignored;
  std::filesystem::remove_all(workplace_, ignored);
}

absl::Status FaultSet::AddClip(const std::string& kind, PendingClip& clip, PendingVideo& twin) {
  const std::string name = absl::StrFormat("%s/%04d.mp4", kind, ++clips_[kind]);
  GW_RETURN_IF_ERROR(clip.PutAt(workplace_ / "test" / name));
  return twin.PutAt(workplace_ / "baseline" / name);
}

absl::Status FaultSet::AddCleanPlay(size_t replay, PendingVideo& play) {
  if (play.frames() <= clean_frames_[replay]) return absl::OkStatus();
  clean_frames_[replay] = play.frames();
  return play.PutAt(workplace_ / absl::StrFormat("test/normal/%04d.mp4", replay + 1));
}

absl::Status FaultSet::Finish() {
  GW_RETURN_IF_ERROR(stills_.Finish());
  std::error_code error;
  for (const char* part : kFaultSetParts) {
    for (const std::filesystem::path& earlier : FilesUnder(folder_ / part)) {
      if (!IsNumbered(earlier)) continue;
      std::filesystem::remove(earlier, error);
      GW_RETURN_IF_ERROR(AboutError(earlier, error));
      std::filesystem::remove(earlier.parent_path(), error);  // Only if it is empty.
    }
    for (const std::filesystem::path& made : FilesUnder(workplace_ / part)) {
      const std::filesystem::path path = folder_ / made.lexically_relative(workplace_);
      GW_RETURN_IF_ERROR(MakeFolder(path.parent_path()));
      std::filesystem::rename(made, path, error);
      GW_RETURN_IF_ERROR(AboutError(path, error));
    }
  }
  return absl::OkStatus();
}

}  // namespace glitchwatch
