#include "media/sources/without_bars.h"

#include <cmath>
#include <deque>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/status.h"

namespace glitchwatch {
namespace {

constexpr size_t kMostFramesAhead = 30;
constexpr size_t kMostBytesAhead = 64 << 20;

class BarRemover final : public Recording {
 public:
  BarRemover(std::unique_ptr<Recording> source, Bars::Sampler sample, Size model)
      : source_(std::move(source)), sample_(std::move(sample)), model_(model) {}

  absl::StatusOr<std::optional<DecodedFrame>> Next() override {
    if (ahead_.empty() && !ReadAhead()) {
      GW_RETURN_IF_ERROR(*ending_);
      return std::nullopt;
    }
    DecodedFrame frame = std::move(ahead_.front());
    ahead_.pop_front();
    if (frame.image.size != bars_.picture) {
      FindBars(frame);
    } else if (bars_.AreLit(frame.image)) {
      bars_ = {bars_.picture};
      lit_from_ = frame.index;
    }
    if (bars_.Any()) removed_ = bars_.AreBlack() ? "black bars" : "plain bars";
    if (bars_.Any()) frame.source_size.reset();
    frame.image = bars_.Remove(std::move(frame.image));
    if (bars_.Any() && frame.detail != nullptr)
      frame.detail = std::make_shared<Image>(bars_.Remove(*frame.detail));
    const double shape =
        std::log(static_cast<double>(frame.image.size.width) / frame.image.size.height);
    frame.after_cut |= std::abs(shape - shape_.value_or(shape)) > 0.05;
    shape_ = shape;
    return frame;
  }

  double frame_rate() const override { return source_->frame_rate(); }
  std::optional<int64_t> expected_frames() const override { return source_->expected_frames(); }

  std::vector<std::string> unseen() const override {
    std::vector<std::string> unseen = source_->unseen();
    // Stretched back to the model's size, a squeezed picture would look right.
    if (bars_.GiveTheShapeOf(model_)) {
      unseen.emplace_back(
          "has the model's shape only with its black bars, so the game may be drawn squeezed or "
          "cut off; if it is meant to have this shape, train on footage that has it");
    }
    return unseen;
  }

  std::vector<std::string> notes() const override {
    std::vector<std::string> notes = source_->notes();
    if (!removed_.empty()) {
      notes.push_back(absl::StrCat("has ", removed_, ", which were left out",
                                   lit_from_ > 0 ? absl::StrCat(" until frame ", lit_from_) : ""));
    }
    if (resized_at_ > 0) notes.push_back(absl::StrCat("changes size at frame ", resized_at_));
    return notes;
  }

 private:
  bool ReadAhead() {
    if (ending_.has_value()) return false;
    absl::StatusOr<std::optional<DecodedFrame>> frame = source_->Next();
    if (frame.ok() && frame->has_value()) {
      ahead_.push_back(**std::move(frame));
    } else {
      ending_ = frame.status();
    }
    return !ending_.has_value();
  }

  void FindBars(const DecodedFrame& frame) {
    if (resized_at_ == 0) resized_at_ = frame.index;
    const auto soon = [&](double share) -> std::optional<Image> {
      const size_t most = std::min(kMostFramesAhead, kMostBytesAhead / frame.image.pixels.size());
      const auto wanted = static_cast<size_t>(share * static_cast<double>(most));
      while (ahead_.size() <= wanted && ReadAhead()) continue;
      if (ahead_.empty()) return std::nullopt;
      return ahead_[std::min(wanted, ahead_.size() - 1)].image;
    };
    bars_ = Bars::Find(frame.image, frame.index == 0 && sample_ ? sample_ : soon, model_);
  }

  const std::unique_ptr<Recording> source_;
  const Bars::Sampler sample_;
  const Size model_;
  std::deque<DecodedFrame> ahead_;
  std::optional<absl::Status> ending_;  // Of the source, which comes after `ahead_`.
  Bars bars_;
  std::string_view removed_;  // In words.
  int64_t lit_from_ = 0;
  int64_t resized_at_ = 0;
  std::optional<double> shape_;
};

}  // namespace

std::unique_ptr<Recording> WithoutBars(std::unique_ptr<Recording> recording, Bars::Sampler sample,
                                       const ReadOptions& options) {
  if (!options.remove_bars) return recording;
  return std::make_unique<BarRemover>(std::move(recording), std::move(sample), options.model_size);
}

}  // namespace glitchwatch
