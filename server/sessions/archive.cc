#include "server/sessions/archive.h"

#include <algorithm>
#include <random>
#include <utility>
#include <vector>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "absl/strings/strip.h"
#include "absl/time/clock.h"
#include "absl/time/time.h"
#include "base/files/read_file.h"
#include "base/status.h"
#include "frame/shrink.h"
#include "results/report/output_folder.h"
#include "results/report/stored_scan.h"

namespace glitchwatch {
namespace {

namespace fs = std::filesystem;

// At 30 frames a second: ten minutes, or five seconds if there is a bug to show.
constexpr int64_t kFramesInAPart = 18'000;
constexpr int64_t kFramesInAPartWithEvents = 150;
constexpr uint64_t kMostEvidenceInAPart = 32 << 20;

// Nothing that a client sent is in it. The random half keeps replicas and restarts apart.
std::string NewId() {
  return absl::StrFormat("%s-%08x",
                         absl::FormatTime("%Y%m%dT%H%M%SZ", absl::Now(), absl::UTCTimeZone()),
                         std::random_device()());
}

// Only these are ever removed.
bool IsPart(const fs::path& folder) {
  std::string name = folder.filename().string();
  std::ranges::replace_if(
      name,
      [](char letter) { return absl::ascii_isdigit(letter) || (letter >= 'a' && letter <= 'f'); },
      '0');
  std::string_view rest = name;
  return absl::ConsumePrefix(&rest, "00000000T000000Z-00000000-") &&
         (rest == "shots" ||
          (rest.starts_with("0000") && rest.find_first_not_of('0') == std::string::npos));
}

std::vector<fs::path> Entries(const fs::path& folder) {
  std::vector<fs::path> entries;
  std::error_code error;
  for (fs::directory_iterator entry(folder, error); !error && entry != fs::directory_iterator();
       entry.increment(error))
    entries.push_back(entry->path());
  return entries;
}

uint64_t FolderBytes(const fs::path& folder) {
  uint64_t bytes = 0;
  for (const fs::path& file : Entries(folder)) {
    std::error_code error;
    const uint64_t size = fs::file_size(file, error);
    bytes += !error ? size : (fs::is_symlink(file, error) ? 0 : FolderBytes(file));
  }
  return bytes;
}

absl::Status WriteFolder(const Archive::OpenStream& kept, InputRecord& record,
                         const fs::path& folder) {
  GW_ASSIGN_OR_RETURN(OutputFolder output, OutputFolder::Create(folder));
  output.SetModel(kept.model, kept.thresholds);
  GW_RETURN_IF_ERROR(output.Append(record));
  return output.Commit();
}

// The folder appears whole or not at all. Returns its size.
absl::StatusOr<uint64_t> WriteNewFolder(const Archive::OpenStream& kept, InputRecord& record,
                                        const fs::path& folder, uint64_t most_bytes) {
  const fs::path hidden = HiddenBeside(folder);
  absl::Status status = WriteFolder(kept, record, hidden);
  const uint64_t bytes = FolderBytes(hidden);
  if (bytes > most_bytes)
    status.Update(absl::ResourceExhaustedError("they are larger than --out-limit-mib"));
  std::error_code error;
  if (status.ok()) fs::rename(hidden, folder, error);
  status.Update(absl::ErrnoToStatus(error.value(), folder.string()));
  if (status.ok()) return bytes;
  fs::remove_all(hidden, error);
  return status;
}

bool IsAmong(const Event& event, const auto& events) {
  return std::ranges::any_of(events, [&event](const Event& other) {
    return other.inspector == event.inspector && other.first_frame == event.first_frame;
  });
}

// One that cannot be read may have some.
bool HasBugs(const fs::path& folder) {
  const absl::StatusOr<StoredScan> scan = StoredScan::Load(folder);
  return !scan.ok() || !scan->events.empty();
}

}  // namespace

absl::StatusOr<std::unique_ptr<Archive>> Archive::Create(const ServerOptions& options,
                                                         Metrics& metrics) {
  GW_RETURN_IF_ERROR(MakeFolder(options.out));
  GW_RETURN_IF_ERROR(ScratchFile::Create(options.out).status());
  RemoveAbandoned(options.out);
  std::vector<std::pair<fs::file_time_type, fs::path>> earlier;
  for (const fs::path& folder : Entries(options.out)) {
    std::error_code ignored;
    if (IsPart(folder)) earlier.emplace_back(fs::last_write_time(folder, ignored), folder);
  }
  std::ranges::sort(earlier);
  std::unique_ptr<Archive> archive(new Archive(options, metrics));
  for (const auto& [time, folder] : earlier) archive->Admit({folder, FolderBytes(folder)});
  return archive;
}

Archive::Archive(const ServerOptions& options, Metrics& metrics)
    : options_(options),
      metrics_(metrics),
      limit_(static_cast<uint64_t>(std::min(options.out_limit_mib, 1e12) * (1 << 20))) {}

void Archive::Note(OpenStream& kept, const absl::Status& status) {
  if (status.ok()) return;
  metrics_.OutputFailed();
  options_.log(absl::StrCat("error: results were not kept: ", status.message()));
  // The cause names the server's files, which are no business of a client's.
  kept.failure = absl::DataLossError("the stream's results cannot be kept; see the server's log");
}

std::shared_ptr<Archive::OpenStream> Archive::Begin(InputRecord::Options stream,
                                                    const ModelInfo& model,
                                                    const Thresholds& thresholds) {
  auto kept = std::make_shared<OpenStream>(nullptr, model, thresholds);
  queue_.Post([this, kept, stream = std::move(stream)] {
    MakeFolder(options_.out).IgnoreError();  // Someone may have cleared it away.
    absl::StatusOr<std::unique_ptr<InputRecord>> record = InputRecord::Create(options_.out, stream);
    Note(*kept, record.status());
    if (!record.ok()) return;
    kept->id = NewId();
    kept->shots.emplace(options_.out / (kept->id + "-shots"), stream.name);
    kept->record = *std::move(record);
    kept->record->SetThresholds(kept->thresholds);
  });
  return kept;
}

void Archive::Offer(std::shared_ptr<OpenStream> kept, const ImageView& image) {
  Image picture = Shrink(image, FitWithin(image.size, kLongestPictureSide),
                         image.format == PixelFormat::kGray ? 1 : 3);
  queue_.Post([kept = std::move(kept), picture = std::move(picture)]() mutable {
    if (kept->record != nullptr) kept->record->OfferPicture(std::move(picture));
  });
}

void Archive::Amend(std::shared_ptr<OpenStream> kept, std::function<void(InputRecord&)> change) {
  queue_.Post([kept = std::move(kept), change = std::move(change)] {
    if (kept->record != nullptr) change(*kept->record);
  });
}

bool Archive::IsFull(const InputRecord& record) const {
  const InputSummary& summary = record.summary();
  return summary.frames >= (summary.events.empty() ? kFramesInAPart : kFramesInAPartWithEvents) ||
         record.evidence_bytes() >= std::min(kMostEvidenceInAPart, limit_ / 8);
}

void Archive::Add(std::shared_ptr<OpenStream> kept, Result result, Done done) {
  queue_.Post(
      [this, kept = std::move(kept), result = std::move(result), done = std::move(done)]() mutable {
        if (kept->failure.ok()) Note(*kept, Keep(*kept, result));
        std::move(done)(kept->failure);
      });
}

absl::Status Archive::Keep(OpenStream& kept, const Result& result) {
  const Event* event = EventOf(result);
  // Before a score, so that a stream's last part is never empty.
  if (event == nullptr && IsFull(*kept.record)) GW_RETURN_IF_ERROR(WritePart(kept));
  kept.record->Add(result);
  if (event == nullptr || IsAmong(*event, kept.pending)) return absl::OkStatus();
  // An inspector has one open event, whose start may have been put back since it opened.
  std::erase_if(kept.pending, [&](const Event& earlier) {
    return earlier.inspector == event->inspector &&
           !IsAmong(earlier, kept.record->summary().events);
  });
  kept.pending.push_back(*event);
  return WritePending(kept);
}

void Archive::AddShot(std::shared_ptr<OpenStream> kept, std::string name, const ImageView& image,
                      Done done) {
  queue_.Post([this, kept = std::move(kept), name = std::move(name),
               picture = Shrink(image, image.size, 3), done = std::move(done)]() mutable {
    if (kept->failure.ok()) Note(*kept, KeepShot(*kept, name, picture));
    std::move(done)(kept->failure);
  });
}

absl::Status Archive::KeepShot(OpenStream& kept, const std::string& name, const Image& picture) {
  GW_RETURN_IF_ERROR(kept.shots->Save(name, picture));
  const fs::path& folder = kept.shots->root();
  GW_ASSIGN_OR_RETURN(const uint64_t bytes,
                      NonEmptyFileSize(folder / kept.shots->saved().back().path));
  Admit({folder, bytes, true});
  std::error_code ignored;
  return fs::exists(folder, ignored)
             ? absl::OkStatus()
             : absl::ResourceExhaustedError("its shots do not fit within --out-limit-mib");
}

void Archive::End(std::shared_ptr<OpenStream> kept, absl::Status status, bool resumable,
                  Done done) {
  queue_.Post([this, kept = std::move(kept), status = std::move(status), resumable,
               done = std::move(done)]() mutable {
    if (kept->record == nullptr) return std::move(done)(kept->failure);
    if (resumable) kept->record->NoteBreak();
    kept->record->End(kept->failure.ok() ? status : kept->failure);
    const InputSummary& summary = kept->record->summary();
    if (summary.frames > 0 || !summary.events.empty()) Note(*kept, WritePart(*kept));
    kept->record.reset();
    std::move(done)(kept->failure);
  });
}

absl::Status Archive::WritePart(OpenStream& kept) {
  const fs::path folder = options_.out / absl::StrFormat("%s-%04d", kept.id, ++kept.parts);
  const bool has_bugs = !kept.record->summary().events.empty();
  std::erase_if(kept.pending, [&kept](const Event& event) {
    return IsAmong(event, kept.record->summary().events);
  });
  GW_ASSIGN_OR_RETURN(const uint64_t bytes, WriteNewFolder(kept, *kept.record, folder, limit_));
  Admit({folder, bytes, has_bugs});
  return WritePending(kept);
}

absl::Status Archive::WritePending(const OpenStream& kept) const {
  const fs::path folder = options_.out / (kept.id + "-0000");
  std::error_code ignored;
  if (kept.pending.empty()) {
    fs::remove_all(folder, ignored);
    return absl::OkStatus();
  }
  const InputSummary& stream = kept.record->summary();
  GW_ASSIGN_OR_RETURN(
      const std::unique_ptr<InputRecord> record,
      InputRecord::Create(options_.out, {.name = stream.input, .tags = stream.tags}));
  record->SetThresholds(kept.thresholds);
  for (const Event& event : kept.pending) record->AddUnpictured(event);
  record->End(absl::AbortedError(
      absl::StrCat(stream.input, ": has events whose frames the server had not yet written")));
  if (fs::exists(folder, ignored)) return WriteFolder(kept, *record, folder);
  return WriteNewFolder(kept, *record, folder, limit_).status();
}

void Archive::Admit(Part part) {
  bytes_ += part.bytes;
  if (const auto same = std::ranges::find(parts_, part.folder, &Part::folder);
      same != parts_.end()) {
    part.bytes += same->bytes;
    parts_.erase(same);
  }
  parts_.push_back(std::move(part));
  while (bytes_ > limit_) {
    auto going = std::ranges::find_if(parts_, [](Part& one) {
      if (!one.has_bugs.has_value()) one.has_bugs = HasBugs(one.folder);
      return !*one.has_bugs;
    });
    if (going == parts_.end()) going = parts_.begin();
    std::error_code ignored;
    fs::remove_all(going->folder, ignored);
    bytes_ -= going->bytes;
    options_.log(absl::StrCat(
        *going->has_bugs ? "warning: " : "", "removed ", going->folder.string(),
        *going->has_bugs ? ", which held bugs or shots," : "", " to stay within --out-limit-mib"));
    parts_.erase(going);
  }
}

}  // namespace glitchwatch
