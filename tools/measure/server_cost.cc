// server_cost MODEL CLIP: serves the model with a scorer that takes no time, until its standard
// input ends. Each line of that input is answered with the CPU seconds used so far.
// tools/measure/server_cost.py drives it.

#include <atomic>
#include <ctime>
#include <iostream>

#include "base/status.h"
#include "detect/pipeline/shrunk_frame.h"
#include "media/recording.h"
#include "models/scoring/made_up_frames.h"
#include "server/server.h"

namespace glitchwatch {
namespace {

// Gives out real scores again and again, so that the inspectors have their usual work.
class InstantScorer final : public Scorer {
 public:
  explicit InstantScorer(std::vector<RawScore> scores) : scores_(std::move(scores)) {}

  int largest_batch() const override { return 64; }
  bool compares_every_frame() const override { return true; }

  absl::Status Encode(std::span<CachedFrame* const> frames) const override {
    for (CachedFrame* frame : frames) frame->encoding = frame->image;
    return absl::OkStatus();
  }

  absl::StatusOr<std::vector<RawScore>> Score(std::span<const Window> windows) const override {
    std::vector<RawScore> scores(windows.size());
    for (RawScore& score : scores) score = scores_[next_++ % scores_.size()];
    return scores;
  }

 private:
  const std::vector<RawScore> scores_;
  mutable std::atomic<size_t> next_ = 0;
};

// Every frame gets evidence, as on a GPU.
absl::StatusOr<ChosenScorer> ScoreOnce(const std::filesystem::path& clip, const Model& model,
                                       const Compute& compute) {
  constexpr size_t kFrames = 100;
  GW_ASSIGN_OR_RETURN(const std::unique_ptr<Recording> recording, Recording::Open(clip));
  std::vector<CachedFrame> frames;
  while (frames.size() < kFrames) {
    GW_ASSIGN_OR_RETURN(const std::optional<DecodedFrame> frame, recording->Next());
    if (!frame.has_value()) return absl::InvalidArgumentError("the clip is too short");
    const ShrunkFrame shrunk = ShrunkFrame::Of(frame->View(), model);
    frames.push_back({.image = shrunk.picture,
                      .previous = frames.empty() ? shrunk.picture : frames.back().image,
                      .colour = shrunk.colour,
                      .due = true});
  }
  GW_ASSIGN_OR_RETURN(const ChosenScorer real, ChooseScorer(model, compute));
  GW_ASSIGN_OR_RETURN(std::vector<RawScore> scores,
                      ScoreAll(*real.scorer, std::move(frames), model.spec.window, 1));
  return ChosenScorer{std::make_unique<InstantScorer>(std::move(scores))};
}

}  // namespace
}  // namespace glitchwatch

int main(int argc, char** argv) {
  if (argc != 3) return 2;
  const auto server =
      glitchwatch::Server::Start({.models = argv[1],
                                  .compute = {.device = "cpu"},
                                  .choose_scorer =
                                      [argv](const auto& model, const auto& compute) {
                                        return glitchwatch::ScoreOnce(argv[2], model, compute);
                                      },
                                  .listen = "127.0.0.1:0"});
  if (!server.ok()) {
    std::cerr << "error: " << server.status().message() << '\n';
    return 2;
  }
  std::cout << (*server)->address().Text() << '\n';
  for (std::string line; std::getline(std::cin, line);)
    std::cout << static_cast<double>(std::clock()) / CLOCKS_PER_SEC << '\n';
}
