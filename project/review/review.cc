#include "project/review/review.h"

#include <sys/stat.h>

#include <set>

#include "absl/strings/numbers.h"
#include "absl/strings/str_join.h"
#include "base/files/edit_lock.h"
#include "base/status.h"
#include "project/folder/git.h"
#include "project/review/deciding.h"
#include "project/review/play_again.h"

namespace glitchwatch {
namespace {

constexpr const char* kJsonType = "application/json";

// It changes whenever the file does.
std::string FileState(const std::filesystem::path& file) {
  struct stat facts = {};
  stat(file.c_str(), &facts);
  return absl::StrCat(file.string(), " ", facts.st_ino, " ", facts.st_size, " ",
                      facts.st_ctim.tv_sec, " ", facts.st_ctim.tv_nsec);
}

std::string StateOfAllButResults(const ProjectFolder& folder) {
  std::set<std::string> states = {FileState(folder.settings()), FileState(folder.known_bugs()),
                                  FileState(folder.history())};
  std::error_code ignored;
  for (const auto& entry : std::filesystem::directory_iterator(folder.decisions(), ignored))
    states.insert(FileState(entry));
  return absl::StrJoin(states, "\n");
}

HttpResponse ErrorResponse(const absl::Status& error) {
  int status = 500;
  if (absl::IsInvalidArgument(error)) status = 400;
  if (absl::IsNotFound(error)) status = 404;
  if (absl::IsAborted(error) || absl::IsFailedPrecondition(error)) status = 409;
  return {.status = status, .body = std::string(error.message())};
}

}  // namespace

absl::StatusOr<std::unique_ptr<Review>> Review::Start(ProjectFolder folder,
                                                      const HttpServer::Options& options) {
  std::unique_ptr<Review> review(new Review(std::move(folder)));
  if (ListensOnLoopback(options)) review->user_ = UserName(review->folder_);
  // With no results yet, the page waits for some.
  if (IsThere(CheckResults::FolderIn(review->folder_))) GW_RETURN_IF_ERROR(review->Refresh());
  GW_ASSIGN_OR_RETURN(review->server_,
                      HttpServer::Start(options, [self = review.get()](const HttpRequest& request) {
                        const absl::StatusOr<HttpResponse> response = Catching(
                            absl::StatusCode::kInternal, [&] { return self->Answer(request); });
                        return response.ok() ? *response : ErrorResponse(response.status());
                      }));
  return review;
}

Review::~Review() {
  server_.reset();  // A decision that is being made is finished first.
  stopping_ = true;
}

absl::Status Review::Refresh() {
  const std::string results_state = FileState(CheckResults::FolderIn(folder_) / "events.json");
  const std::string rest_state = StateOfAllButResults(folder_);
  if (board_ != nullptr && results_state == results_on_disk_ && rest_state == rest_on_disk_)
    return absl::OkStatus();
  std::shared_ptr<const CheckResults> results;
  if (board_ != nullptr && results_state == results_on_disk_) {
    results = board_->results;
  } else {
    GW_ASSIGN_OR_RETURN(CheckResults loaded, CheckResults::Load(folder_));
    if (board_ != nullptr && loaded.stamp != board_->results->stamp) replays_.clear();
    results = std::make_shared<CheckResults>(std::move(loaded));
  }
  GW_ASSIGN_OR_RETURN(board_, Board::Make(folder_, std::move(results), progress_));
  results_on_disk_ = results_state;
  rest_on_disk_ = rest_state;
  ++revision_;
  return absl::OkStatus();
}

absl::StatusOr<std::shared_ptr<const Board>> Review::BoardFor(const HttpRequest& request) {
  const std::scoped_lock lock(mutex_);
  GW_RETURN_IF_ERROR(Refresh());
  if (request.Parameter("results") != board_->results->stamp)
    return absl::AbortedError("Another check has finished since. Look at its results first.");
  return board_;
}

absl::StatusOr<HttpResponse> Review::Answer(const HttpRequest& request) {
  if (request.method == "POST") {
    GW_ASSIGN_OR_RETURN(std::string told, Act(request));
    return HttpResponse{.body = std::move(told)};
  }
  if (request.path == "/")
    return HttpResponse{200, "text/html; charset=utf-8", ReviewPage(request.script_nonce, user_)};
  if (request.path == "/cards") return Cards(request);
  if (request.path != "/card" && request.path != "/recording")
    return absl::NotFoundError("There is no such page.");
  GW_ASSIGN_OR_RETURN(const std::shared_ptr<const Board> board, BoardFor(request));
  GW_ASSIGN_OR_RETURN(const Card* card, board->FindCard(request.Parameter("key")));
  if (request.path == "/recording") {
    std::filesystem::path file = RecordingOf(*board, *card);
    if (file.empty()) return absl::NotFoundError("It has no recording.");
    return HttpResponse{.type = "video/mp4", .file = std::move(file)};
  }
  size_t sighting = 0;
  if (!absl::SimpleAtoi(request.Parameter("sighting"), &sighting)) sighting = 0;
  GW_ASSIGN_OR_RETURN(std::string json, CardJson(*board, *card, sighting));
  return HttpResponse{200, kJsonType, std::move(json)};
}

absl::StatusOr<HttpResponse> Review::Cards(const HttpRequest& request) {
  const std::scoped_lock lock(mutex_);
  GW_RETURN_IF_ERROR(Refresh());
  const bool same = request.Parameter("since") == absl::StrCat(revision_);
  return HttpResponse{200, kJsonType,
                      absl::StrCat(R"({"revision":)", revision_, R"(,"board":)",
                                   same ? "null" : BoardJson(*board_, replays_), "}")};
}

absl::StatusOr<std::string> Review::Act(const HttpRequest& request) {
  const std::scoped_lock deciding(deciding_);
  GW_ASSIGN_OR_RETURN(const EditLock lock, EditLock::Take({folder_.decisions() / "any"}));
  GW_ASSIGN_OR_RETURN(const std::shared_ptr<const Board> board, BoardFor(request));
  if (request.path == "/undo")
    return Undo(*board, request.Parameter("id"), request.Parameter("by"), progress_);
  GW_ASSIGN_OR_RETURN(const Card* card, board->FindCard(request.Parameter("key")));
  if (request.path == "/again") return QueueReplay(board, *card);
  const std::optional<Decision::Kind> kind = ParseKind(request.Parameter("kind"));
  if (request.path != "/decide" || !kind.has_value())
    return absl::NotFoundError("There is no such action.");
  return Decide(*board, *card, *kind, request.Parameter("text"), request.Parameter("by"),
                progress_);
}

std::string Review::QueueReplay(const std::shared_ptr<const Board>& board, const Card& card) {
  const std::scoped_lock lock(mutex_);
  Replaying& replay = replays_[card.key];
  if (replay.running) return replay.text;
  replay = {true, "Playing " + card.input->test_name + " again."};
  ++revision_;
  replaying_.Post([this, board, &card] {
    if (stopping_) return;
    const absl::StatusOr<std::string> told =
        Catching(absl::StatusCode::kInternal, [&] { return PlayAgain(*board, card, progress_); });
    const std::scoped_lock finishing(mutex_);
    if (board_->results->stamp != board->results->stamp) return;
    replays_[card.key] = {
        false, told.value_or(absl::StrCat("It could not be played: ", told.status().message()))};
    ++revision_;
  });
  return replay.text;
}

}  // namespace glitchwatch
