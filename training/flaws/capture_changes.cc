#include "training/flaws/capture_changes.h"

#include <cmath>
#include <vector>

#include "media/mat.h"
#include "opencv2/core.hpp"
#include "opencv2/imgcodecs.hpp"
#include "opencv2/imgproc.hpp"
#include "training/faults/corner_text.h"

namespace glitchwatch {
namespace {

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
  cv::Mat curve(1, 256, CV_8U);
  for (int i = 0; i < 256; ++i) {
    curve.data[i] = cv::saturate_cast<uint8_t>(
        255 * gain * std::pow(static_cast<float>(i) / 255, gamma) + offset);
  }
  cv::LUT(picture, curve, picture);
}

void ChangeSharpness(cv::Mat& picture, Random& random) {
  cv::Mat soft;
  if (random.Chance(0.5F)) {
    const double scale = random.Uniform(0.58F, 1);
    cv::resize(picture, soft, {}, scale, scale, cv::INTER_LINEAR);
    cv::resize(soft, picture, picture.size());
    return;
  }
  cv::GaussianBlur(picture, soft, {3, 3}, 0.7);
  const double share = random.Uniform(-0.6F, 1);  // Below 0 it sharpens.
  cv::addWeighted(picture, 1 - share, soft, share, 0, picture);
}

void Compress(cv::Mat& picture, Random& random) {
  std::vector<uint8_t> bytes;
  cv::imencode(".jpg", picture, bytes, {cv::IMWRITE_JPEG_QUALITY, random.Int(25, 75)});
  cv::imdecode(bytes, cv::IMREAD_COLOR).copyTo(picture);
}

}  // namespace

void ChangeCapture(Image& picture, Random& random) {
  cv::Mat pixels = AsMat(picture);
  if (random.Chance(0.2F)) CornerText(pixels.size(), random).WriteOn(pixels);
  if (random.Chance(0.12F)) Compress(pixels, random);
  if (random.Chance(0.35F)) ChangeSharpness(pixels, random);
  ChangeTones(pixels, random);
}

}  // namespace glitchwatch
