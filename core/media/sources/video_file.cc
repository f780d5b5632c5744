#include "media/sources/video_file.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "base/files/read_file.h"
#include "base/status.h"
#include "base/text/text.h"
#include "media/codec/decoder.h"
#include "media/codec/deinterlacer.h"
#include "media/codec/frame_converter.h"
#include "media/pictures/gray_copy.h"
#include "media/sources/live_source.h"
#include "media/sources/sound_track.h"
#include "media/sources/without_bars.h"

namespace glitchwatch {
namespace {

// A cut between key frames costs a few that lean on the one before.
constexpr double kLongestHarmlessLoss = 0.25;

class VideoFile final : public Recording {
 public:
  VideoFile(const std::string& source, const ReadOptions& options, std::unique_ptr<Decoder> decoder)
      : source_(source),
        decoder_(std::move(decoder)),
        fields_([this] { return decoder_->Next(); }, decoder_->stream().time_base),
        converter_(*decoder_->stream().codecpar, options.enough_side),
        frame_rate_(options.image_rate) {
    if (options.details)
      detail_converter_.emplace(*decoder_->stream().codecpar, DetailClock::kEnoughSide);
    for (const AVRational rate :
         {decoder_->stream().r_frame_rate, decoder_->stream().avg_frame_rate}) {
      if (rate.num > 0 && rate.den > 0) frame_rate_ = av_q2d(rate);
    }
  }

  absl::Status OpenSound(int chosen) {
    for (int track = std::max(chosen, 1), last = track; track <= last; ++track) {
      absl::StatusOr<std::unique_ptr<Decoder>> sound =
          Decoder::Open(source_, {.type = AVMEDIA_TYPE_AUDIO, .track = track});
      if (sound.ok()) {
        if (chosen == 0) last = (*sound)->tracks();
        sounds_.emplace_back(std::make_unique<SoundTrack>(*std::move(sound)));
      } else if (!absl::IsNotFound(sound.status())) {
        sounds_.emplace_back();
        unseen_.push_back(
            absl::StrCat("has a sound track that was not judged: ", sound.status().message()));
      } else if (chosen > 0) {
        return About(source_, sound.status());
      }
    }
    return absl::OkStatus();
  }

  absl::StatusOr<std::optional<DecodedFrame>> Next() override {
    const absl::StatusOr<const AVFrame*> next = fields_.Next();
    GW_RETURN_IF_ERROR(About(PublicName(source_), next.status()));
    if (*next == nullptr) {
      GW_RETURN_IF_ERROR(About(PublicName(source_), CheckComplete()));
      return std::nullopt;
    }
    const AVFrame& frame = **next;
    absl::StatusOr<Image> image = converter_.Convert(frame, decoder_->PixelShape(frame));
    GW_RETURN_IF_ERROR(About(PublicName(source_), image.status()));
    hdr_ |= frame.color_trc == AVCOL_TRC_SMPTE2084 || frame.color_trc == AVCOL_TRC_ARIB_STD_B67;
    const double time = NextTime();
    DecodedFrame decoded = {frames_++, time, *std::move(image)};
    decoded.source_size = converter_.SourceSize(frame);
    if (detail_converter_.has_value() && detail_clock_.IsDue(time) &&
        decoded.source_size->height > decoded.image.size.height) {
      image = detail_converter_->Convert(frame, decoder_->PixelShape(frame));
      GW_RETURN_IF_ERROR(About(PublicName(source_), image.status()));
      decoded.detail = GrayCopy(*image);
    }
    for (size_t i = 0; i < sounds_.size(); ++i) {
      (i == 0 ? decoded.sound : decoded.other_sounds.emplace_back()) =
          sounds_[i] != nullptr ? sounds_[i]->Until(origin_ + time) : std::nullopt;
    }
    return decoded;
  }

  double frame_rate() const override { return frame_rate_ * PicturesInAFrame(); }

  std::optional<int64_t> expected_frames() const override {
    if (decoder_->stream().nb_frames > 0) return decoder_->stream().nb_frames * PicturesInAFrame();
    if (decoder_->StatedSeconds() > 0)
      return std::llround(decoder_->StatedSeconds() * frame_rate());
    return std::nullopt;
  }

  std::vector<std::string> notes() const override {
    std::vector<std::string> notes;
    if (hdr_)
      notes.emplace_back(
          "is HDR, and was mapped to standard range, which may not be how the game does it");
    if (fields_.used())
      notes.emplace_back("is interlaced; each field was made a frame, and counts as one");
    if (decoder_->frames_lost_at_start() > 0 && !LostMuch()) notes.push_back(LostStart());
    return notes;
  }

  std::vector<std::string> unseen() const override {
    std::vector<std::string> unseen = unseen_;
    if (IsLiveSource(source_) && decoder_->tracks() > 1)
      unseen.emplace_back("has several video tracks, and only one was judged");
    return unseen;
  }

 private:
  int PicturesInAFrame() const {
    return fields_.used() ||
                   (frames_ == 0 && decoder_->stream().codecpar->field_order > AV_FIELD_PROGRESSIVE)
               ? 2
               : 1;
  }

  // A live stream is joined wherever it has got to.
  bool LostMuch() const {
    return !IsLiveSource(source_) && static_cast<double>(decoder_->frames_lost_at_start()) >
                                         kLongestHarmlessLoss * frame_rate_;
  }
  std::string LostStart() const {
    return absl::StrCat("starts with ", Counted(decoder_->frames_lost_at_start(), "frame"),
                        " that cannot be decoded, for want of a key frame");
  }

  // By time and not by count: edit lists and dropped frames make honest headers count too many.
  absl::Status CheckComplete() const {
    if (frames_ == 0)
      return absl::InvalidArgumentError(
          "has no picture that can be decoded, of at most 8192 pixels a side");
    if (LostMuch()) return absl::DataLossError(LostStart());
    const int64_t expected = expected_frames().value_or(0);
    if (frames_ < expected &&
        decoder_->seconds_read() < decoder_->StatedSeconds() - std::max(0.25, 2 / frame_rate_)) {
      return absl::DataLossError(
          absl::StrFormat("ends at frame %d of %d; the file is cut short", frames_, expected));
    }
    return decoder_->damage().empty() ? absl::OkStatus() : absl::DataLossError(decoder_->damage());
  }

  // Where stamps are missing or run backwards, time goes on at the mean rate.
  double NextTime() {
    double time = frames_ == 0 ? 0 : last_time_ + 1 / frame_rate();
    if (const std::optional<double> stamp = fields_.stamp()) {
      if (frames_ == 0 || *stamp - origin_ <= last_time_) origin_ = *stamp - time;
      time = *stamp - origin_;
    }
    return last_time_ = time;
  }

  const std::string source_;
  const std::unique_ptr<Decoder> decoder_;
  Deinterlacer fields_;
  FrameConverter converter_;
  std::optional<FrameConverter> detail_converter_;
  DetailClock detail_clock_;
  std::vector<std::unique_ptr<SoundTrack>> sounds_;  // Null for one that cannot be read.
  std::vector<std::string> unseen_;
  bool hdr_ = false;
  double frame_rate_;
  int64_t frames_ = 0;
  double origin_ = 0;
  double last_time_ = 0;
};

std::optional<Image> FrameAt(const std::string& file, double share, const ReadOptions& options) {
  const std::unique_ptr<Decoder> probe =
      Decoder::Open(file, {.track = options.video_track}).value_or(nullptr);
  if (probe == nullptr) return std::nullopt;
  probe->Seek(share);
  const AVFrame* frame = probe->Next();
  for (int i = 0; i < 30 * share && frame != nullptr; ++i)
    frame = probe->Next();  // Key frames may be few.
  if (frame == nullptr) return std::nullopt;
  absl::StatusOr<Image> image = FrameConverter(*probe->stream().codecpar, options.enough_side)
                                    .Convert(*frame, probe->PixelShape(*frame));
  return image.ok() ? std::optional(*std::move(image)) : std::nullopt;
}

}  // namespace

absl::StatusOr<std::unique_ptr<Recording>> OpenVideoFile(const std::string& source,
                                                         const ReadOptions& options) {
  if (!IsLiveSource(source)) GW_RETURN_IF_ERROR(NonEmptyFileSize(source).status());
  absl::StatusOr<std::unique_ptr<Decoder>> decoder = Decoder::Open(
      source, {.threads = options.threads, .stop = options.stop, .track = options.video_track});
  GW_RETURN_IF_ERROR(About(PublicName(source), decoder.status()));
  auto video = std::make_unique<VideoFile>(source, options, *std::move(decoder));
  if (IsLiveSource(source)) return video;
  if (options.sound) GW_RETURN_IF_ERROR(video->OpenSound(options.sound_track));
  return WithoutBars(
      std::move(video), [=](double share) { return FrameAt(source, share, options); }, options);
}

}  // namespace glitchwatch
