#ifndef GLITCHWATCH_PROJECT_REVIEW_REVIEW_H_
#define GLITCHWATCH_PROJECT_REVIEW_REVIEW_H_

#include <atomic>
#include <map>
#include <memory>
#include <mutex>
#include <string>

#include "base/work_queue.h"
#include "project/review/board.h"
#include "project/review/http_server.h"
#include "project/review/page/page.h"

namespace glitchwatch {

// A project's review page, served until this is destroyed. It shows what is on disk at each
// request, so a new check, a `git pull` and another server's decisions all appear by themselves.
class Review {
 public:
  static absl::StatusOr<std::unique_ptr<Review>> Start(ProjectFolder folder,
                                                       const HttpServer::Options& options);
  Review(const Review&) = delete;
  Review& operator=(const Review&) = delete;
  // Ends a game that is being played again.
  ~Review();

  const std::string& link() const { return server_->link(); }

 private:
  explicit Review(ProjectFolder folder) : folder_(std::move(folder)) {}

  absl::StatusOr<HttpResponse> Answer(const HttpRequest& request);
  absl::StatusOr<HttpResponse> Cards(const HttpRequest& request);
  absl::StatusOr<std::string> Act(const HttpRequest& request);
  std::string QueueReplay(const std::shared_ptr<const Board>& board, const Card& card);

  // Reads again whatever has changed on disk. The caller holds the mutex.
  absl::Status Refresh();
  // The board, if it is of the results that the request's page shows.
  absl::StatusOr<std::shared_ptr<const Board>> BoardFor(const HttpRequest& request);

  const ProjectFolder folder_;
  std::string user_;  // Whom the page takes its reader for. May be empty.
  std::atomic<bool> stopping_ = false;
  const Progress progress_ = {.stop = &stopping_};

  std::mutex deciding_;  // Held from reading the decisions to changing them.
  std::mutex mutex_;     // Guards the next five.
  std::string results_on_disk_;
  std::string rest_on_disk_;
  std::shared_ptr<const Board> board_;
  std::map<std::string, Replaying> replays_;
  int64_t revision_ = 0;  // Of all that the page shows.

  WorkQueue replaying_;
  std::unique_ptr<HttpServer> server_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_REVIEW_REVIEW_H_
