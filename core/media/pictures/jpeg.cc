#include "media/pictures/jpeg.h"

#include <algorithm>
#include <vector>

#include "absl/strings/escaping.h"
#include "media/mat.h"
#include "media/pictures/compressed_image.h"
#include "opencv2/imgcodecs.hpp"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {

std::string CompressJpeg(const Image& picture, int quality) {
  cv::Mat bgr = AsMat(picture).clone();
  if (picture.channels == 3) cv::cvtColor(bgr, bgr, cv::COLOR_RGB2BGR);
  std::vector<uint8_t> bytes;
  cv::imencode(".jpg", bgr, bytes,
               {cv::IMWRITE_JPEG_QUALITY, quality, cv::IMWRITE_JPEG_OPTIMIZE, 1});
  return {bytes.begin(), bytes.end()};
}

std::string EncodeJpeg(const Image& picture, int longest_side) {
  Image small = Image::Black(FitWithin(picture.size, longest_side), picture.channels);
  cv::resize(AsMat(picture), AsMat(small), AsMat(small).size(), 0, 0, cv::INTER_AREA);
  return absl::Base64Escape(CompressJpeg(small, 90));
}

absl::StatusOr<Image> DecodeJpeg(std::string_view base64) {
  std::string bytes;
  if (!absl::Base64Unescape(base64, &bytes)) return absl::DataLossError("a picture is damaged");
  return DecompressJpeg({reinterpret_cast<const uint8_t*>(bytes.data()), bytes.size()});
}

}  // namespace glitchwatch
