#include "capture/explore/coverage.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "base/text/text.h"
#include "media/mat.h"
#include "opencv2/imgcodecs.hpp"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

constexpr size_t kMostPlacePictures = 240;
constexpr int kPicturesInARow = 12;
constexpr int kPageMargin = 44;
constexpr int kPictureGap = 2;

void Label(cv::Mat& page, const std::string& text, cv::Point at) {
  cv::putText(page, text, at, cv::FONT_HERSHEY_SIMPLEX, 0.42, cv::Scalar::all(50), 1, cv::LINE_AA);
}

void DrawGrowth(const PlaceCoverage& coverage, const cv::Rect& plot, cv::Mat& page) {
  const auto at = [&](double seconds, size_t places) {
    return cv::Point(
        plot.x + cvRound(plot.width * seconds / std::max(coverage.seconds, 1e-3)),
        plot.br().y - cvRound(plot.height * static_cast<double>(places) /
                              static_cast<double>(std::max<int64_t>(1, coverage.places()))));
  };
  for (const double start : coverage.started_at)
    cv::line(page, at(start, 0), at(start, coverage.places()), cv::Scalar::all(215));
  cv::rectangle(page, plot.tl(), plot.br(), cv::Scalar::all(150));
  std::vector<cv::Point> curve;
  for (size_t i = 0; i < coverage.found_at.size(); ++i)
    curve.insert(curve.end(), {at(coverage.found_at[i], i), at(coverage.found_at[i], i + 1)});
  curve.push_back(at(coverage.seconds, coverage.places()));
  cv::polylines(page, curve, false, cv::Scalar(30, 100, 200), 2, cv::LINE_AA);
  Label(page,
        absl::StrFormat("%s in %.0f seconds of play. A gray line is a new start of the game.",
                        Counted(coverage.places(), "place"), coverage.seconds),
        plot.tl() - cv::Point(0, 10));
  Label(page, absl::StrCat(coverage.places()), {4, plot.y + 10});
  Label(page, "0", {plot.x - 14, plot.br().y + 14});
  Label(page, absl::StrFormat("%.0f s", coverage.seconds), plot.br() + cv::Point(-24, 16));
}

}  // namespace

void PlaceCoverage::AddPlace(const Image& picture) {
  if (found_at.size() % places_per_picture == 0) pictures.push_back(picture);
  found_at.push_back(seconds);
  if (pictures.size() <= kMostPlacePictures) return;
  std::erase_if(pictures, [odd = true](const Image&) mutable { return odd = !odd; });
  places_per_picture *= 2;
}

std::string PlaceCoverage::Png() const {
  const Size each = pictures.empty() ? Size{80, 60} : pictures.front().size;
  const cv::Size cell(each.width + kPictureGap, each.height + kPictureGap);
  const cv::Rect plot(kPageMargin, 30, kPicturesInARow * cell.width - kPictureGap, 190);
  const int top = plot.br().y + 56;
  const int rows = (static_cast<int>(pictures.size()) + kPicturesInARow - 1) / kPicturesInARow;
  cv::Mat page(top + rows * cell.height + kPageMargin / 2, plot.br().x + kPageMargin, CV_8UC3,
               cv::Scalar::all(255));
  DrawGrowth(*this, plot, page);
  Label(page,
        absl::StrCat(places_per_picture == 1 ? "Each place"
                                             : absl::StrCat("One place in ", places_per_picture),
                     ", in the order in which they were found"),
        {plot.x, top - 10});
  for (int i = 0; i < std::ssize(pictures); ++i) {
    AsMat(pictures[i])
        .copyTo(page(cv::Rect(plot.x + i % kPicturesInARow * cell.width,
                              top + i / kPicturesInARow * cell.height, each.width, each.height)));
  }
  cv::cvtColor(page, page, cv::COLOR_RGB2BGR);
  std::vector<uint8_t> bytes;
  cv::imencode(".png", page, bytes);
  return {bytes.begin(), bytes.end()};
}

std::string PlaceCoverage::Csv() const {
  std::string text = "seconds,places\n";
  for (size_t i = 0; i < found_at.size(); ++i)
    absl::StrAppendFormat(&text, "%.2f,%d\n", found_at[i], i + 1);
  return text;
}

}  // namespace glitchwatch
