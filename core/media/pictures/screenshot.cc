#include "media/pictures/screenshot.h"

#include <algorithm>
#include <cmath>
#include <optional>
#include <string_view>

#include "base/status.h"
#include "media/codec/decoder.h"
#include "media/mat.h"
#include "media/pictures/image_file.h"
#include "opencv2/imgcodecs.hpp"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

constexpr size_t kMostAnimatedPixels = size_t{64} << 20;

// Each takes light in its space to light in sRGB. ICC profiles give theirs in XYZ under D50.
const cv::Matx33f kFromDisplayP3(1.2249F, -0.2249F, 0, -0.0421F, 1.0421F, 0, -0.0196F, -0.0786F,
                                 1.0983F);
const cv::Matx33f kFromXyz(3.1339F, -1.6169F, -0.4906F, -0.9788F, 1.9161F, 0.0335F, 0.0719F,
                           -0.2290F, 1.4052F);

// A profile's table of tags has a name, an offset and a size for each. A colorant is three numbers
// in 16.16 after eight bytes.
std::optional<cv::Matx33f> FromProfile(std::string_view profile) {
  const auto number = [profile](size_t at) {
    uint32_t bits = 0;
    for (const char byte : profile.substr(std::min(at, profile.size()), 4))
      bits = bits << 8 | static_cast<uint8_t>(byte);
    return bits;
  };
  cv::Matx33f to_xyz;
  int column = 0;
  for (const std::string_view tag : {"rXYZ", "gXYZ", "bXYZ"}) {
    const size_t entry = profile.find(tag);
    if (entry == std::string_view::npos) return std::nullopt;
    for (int row = 0; row < 3; ++row)
      to_xyz(row, column) = static_cast<float>(static_cast<int32_t>(
                                number(size_t{number(entry + 4)} + 8 + size_t{4} * row))) /
                            65536;
    ++column;
  }
  return kFromXyz * to_xyz;
}

std::optional<cv::Matx33f> ToSrgbOf(const std::filesystem::path& file) {
  const std::unique_ptr<Decoder> decoder = Decoder::Open(file, {}).value_or(nullptr);
  const AVFrame* frame = decoder != nullptr ? decoder->Next() : nullptr;
  if (frame == nullptr) return std::nullopt;
  if (frame->color_primaries == AVCOL_PRI_SMPTE432) return kFromDisplayP3;
  const AVFrameSideData* profile = av_frame_get_side_data(frame, AV_FRAME_DATA_ICC_PROFILE);
  if (profile == nullptr) return std::nullopt;
  return FromProfile({reinterpret_cast<const char*>(profile->data), profile->size});
}

Screenshot::Picture PictureOf(const cv::Mat& stored) {
  cv::Mat bytes;
  stored.convertTo(bytes, CV_8U, stored.depth() == CV_16U ? 1 / 257.0 : 1);
  Screenshot::Picture picture;
  cv::cvtColor(bytes, picture.rgb, bytes.channels() == 1 ? cv::COLOR_GRAY2RGB : cv::COLOR_BGR2RGB);
  if (bytes.channels() == 4) cv::extractChannel(bytes, picture.alpha, 3);
  return picture;
}

}  // namespace

absl::StatusOr<Screenshot> Screenshot::Read(const std::filesystem::path& file) {
  GW_ASSIGN_OR_RETURN(const Image first, ReadImage(file));
  Screenshot shot = {{{AsMat(first).clone()}}};
  if (av_match_ext(file.c_str(), "png,apng,gif,webp,avif,tif,tiff") == 0) return shot;
  const int most = std::max(1, static_cast<int>(kMostAnimatedPixels / first.size.Area()));
  GW_RETURN_IF_ERROR(
      About(file.string(), Catching(absl::StatusCode::kDataLoss, [&] {
              std::vector<cv::Mat> stored;
              cv::imreadmulti(file.string(), stored, 0, most + 1, cv::IMREAD_UNCHANGED);
              if (std::ssize(stored) > most)
                return absl::InvalidArgumentError("is too long an animation; scan it as a video");
              std::erase_if(stored, [&shot](const cv::Mat& one) {
                return one.size() != shot.pictures[0].rgb.size();
              });
              for (size_t i = 0; i < stored.size(); ++i) {
                i == 0 ? void(shot.pictures[0].alpha = PictureOf(stored[0]).alpha)
                       : shot.pictures.push_back(PictureOf(stored[i]));
              }
              return absl::OkStatus();
            })));
  return shot;
}

bool ConvertToSrgb(const std::filesystem::path& file, Screenshot& screenshot) {
  const std::optional<cv::Matx33f> to_srgb = ToSrgbOf(file);
  if (!to_srgb.has_value() || cv::norm(*to_srgb - cv::Matx33f::eye()) < 0.02) return false;
  cv::Mat_<float> light(1, 256);
  for (int i = 0; i < 256; ++i) {
    const double level = i / 255.0;
    light(i) = static_cast<float>(level <= 0.04045 ? level / 12.92
                                                   : std::pow((level + 0.055) / 1.055, 2.4));
  }
  for (Screenshot::Picture& picture : screenshot.pictures) {
    cv::Mat_<cv::Vec3f> linear;
    cv::LUT(picture.rgb, light, linear);
    cv::transform(linear, linear, *to_srgb);
    for (float& value : cv::Mat_<float>(linear.reshape(1)))
      value = value <= 0.0031308F ? 12.92F * value : 1.055F * std::pow(value, 1 / 2.4F) - 0.055F;
    linear.convertTo(picture.rgb, CV_8U, 255);
  }
  return true;
}

}  // namespace glitchwatch
