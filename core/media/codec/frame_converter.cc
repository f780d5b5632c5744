#include "media/codec/frame_converter.h"

#include <algorithm>
#include <cmath>
#include <optional>

#include "base/status.h"
#include "media/codec/hdr.h"
#include "media/mat.h"
#include "media/pictures/box_filter.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

// FFmpeg's vector code reads and writes whole registers at the end of a row.
constexpr int kRowAlignment = 64;

// Players take video with no tag for BT.709 if it is larger than standard definition.
AVColorSpace MatrixOf(const AVFrame& frame) {
  if (frame.colorspace != AVCOL_SPC_UNSPECIFIED && frame.colorspace != AVCOL_SPC_RESERVED)
    return frame.colorspace;
  return frame.width >= 1280 || frame.height > 576 ? AVCOL_SPC_BT709 : AVCOL_SPC_SMPTE170M;
}

bool IsGray(const AVFrame& frame) {
  const AVPixFmtDescriptor& format = *av_pix_fmt_desc_get(static_cast<AVPixelFormat>(frame.format));
  return format.nb_components <= 2 && (format.flags & AV_PIX_FMT_FLAG_PAL) == 0;
}

std::optional<HdrCurve> CurveOf(const AVFrame& frame) {
  if (frame.color_trc == AVCOL_TRC_SMPTE2084) return HdrCurve::kPq;
  if (frame.color_trc == AVCOL_TRC_ARIB_STD_B67) return HdrCurve::kHlg;
  return std::nullopt;
}

cv::Mat Padded(Size size, int type) {
  return cv::Mat::zeros(size.height + 1, FFALIGN(size.width + 1, kRowAlignment), type);
}

}  // namespace

// The matrix shows the point (x, y) at (m[0] x + m[3] y, m[1] x + m[4] y).
FrameConverter::Orientation FrameConverter::OrientationOf(const AVCodecParameters& parameters) {
  const AVPacketSideData* matrix = av_packet_side_data_get(
      parameters.coded_side_data, parameters.nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
  if (matrix == nullptr || matrix->size < 9 * sizeof(int32_t)) return {};
  const auto* m = reinterpret_cast<const int32_t*>(matrix->data);
  if (std::abs(int64_t{m[1]}) > std::abs(int64_t{m[0]})) return {true, m[3] < 0, m[1] < 0};
  return {false, m[0] < 0, m[4] < 0};
}

FrameConverter::FrameConverter(const AVCodecParameters& parameters, int enough_side)
    : enough_side_(enough_side), orientation_(OrientationOf(parameters)) {}

Size FrameConverter::SourceSize(const AVFrame& frame) const {
  return orientation_.transposed ? Size{frame.height, frame.width}
                                 : Size{frame.width, frame.height};
}

absl::Status FrameConverter::Prepare(const AVFrame& frame) {
  const std::array<int, 6> layout = {frame.width,      frame.height,      frame.format,
                                     frame.colorspace, frame.color_range, frame.color_trc};
  if (scaler_ != nullptr && layout == layout_) return absl::OkStatus();
  const Size full = {frame.width, frame.height};
  GW_RETURN_IF_ERROR(ValidateSize(full));
  layout_ = layout;
  factor_ = std::clamp(std::min(std::max(full.width, full.height) / enough_side_,
                                std::min(full.width, full.height) / 32),
                       1, kLargestBoxFactor);
  size_ = factor_ == 1 ? full : Size{full.width / factor_ / 2 * 2, full.height / factor_ / 2 * 2};
  // Most video is like this. Reducing its planes first is many times quicker than FFmpeg's scaler.
  by_planes_ =
      factor_ > 1 && (frame.format == AV_PIX_FMT_YUV420P || frame.format == AV_PIX_FMT_YUVJ420P);
  const Size from = by_planes_ ? size_ : full;
  const bool hdr = CurveOf(frame).has_value();
  scaler_.reset(sws_getContext(from.width, from.height, static_cast<AVPixelFormat>(frame.format),
                               size_.width, size_.height, hdr ? AV_PIX_FMT_RGB48 : AV_PIX_FMT_RGB24,
                               from == size_ ? SWS_BICUBIC : SWS_AREA, nullptr, nullptr, nullptr));
  if (scaler_ == nullptr)
    return absl::InvalidArgumentError("has a pixel format that cannot be converted");
  const int* matrix = sws_getCoefficients(MatrixOf(frame));
  // FFmpeg heeds the range of gray only when it scales, so Convert stretches that itself.
  const bool full_range = frame.color_range == AVCOL_RANGE_JPEG || IsGray(frame);
  constexpr int kOne = 1 << 16;
  sws_setColorspaceDetails(scaler_.get(), matrix, full_range ? 1 : 0, matrix, 1, 0, kOne, kOne);
  padded_ = Padded(size_, hdr ? CV_16UC3 : CV_8UC3);
  for (cv::Mat& plane : planes_) plane = by_planes_ ? Padded(size_, CV_8U) : cv::Mat();
  return absl::OkStatus();
}

absl::StatusOr<Image> FrameConverter::Convert(const AVFrame& frame, double pixel_shape) {
  GW_RETURN_IF_ERROR(Prepare(frame));
  std::array<const uint8_t*, 4> from = {frame.data[0], frame.data[1], frame.data[2], frame.data[3]};
  std::array<int, 4> from_strides = {frame.linesize[0], frame.linesize[1], frame.linesize[2],
                                     frame.linesize[3]};
  for (size_t i = 0; by_planes_ && i < planes_.size(); ++i) {
    const int shift = i == 0 ? 0 : 1;
    const auto stride = static_cast<int>(planes_[i].step);
    BoxFilter(from[i], from_strides[i], factor_, {size_.width >> shift, size_.height >> shift},
              planes_[i].data, stride);
    from[i] = planes_[i].data;
    from_strides[i] = stride;
  }
  const std::array<uint8_t*, 4> to = {padded_.data};
  const std::array<int, 4> to_strides = {static_cast<int>(padded_.step)};
  sws_scale(scaler_.get(), from.data(), from_strides.data(), 0,
            by_planes_ ? size_.height : frame.height, to.data(), to_strides.data());

  cv::Mat picture = padded_(cv::Rect(0, 0, size_.width, size_.height));
  if (IsGray(frame) && frame.color_range == AVCOL_RANGE_MPEG) {
    constexpr double kGain = 255.0 / 219;
    picture.convertTo(picture, -1, kGain, -16 * kGain * (picture.depth() == CV_16U ? 257 : 1));
  }
  if (const std::optional<HdrCurve> curve = CurveOf(frame))
    picture = ToStandardRange(picture, *curve);
  if (const double stretch = std::abs(std::log(pixel_shape)); stretch > 0.02 && stretch < 1.4) {
    const int width = std::clamp(cvRound(picture.cols * pixel_shape), 1, kLargestFrameSide);
    cv::Mat square;
    cv::resize(picture, square, {width, picture.rows}, 0, 0,
               pixel_shape < 1 ? cv::INTER_AREA : cv::INTER_CUBIC);
    picture = square;
  }
  if (orientation_.transposed) picture = cv::Mat(picture.t());
  if (orientation_.mirrored) cv::flip(picture, picture, 1);
  if (orientation_.upside_down) cv::flip(picture, picture, 0);
  return ToImage(picture);
}

}  // namespace glitchwatch
