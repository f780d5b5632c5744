#include "scan/still_inputs.h"

#include <utility>

#include "base/status.h"
#include "media/pictures/image_file.h"
#include "results/approvals/store/screenshots.h"

namespace glitchwatch {
namespace {

class Still final : public Recording {
 public:
  explicit Still(Image image) : frame_(DecodedFrame{.image = std::move(image)}) {}

  absl::StatusOr<std::optional<DecodedFrame>> Next() override { return std::exchange(frame_, {}); }
  double frame_rate() const override { return kDefaultImageRate; }
  std::optional<int64_t> expected_frames() const override { return 1; }

 private:
  std::optional<DecodedFrame> frame_;
};

}  // namespace

std::vector<ScanInput> FindStillInputs(std::span<const std::filesystem::path> arguments,
                                       ScanOptions& options) {
  std::vector<std::filesystem::path> apart = options.baselines;
  apart.push_back(options.output);
  FoundFootage found = FindScreenshots(arguments, apart);
  options.left_out = std::move(found.left_out);
  std::vector<ScanInput> inputs;
  inputs.reserve(found.recordings.size());
  for (const FoundRecording& image : found.recordings) {
    inputs.push_back({image.path, TestName(image.path, arguments), image.path, false,
                      [image](const ReadOptions&) -> absl::StatusOr<std::unique_ptr<Recording>> {
                        GW_RETURN_IF_ERROR(image.status);
                        GW_ASSIGN_OR_RETURN(Image picture, ReadImage(image.path));
                        return std::make_unique<Still>(std::move(picture));
                      }});
  }
  return inputs;
}

}  // namespace glitchwatch
