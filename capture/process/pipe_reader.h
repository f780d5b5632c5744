#ifndef GLITCHWATCH_CAPTURE_PROCESS_PIPE_READER_H_
#define GLITCHWATCH_CAPTURE_PROCESS_PIPE_READER_H_

#include <mutex>
#include <string>
#include <thread>
#include <vector>

namespace glitchwatch {

// Reads a pipe on a thread of its own, so that it is known when each line came, however far behind
// the frames are.
class PipeReader {
 public:
  struct Piece {
    std::string text;
    double seconds = 0;  // By MonotonicSeconds.
  };

  // The descriptor must not block, and must outlive this.
  explicit PipeReader(int descriptor);

  // Appends all that has been written so far. Returns false if no more can come.
  bool Take(std::vector<Piece>& pieces);

 private:
  void Work(const std::stop_token& stop);
  void Read();

  const int descriptor_;
  std::mutex mutex_;  // Guards all below, and is held through each read.
  std::vector<Piece> pieces_;
  size_t bytes_ = 0;
  bool open_ = true;
  std::jthread thread_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_PROCESS_PIPE_READER_H_
