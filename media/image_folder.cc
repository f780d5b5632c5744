#include "media/image_folder.h"

#include <utility>
#include <vector>

#include "base/read_file.h"
#include "base/status.h"
#include "media/find_recordings.h"
#include "media/mat.h"
#include "opencv2/core/utils/logger.hpp"
#include "opencv2/imgcodecs.hpp"

namespace glitchwatch {
namespace {

absl::StatusOr<Image> ReadImage(const std::filesystem::path& file) {
  GW_RETURN_IF_ERROR(NonEmptyFileSize(file).status());
  absl::StatusOr<Image> image =
      Catching(absl::StatusCode::kDataLoss, [&]() -> absl::StatusOr<Image> {
        const cv::Mat rgb = cv::imread(file.string(), cv::IMREAD_COLOR_RGB);
        if (rgb.empty()) return absl::DataLossError("is not an image, or is cut short");
        GW_RETURN_IF_ERROR(ValidateSize({rgb.cols, rgb.rows}));
        return ToImage(rgb);
      });
  if (!image.ok()) return About(file.string(), image.status());
  return image;
}

class ImageFolder final : public Recording {
 public:
  ImageFolder(std::vector<std::filesystem::path> files, double rate)
      : files_(std::move(files)), rate_(rate) {}

  absl::StatusOr<std::optional<DecodedFrame>> Next() override {
    if (next_ == std::ssize(files_)) return std::nullopt;
    GW_ASSIGN_OR_RETURN(Image image, ReadImage(files_[next_]));
    const int64_t index = next_++;
    return DecodedFrame{index, static_cast<double>(index) / rate_, std::move(image)};
  }

  double frame_rate() const override { return rate_; }
  std::optional<int64_t> expected_frames() const override { return std::ssize(files_); }

 private:
  const std::vector<std::filesystem::path> files_;
  const double rate_;
  int64_t next_ = 0;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Recording>> OpenImageFolder(const std::filesystem::path& folder,
                                                           double rate) {
  cv::utils::logging::setLogLevel(cv::utils::logging::LOG_LEVEL_SILENT);
  GW_ASSIGN_OR_RETURN(FolderListing listing, ListFolder(folder));
  if (listing.images.empty()) {
    return About(folder.string(), absl::InvalidArgumentError("the folder holds no images"));
  }
  return std::make_unique<ImageFolder>(std::move(listing.images), rate);
}

}  // namespace glitchwatch
