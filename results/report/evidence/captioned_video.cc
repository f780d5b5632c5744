#include "results/report/evidence/captioned_video.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_format.h"
#include "frame/shrink.h"
#include "media/mat.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

void LayHeatOver(const HeatMap& heat_map, cv::Mat picture) {
  constexpr int kFaintest = 40;
  if (heat_map.cells.empty() || std::ranges::max(heat_map.cells) < kFaintest) return;
  cv::Mat weight;
  AsMat({heat_map.size, 1, heat_map.cells}).convertTo(weight, CV_32F, 0.5 / 255);
  cv::resize(weight, weight, picture.size(), 0, 0, cv::INTER_LINEAR);
  cv::blendLinear(cv::Mat(picture.size(), CV_8UC3, {255, 30, 30}), picture, weight, 1 - weight,
                  picture);
}

}  // namespace

void CaptionedVideo::Add(const Image& picture, const Score& score, std::string_view bug) {
  const auto [width, height] = picture.size;
  const int band = std::max(18, width / 24);
  Image page = Image::Black({width, height + band}, 3);
  cv::Mat canvas = AsMat(page);
  AsMat(Shrink(picture.View(), picture.size, 3)).copyTo(canvas.rowRange(0, height));
  if (!score.ignored) LayHeatOver(score.heat_map, canvas.rowRange(0, height));
  if (!bug.empty()) canvas.rowRange(height, height + band).setTo(cv::Scalar(170, 20, 30));

  const std::string regularity =
      std::isnan(score.regularity) ? "" : absl::StrFormat("  regularity %.3f", score.regularity);
  cv::putText(
      canvas,
      absl::StrFormat("frame %d%s  %s", score.frame, regularity, score.ignored ? "ignored" : bug),
      {band / 4, height + band * 7 / 10}, cv::FONT_HERSHEY_SIMPLEX, band / 50.0,
      cv::Scalar::all(255), 1, cv::LINE_AA);
  writer_->Add(page.View(), score.time).IgnoreError();
}

}  // namespace glitchwatch
