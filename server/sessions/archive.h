#ifndef GLITCHWATCH_SERVER_SESSIONS_ARCHIVE_H_
#define GLITCHWATCH_SERVER_SESSIONS_ARCHIVE_H_

#include <filesystem>
#include <list>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "absl/functional/any_invocable.h"
#include "absl/status/statusor.h"
#include "base/work_queue.h"
#include "frame/frame_stream.h"
#include "media/pictures/shot_folder.h"
#include "results/report/input_record.h"
#include "server/metrics.h"
#include "server/options.h"

namespace glitchwatch {

// Keeps streams' results in folders like those that scan writes, and removes some to stay within a
// size: the oldest without bugs first. It writes on its own thread.
class Archive {
 public:
  // One stream's results, which only the archive's thread touches. A long stream is written in
  // parts.
  struct OpenStream {
    std::unique_ptr<InputRecord> record;  // Null if it could not be made.
    ModelInfo model;
    Thresholds thresholds;
    std::string id;
    int parts = 0;
    absl::Status failure;  // With one, nothing more is added.
    // Events that are in no part yet. They have a folder of their own, in case of a crash.
    std::vector<Event> pending;
    std::optional<ShotFolder> shots;
  };

  // Told whether all of the stream's results so far could be kept.
  using Done = absl::AnyInvocable<void(const absl::Status&) &&>;

  static absl::StatusOr<std::unique_ptr<Archive>> Create(const ServerOptions& options,
                                                         Metrics& metrics);

  // None of these waits, or touches the disk.
  std::shared_ptr<OpenStream> Begin(InputRecord::Options stream, const ModelInfo& model,
                                    const Thresholds& thresholds);
  // Call with each frame that will get a score, before it is pushed.
  void Offer(std::shared_ptr<OpenStream> kept, const ImageView& image);
  // Changes the stream's record, in its turn.
  void Amend(std::shared_ptr<OpenStream> kept, std::function<void(InputRecord&)> change);
  // Each calls `done` from the archive's thread, by which the caller bounds its backlog. An event
  // is on disk by then.
  void Add(std::shared_ptr<OpenStream> kept, Result result, Done done);
  void AddShot(std::shared_ptr<OpenStream> kept, std::string name, const ImageView& image,
               Done done);
  // `resumable` if the client is expected to go on in another call.
  void End(std::shared_ptr<OpenStream> kept, absl::Status status, bool resumable, Done done);

 private:
  struct Part {
    std::filesystem::path folder;
    uint64_t bytes = 0;
    std::optional<bool> has_bugs;  // Shots may. An earlier server's part is read only at need.
  };

  Archive(const ServerOptions& options, Metrics& metrics);

  void Note(OpenStream& kept, const absl::Status& status);
  bool IsFull(const InputRecord& record) const;
  absl::Status Keep(OpenStream& kept, const Result& result);
  absl::Status KeepShot(OpenStream& kept, const std::string& name, const Image& picture);
  absl::Status WritePart(OpenStream& kept);
  absl::Status WritePending(const OpenStream& kept) const;
  // Counts the bytes in, as more of that part if it is there already, and removes others until all
  // fit.
  void Admit(Part part);

  const ServerOptions& options_;
  Metrics& metrics_;
  const uint64_t limit_;
  std::list<Part> parts_;  // Oldest first.
  uint64_t bytes_ = 0;
  WorkQueue queue_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_SERVER_SESSIONS_ARCHIVE_H_
