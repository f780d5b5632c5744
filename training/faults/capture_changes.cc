#include "training/faults/capture_changes.h"

#include <cmath>
#include <vector>

#include "media/mat.h"
#include "opencv2/core.hpp"
#include "opencv2/imgcodecs.hpp"
#include "opencv2/imgproc.hpp"
#include "training/faults/corner_text.h"

namespace glitchwatch {
namespace {

void Retone(cv::Mat& picture, float gamma, float gain, float offset) {
  cv::Mat curve(1, 256, CV_8U);
  for (int i = 0; i < 256; ++i) {
    curve.data[i] = cv::saturate_cast<uint8_t>(
        255 * gain * std::pow(static_cast<float>(i) / 255, gamma) + offset);
  }
  cv::LUT(picture, curve, picture);
}

// To that share of its size, and back.
void Resample(cv::Mat& picture, double scale) {
  cv::Mat small;
  cv::resize(picture, small, {}, scale, scale, cv::INTER_LINEAR);
  cv::resize(small, picture, picture.size());
}

// A share below 0 sharpens it.
void Soften(cv::Mat& picture, double share) {
  cv::Mat soft;
  cv::GaussianBlur(picture, soft, {3, 3}, 0.7);
  cv::addWeighted(picture, 1 - share, soft, share, 0, picture);
}

void Compress(cv::Mat& picture, int jpeg_quality) {
  std::vector<uint8_t> bytes;
  cv::imencode(".jpg", picture, bytes, {cv::IMWRITE_JPEG_QUALITY, jpeg_quality});
  cv::imdecode(bytes, cv::IMREAD_COLOR).copyTo(picture);
}

void ChangeTones(cv::Mat& picture, Random& random) {
  const float gamma = random.Chance(0.6F) ? random.LogUniform(0.75F, 1.33F) : 1;
  float gain = random.Uniform(0.94F, 1.06F);
  float offset = random.Uniform(-3, 4);
  // Video's range taken for the full one, or the reverse.
  if (random.Chance(0.12F)) {
    const bool squeezed = random.Chance(0.6F);
    gain = squeezed ? 219.F / 255 : 255.F / 219;
    offset = squeezed ? 16 : -16 * gain;
  } else if (random.Chance(0.04F)) {
    gain = random.Uniform(0.35F, 1);
  }
  Retone(picture, gamma, gain, offset);
}

void ChangeSharpness(cv::Mat& picture, Random& random) {
  random.Chance(0.5F) ? Resample(picture, random.Uniform(0.58F, 1))
                      : Soften(picture, random.Uniform(-0.6F, 1));
}

}  // namespace

void ChangeCapture(Image& picture, Random& random) {
  cv::Mat pixels = AsMat(picture);
  if (random.Chance(0.2F)) CornerText(pixels.size(), random).WriteOn(pixels);
  if (random.Chance(0.12F)) Compress(pixels, random.Int(25, 75));
  if (random.Chance(0.35F)) ChangeSharpness(pixels, random);
  ChangeTones(pixels, random);
}

}  // namespace glitchwatch
