#include "results/approvals/store/run_files.h"

#include <fstream>

#include "absl/cleanup/cleanup.h"
#include "absl/strings/str_join.h"
#include "base/files/atomic_file.h"
#include "base/keys/sha256.h"
#include "base/status.h"
#include "detect/log/log_file.h"
#include "media/folders/image_series.h"

namespace glitchwatch {
namespace {

absl::StatusOr<std::vector<std::filesystem::path>> FilesOf(const std::filesystem::path& recording) {
  if (recording.empty()) return absl::NotFoundError("it left no recording");
  std::error_code ignored;
  if (std::filesystem::is_regular_file(recording, ignored)) return std::vector{recording};
  absl::StatusOr<ImageSeries> series = LoadSeries(recording);
  if (!series.ok()) return absl::NotFoundError(recording.string() + " is gone");
  return std::move(series->files);
}

// Adds a file to `content`, and writes it to `copy` unless that is null.
absl::Status AddToContent(const std::filesystem::path& path, const Progress& progress,
                          RunContent& content, AtomicFile* copy) {
  std::ifstream file(path, std::ios::binary);
  std::string buffer(size_t{1} << 20, '\0');
  while (file.read(buffer.data(), std::ssize(buffer)).gcount() > 0) {
    if (progress.StopRequested()) return absl::CancelledError("stopped");
    const std::string_view piece(buffer.data(), file.gcount());
    content.checksum = Sha256(content.checksum + Sha256(piece));
    content.bytes += piece.size();
    if (copy != nullptr) copy->Write(piece);
  }
  return file.eof() && !file.bad() ? absl::OkStatus()
                                   : About(path.string(), absl::DataLossError("cannot be read"));
}

// Two runs that logged the same at other times have one checksum.
std::string ChecksumWithLog(const RunContent& content, const GameLog& log) {
  if (log.sources().empty()) return content.checksum;
  NormalLines lines;
  log.AddTo(lines);
  std::string text = content.checksum;
  for (const auto& [source, patterns] : lines)
    absl::StrAppend(&text, "\n\n", source, "\n", absl::StrJoin(patterns, "\n"));
  return Sha256(text + absl::StrJoin(log.assets(), "\n", absl::PairFormatter(" ")));
}

}  // namespace

absl::StatusOr<RunContent> ReadRunContent(const std::filesystem::path& recording,
                                          const Progress& progress) {
  GW_ASSIGN_OR_RETURN(const std::vector<std::filesystem::path> files, FilesOf(recording));
  RunContent content;
  for (const std::filesystem::path& file : files)
    GW_RETURN_IF_ERROR(AddToContent(file, progress, content, nullptr));
  return content;
}

absl::StatusOr<Approval::Run> CopyBeside(const Approval& approval,
                                         const std::filesystem::path& recording,
                                         const RunContent& content, const GameLog& log,
                                         const Progress& progress) {
  GW_ASSIGN_OR_RETURN(const std::vector<std::filesystem::path> files, FilesOf(recording));
  const bool is_series = files.front() != recording;
  // The test's whole name is in it, so no two tests share a file.
  std::string name = approval.path.filename();
  name.resize(name.size() - kApprovalSuffix.size());
  Approval::Run run = {absl::StrCat(name, ".", ChecksumWithLog(content, log).substr(0, 10),
                                    is_series ? "" : recording.extension().string()),
                       content.bytes};
  const std::filesystem::path to = approval.path.parent_path() / run.file;
  const std::filesystem::path staged = HiddenBeside(to);
  std::error_code error;
  const absl::Cleanup tidy = [&] { std::filesystem::remove_all(staged, error); };
  GW_RETURN_IF_ERROR(MakeFolder(is_series ? staged : staged.parent_path()));
  RunContent copied;
  for (const std::filesystem::path& file : files) {
    GW_ASSIGN_OR_RETURN(AtomicFile copy,
                        AtomicFile::Create(is_series ? staged / file.filename() : staged));
    GW_RETURN_IF_ERROR(AddToContent(file, progress, copied, &copy));
    GW_RETURN_IF_ERROR(copy.Commit());
  }
  if (copied.checksum != content.checksum) return ChangedSinceScan(recording);
  if (!log.sources().empty()) {
    const std::string stem = is_series ? to : to.parent_path() / to.stem();
    GW_RETURN_IF_ERROR(WriteFileAtomically(absl::StrCat(stem, kGameLogSuffix), GameLogJson(log)));
  }
  if (is_series) {
    if (ReadRunContent(to).value_or(RunContent()).checksum == content.checksum) return run;
    std::filesystem::remove_all(to, error);  // It is damaged, or holds Git LFS pointers.
  }
  std::filesystem::rename(staged, to, error);
  if (error) return About(to.string(), absl::ErrnoToStatus(error.value(), "cannot be written"));
  return run;
}

absl::Status ChangedSinceScan(const std::filesystem::path& recording) {
  return absl::FailedPreconditionError(
      recording.string() + " has changed since it was scanned; scan and review it again");
}

}  // namespace glitchwatch
