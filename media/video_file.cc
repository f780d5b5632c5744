#include "media/video_file.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <string>
#include <utility>

#include "absl/strings/str_format.h"
#include "base/read_file.h"
#include "base/status.h"
#include "media/mat.h"
#include "opencv2/core.hpp"

extern "C" {
#include "libavcodec/avcodec.h"
#include "libavformat/avformat.h"
#include "libavutil/display.h"
#include "libswscale/swscale.h"
}

namespace glitchwatch {
namespace {

// FFmpeg's vector code reads and writes whole registers at the end of a row.
constexpr int kRowAlignment = 64;

struct Free {
  void operator()(AVFormatContext* format) const { avformat_close_input(&format); }
  void operator()(AVCodecContext* codec) const { avcodec_free_context(&codec); }
  void operator()(AVFrame* frame) const { av_frame_free(&frame); }
  void operator()(AVPacket* packet) const { av_packet_free(&packet); }
  void operator()(SwsContext* scaler) const { sws_freeContext(scaler); }
};
template <typename T>
using Owned = std::unique_ptr<T, Free>;

std::string Describe(int error) {
  std::array<char, AV_ERROR_MAX_STRING_SIZE> text{};
  av_strerror(error, text.data(), text.size());
  return text.data();
}

// FFmpeg will draw a text file as a terminal screen, and offers an album's cover as video.
bool IsRealVideo(const AVStream& stream) {
  constexpr std::array kText = {AV_CODEC_ID_ANSI, AV_CODEC_ID_BINTEXT, AV_CODEC_ID_XBIN,
                                AV_CODEC_ID_IDF};
  return (stream.disposition & AV_DISPOSITION_ATTACHED_PIC) == 0 &&
         std::ranges::find(kText, stream.codecpar->codec_id) == kText.end();
}

std::optional<cv::RotateFlags> Rotation(const AVCodecParameters& parameters) {
  const AVPacketSideData* matrix = av_packet_side_data_get(
      parameters.coded_side_data, parameters.nb_coded_side_data, AV_PKT_DATA_DISPLAYMATRIX);
  if (matrix == nullptr || matrix->size < 9 * sizeof(int32_t)) return std::nullopt;
  const double degrees = av_display_rotation_get(reinterpret_cast<const int32_t*>(matrix->data));
  const double quarters = std::round(degrees / 90);  // Counterclockwise, -2 to 2.
  if (quarters == 1) return cv::ROTATE_90_COUNTERCLOCKWISE;
  if (quarters == -1) return cv::ROTATE_90_CLOCKWISE;
  if (std::abs(quarters) == 2) return cv::ROTATE_180;
  return std::nullopt;
}

class VideoFile final : public Recording {
 public:
  VideoFile(std::string path, double fallback_rate)
      : path_(std::move(path)), frame_rate_(fallback_rate) {}

  absl::Status Open() {
    av_log_set_level(AV_LOG_QUIET);
    // A name is never a URL or a pattern, and a playlist cannot reach the network.
    AVDictionary* options = nullptr;
    av_dict_set(&options, "protocol_whitelist", "file", 0);
    av_dict_set(&options, "pattern_type", "none", 0);
    AVFormatContext* format = nullptr;
    int error = avformat_open_input(&format, ("file:" + path_).c_str(), nullptr, &options);
    av_dict_free(&options);
    format_.reset(format);
    if (error >= 0) error = avformat_find_stream_info(format, nullptr);
    if (error == AVERROR(EACCES)) return absl::ErrnoToStatus(EACCES, path_);
    if (error < 0) return Unreadable("is not a video, or was cut off before its index was written");

    const int index = av_find_best_stream(format, AVMEDIA_TYPE_VIDEO, -1, -1, nullptr, 0);
    if (index < 0 || !IsRealVideo(*format->streams[index])) return Unreadable("is not a video");
    stream_ = format->streams[index];
    const AVCodecParameters& parameters = *stream_->codecpar;
    if (std::max(parameters.width, parameters.height) > kLargestFrameSide) {
      return About(path_, ValidateSize({parameters.width, parameters.height}));
    }
    rotation_ = Rotation(parameters);
    for (const AVRational rate : {stream_->r_frame_rate, stream_->avg_frame_rate}) {
      if (rate.num > 0 && rate.den > 0) frame_rate_ = av_q2d(rate);
    }
    return OpenDecoder(parameters);
  }

  absl::StatusOr<std::optional<DecodedFrame>> Next() override {
    while (true) {
      const int error = avcodec_receive_frame(codec_.get(), frame_.get());
      if (error == 0) return Convert();
      if (error == AVERROR(EAGAIN) && !drained_) {
        FeedDecoder();
        continue;
      }
      if (error != AVERROR_EOF) {
        NoteDamage(error);
        if (!drained_) {
          FeedDecoder();
          continue;
        }
      }
      GW_RETURN_IF_ERROR(CheckComplete());
      return std::nullopt;
    }
  }

  double frame_rate() const override { return frame_rate_; }

  std::optional<int64_t> expected_frames() const override {
    if (stream_->nb_frames > 0) return stream_->nb_frames;
    if (StatedSeconds() > 0) return std::llround(StatedSeconds() * frame_rate_);
    return std::nullopt;
  }

 private:
  absl::Status Unreadable(std::string_view cause) const {
    return About(path_, absl::InvalidArgumentError(cause));
  }

  absl::Status OpenDecoder(const AVCodecParameters& parameters) {
    const AVCodec* decoder = avcodec_find_decoder(parameters.codec_id);
    if (decoder == nullptr) {
      return Unreadable(
          absl::StrCat("no decoder for its codec, ", avcodec_get_name(parameters.codec_id)));
    }
    codec_.reset(avcodec_alloc_context3(decoder));
    int error = avcodec_parameters_to_context(codec_.get(), &parameters);
    codec_->pkt_timebase = stream_->time_base;
    codec_->max_pixels = int64_t{kLargestFrameSide} * kLargestFrameSide;
    if (error >= 0) error = avcodec_open2(codec_.get(), decoder, nullptr);
    if (error < 0) return Unreadable(absl::StrCat("cannot be decoded: ", Describe(error)));
    return absl::OkStatus();
  }

  void FeedDecoder() {
    const int error = av_read_frame(format_.get(), packet_.get());
    if (error < 0) {
      if (error != AVERROR_EOF) NoteDamage(error);
      avcodec_send_packet(codec_.get(), nullptr);
      drained_ = true;
      return;
    }
    const int64_t stamp = packet_->pts != AV_NOPTS_VALUE ? packet_->pts : packet_->dts;
    if (stamp != AV_NOPTS_VALUE) {
      const double end = static_cast<double>(stamp) + static_cast<double>(packet_->duration);
      seconds_read_ =
          std::max(seconds_read_, end * av_q2d(format_->streams[packet_->stream_index]->time_base));
    }
    if (packet_->stream_index == stream_->index && packet_->size > 0) {
      NoteDamage(avcodec_send_packet(codec_.get(), packet_.get()));
    }
    av_packet_unref(packet_.get());
  }

  // Errors before the first picture are normal in a capture that joined a running stream.
  void NoteDamage(int error) {
    if (error >= 0 || frames_ == 0 || !damage_.empty()) return;
    damage_ = absl::StrFormat("is damaged near frame %d (%s)", frames_, Describe(error));
  }

  double StatedSeconds() const {
    const bool guessed = format_->duration_estimation_method == AVFMT_DURATION_FROM_BITRATE;
    return guessed || format_->duration <= 0
               ? 0
               : static_cast<double>(format_->duration) / AV_TIME_BASE;
  }

  // By time and not by count: edit lists and dropped frames make honest headers count too many.
  absl::Status CheckComplete() const {
    if (frames_ == 0) return Unreadable("has no picture that can be decoded");
    const int64_t expected = expected_frames().value_or(0);
    if (frames_ < expected && seconds_read_ < StatedSeconds() - std::max(0.25, 2 / frame_rate_)) {
      return absl::DataLossError(absl::StrFormat(
          "%s: ends at frame %d of %d; the file is cut short", path_, frames_, expected));
    }
    return damage_.empty() ? absl::OkStatus() : About(path_, absl::DataLossError(damage_));
  }

  // Where stamps are missing or run backwards, time goes on at the mean rate.
  double NextTime() {
    double time = frames_ == 0 ? 0 : last_time_ + 1 / frame_rate_;
    if (frame_->best_effort_timestamp != AV_NOPTS_VALUE) {
      const double stamp =
          static_cast<double>(frame_->best_effort_timestamp) * av_q2d(stream_->time_base);
      if (frames_ == 0 || stamp - origin_ <= last_time_) origin_ = stamp - time;
      time = stamp - origin_;
    }
    return last_time_ = time;
  }

  absl::Status PrepareScaler(Size size) {
    const std::array<int, 5> layout = {size.width, size.height, frame_->format, frame_->colorspace,
                                       frame_->color_range};
    if (scaler_ != nullptr && layout == layout_) return absl::OkStatus();
    GW_RETURN_IF_ERROR(About(path_, ValidateSize(size)));
    layout_ = layout;
    scaler_.reset(sws_getContext(
        size.width, size.height, static_cast<AVPixelFormat>(frame_->format), size.width,
        size.height, AV_PIX_FMT_RGB24, SWS_BICUBIC, nullptr, nullptr, nullptr));
    if (scaler_ == nullptr) return Unreadable("has a pixel format that cannot be converted");
    const int* matrix = sws_getCoefficients(frame_->colorspace);
    constexpr int kOne = 1 << 16;
    sws_setColorspaceDetails(scaler_.get(), matrix, frame_->color_range == AVCOL_RANGE_JPEG ? 1 : 0,
                             matrix, 1, 0, kOne, kOne);
    padded_.create(size.height + 1, FFALIGN(size.width + 1, kRowAlignment), CV_8UC3);
    return absl::OkStatus();
  }

  absl::StatusOr<std::optional<DecodedFrame>> Convert() {
    const Size size = {frame_->width, frame_->height};
    GW_RETURN_IF_ERROR(PrepareScaler(size));
    const std::array<uint8_t*, 4> planes = {padded_.data};
    const std::array<int, 4> strides = {static_cast<int>(padded_.step)};
    sws_scale(scaler_.get(), frame_->data, frame_->linesize, 0, size.height, planes.data(),
              strides.data());
    const cv::Mat picture = padded_(cv::Rect(0, 0, size.width, size.height));
    cv::Mat upright;
    if (rotation_.has_value()) cv::rotate(picture, upright, *rotation_);
    const double time = NextTime();
    return DecodedFrame{frames_++, time, ToImage(rotation_.has_value() ? upright : picture)};
  }

  const std::string path_;
  double frame_rate_;
  Owned<AVFormatContext> format_;
  AVStream* stream_ = nullptr;
  Owned<AVCodecContext> codec_;
  Owned<AVPacket> packet_{av_packet_alloc()};
  Owned<AVFrame> frame_{av_frame_alloc()};
  Owned<SwsContext> scaler_;
  std::array<int, 5> layout_{};  // What `scaler_` was made for.
  cv::Mat padded_;
  std::optional<cv::RotateFlags> rotation_;

  int64_t frames_ = 0;
  double origin_ = 0;
  double last_time_ = 0;
  double seconds_read_ = 0;  // Over all streams: sound may outlast the picture.
  bool drained_ = false;
  std::string damage_;
};

}  // namespace

absl::StatusOr<std::unique_ptr<Recording>> OpenVideoFile(const std::filesystem::path& path,
                                                         double fallback_rate) {
  GW_RETURN_IF_ERROR(NonEmptyFileSize(path).status());
  auto video = std::make_unique<VideoFile>(path.string(), fallback_rate);
  GW_RETURN_IF_ERROR(video->Open());
  return video;
}

}  // namespace glitchwatch
