#ifndef GLITCHWATCH_SERVER_SESSIONS_SESSION_H_
#define GLITCHWATCH_SERVER_SESSIONS_SESSION_H_

#include <deque>
#include <map>
#include <memory>
#include <mutex>
#include <optional>
#include <string>
#include <variant>

#include "absl/status/statusor.h"
#include "base/stopwatch.h"
#include "detect/pipeline/pipeline.h"
#include "server/metrics.h"
#include "server/model_store.h"
#include "server/options.h"
#include "server/sessions/archive.h"
#include "server/sessions/log_and_text.h"

namespace glitchwatch {

// What a client sends. watch.proto explains the fields.
struct OpenMessage {
  std::string model;
  std::string model_hash;
  std::string name;

  std::optional<double> false_alarms_per_hour;
  bool heat_maps = false;
  bool embeddings = false;
  bool resumable = false;
  Pipeline::Start start;
  bool judges_log_and_text = false;
};
struct FrameMessage {
  Frame frame;
  bool timed = false;  // Otherwise its time follows from its index.
};

struct CutMessage {};
struct ShotMessage {
  std::string name;
  HeldPixels image;
};
using Message = std::variant<OpenMessage, FrameMessage, CutMessage, ShotMessage>;

struct Opened {
  ModelInfo model;
  Thresholds thresholds;
  bool for_a_report = false;  // With the normal lines, the masks and the pictures of places.
};
struct ShotKept {
  std::string name;
};
struct Reply {
  std::variant<Opened, Result, ShotKept> content;
  std::optional<WatchState> state;  // After this score, if the stream is resumable.
};

// The call that carries a session. No method may wait, or call the session before it returns.
class Transport {
 public:
  virtual ~Transport() = default;

  virtual void Read() = 0;                           // Answered by OnMessage or Stop.
  virtual void Write(const Reply& reply) = 0;        // Answered by OnWritten.
  virtual void Cancel() = 0;                         // Makes a waiting write fail.
  virtual void End(const absl::Status& status) = 0;  // The last call.
};

// What all sessions share. It must outlive them.
struct Services {
  const ServerOptions& options;
  ModelStore& models;
  Metrics& metrics;
  Archive* archive = nullptr;
};

// The logic of one stream, free of gRPC. It reads one message at a time, and only while it has
// room, so the transport's flow control slows a fast sender. Thread-safe.
class Session : public std::enable_shared_from_this<Session> {
 public:
  Session(const Services& services, Transport& transport, int64_t number);
  ~Session();

  void Start();
  // An error is a message that could not be understood. Pixels need not outlive the call.
  void OnMessage(absl::StatusOr<Message> message);
  void OnWritten(bool ok);
  // Takes no more messages, and ends with `status` once the results so far are sent. OK is for a
  // client that has said all it has to, and kCancelled for one that has gone. Only the first status
  // counts. The transport must call it at least once.
  void Stop(const absl::Status& status);
  // Drops a client that has been silent, or has not read, for too long.
  void CheckTimeouts();

 private:
  void Log(std::string_view text) const;
  absl::Status Handle(Message& message);
  absl::Status Open(const OpenMessage& open);
  absl::Status Push(FrameMessage& message);
  absl::Status KeepShot(const ShotMessage& shot);
  bool WillResume(const absl::Status& status) const;
  void EndInput(const absl::Status& status);
  void OnResult(Result result);
  void SendWhole(std::vector<Event> events);
  void Send(Result result);
  void Keep(const Result& result);
  void OnFailed(const absl::Status& status);
  void OnFinished();
  void Advance();

  const Services services_;
  Transport& transport_;
  const int64_t number_;

  // Set by Open, before any result.
  std::shared_ptr<Engine> engine_;
  OpenMessage open_;
  std::shared_ptr<Archive::OpenStream> archived_;
  std::shared_ptr<Session> held_for_engine_;

  std::mutex input_mutex_;  // Held through each call into the pipeline. Taken before mutex_.
  std::optional<Pipeline> pipeline_;
  bool input_ended_ = false;

  std::mutex mutex_;           // Guards all below.
  int unscored_ = 0;           // Frames in the pipeline.
  int unkept_ = 0;             // Results that wait for the archive.
  int unkept_events_ = 0;      // Of those. A client hears of no event that a crash could lose.
  bool keeping_shot_ = false;  // It is large, so no more is read meanwhile.
  std::deque<Reply> unsent_;

  absl::Status status_;
  int64_t frames_ = 0;
  bool told_of_gray_ = false;
  int64_t events_ = 0;
  int64_t undelivered_ = 0;
  bool wants_read_ = true;
  std::optional<Stopwatch> reading_;
  std::optional<Stopwatch> writing_;
  bool client_gone_ = false;
  bool drained_ = false;  // No result is still to come.
  bool ended_ = false;

  // Set by Open, unless the client judges these. Last, since its thread ends the pipeline.
  std::optional<LogAndText> log_and_text_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_SERVER_SESSIONS_SESSION_H_
