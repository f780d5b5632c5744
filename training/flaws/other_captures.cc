#include "training/flaws/other_captures.h"

#include <array>
#include <functional>

#include "base/files/memory_file.h"
#include "base/status.h"
#include "frame/shrink.h"
#include "media/codec/video_writer.h"
#include "media/mat.h"
#include "media/sources/video_file.h"
#include "opencv2/core.hpp"
#include "opencv2/imgproc.hpp"
#include "training/faults/corner_text.h"
#include "training/faults/scene.h"
#include "training/flaws/capture_changes.h"

namespace glitchwatch {
namespace {

constexpr std::array kRateFactors = {24, 30, 36};

// As video filters do it, which changes the saturation too.
void BendLuma(cv::Mat& picture, float gamma) {
  cv::cvtColor(picture, picture, cv::COLOR_RGB2YCrCb);
  cv::Mat luma;
  cv::extractChannel(picture, luma, 0);
  capture::Retone(luma, gamma, 1, 0);
  cv::insertChannel(luma, picture, 0);
  cv::cvtColor(picture, picture, cv::COLOR_YCrCb2RGB);
}

// BT.601 taken for BT.709.
void MistakeMatrix(cv::Mat& picture) {
  cv::transform(
      picture, picture,
      cv::Matx33f(1.086F, -0.072F, -0.014F, 0.097F, 0.845F, 0.058F, -0.014F, -0.028F, 1.042F));
}

// Each dozen pictures have the same text.
void WriteText(cv::Mat& picture, uint64_t seed, size_t index) {
  Random random = Random(seed).Fork(index / 12);
  CornerText(picture.size(), random).WriteOn(picture);
}

using Change = void (*)(cv::Mat& picture, size_t index);

constexpr std::array<Change, 15> kChanges = {
    [](cv::Mat& picture, size_t) { capture::Retone(picture, 0.8F, 1, 0); },
    [](cv::Mat& picture, size_t) { capture::Retone(picture, 1.25F, 1, 0); },
    [](cv::Mat& picture, size_t) { BendLuma(picture, 0.8F); },
    [](cv::Mat& picture, size_t) { BendLuma(picture, 1.25F); },
    [](cv::Mat& picture, size_t) { capture::Retone(picture, 1, 219.F / 255, 16); },
    [](cv::Mat& picture, size_t) { capture::Retone(picture, 1, 255.F / 219, -16 * 255.F / 219); },
    [](cv::Mat& picture, size_t) { MistakeMatrix(picture); },
    [](cv::Mat& picture, size_t) { capture::Compress(picture, 20); },
    [](cv::Mat& picture, size_t) { capture::Compress(picture, 50); },
    [](cv::Mat& picture, size_t) { capture::Resample(picture, 0.62); },
    [](cv::Mat& picture, size_t) { capture::Resample(picture, 0.85); },
    [](cv::Mat& picture, size_t) { capture::Soften(picture, 1); },
    [](cv::Mat& picture, size_t) { capture::Soften(picture, -0.6); },
    [](cv::Mat& picture, size_t index) { WriteText(picture, 1, index); },
    [](cv::Mat& picture, size_t index) { WriteText(picture, 2, index); },
};

}  // namespace

absl::StatusOr<std::vector<Image>> EncodedAgain(std::span<const Image* const> pictures,
                                                int rate_factor) {
  std::vector<TimedImage> timed;
  for (const Image* picture : pictures)
    timed.push_back({picture, static_cast<double>(timed.size()) / 30});
  GW_ASSIGN_OR_RETURN(const std::string bytes, EncodeVideo(timed, {.quality = rate_factor}));
  GW_ASSIGN_OR_RETURN(const MemoryFile file, MemoryFile::Create(bytes));
  GW_ASSIGN_OR_RETURN(
      const auto video,
      OpenVideoFile(file.path(), {.enough_side = kLargestFrameSide, .remove_bars = false}));
  std::vector<Image> decoded;
  for (const Image* picture : pictures) {
    GW_ASSIGN_OR_RETURN(const std::optional<DecodedFrame> frame, video->Next());
    if (!frame.has_value()) return absl::InternalError("the video encoder dropped a picture");
    decoded.push_back(Shrink(frame->image.View(), picture->size, 3));
  }
  return decoded;
}

int OtherCaptureCount() { return kChanges.size() + kRateFactors.size(); }

absl::StatusOr<std::vector<Image>> OtherCapture(int number,
                                                std::span<const Image* const> pictures) {
  if (number >= std::ssize(kChanges))
    return EncodedAgain(pictures, kRateFactors[number - kChanges.size()]);
  DrawWithoutIpp();
  std::vector<Image> changed;
  for (const Image* picture : pictures) {
    cv::Mat pixels = AsMat(changed.emplace_back(*picture));
    kChanges[number](pixels, changed.size() - 1);
  }
  return changed;
}

}  // namespace glitchwatch
