#include "results/report/pages/diagram.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/ascii.h"
#include "absl/strings/str_format.h"
#include "base/text/text.h"
#include "opencv2/imgcodecs.hpp"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

// A round number of seconds that gives at most ten ticks.
double TickSeconds(double seconds) {
  for (const double tick : {1, 2, 5, 10, 15, 30, 60, 120, 300, 600, 900, 1800}) {
    if (seconds <= 10 * tick) return tick;
  }
  return 3600 * std::ceil(seconds / 36000);
}

void Label(cv::Mat& page, const std::string& text, cv::Point at) {
  cv::putText(page, text, at, cv::FONT_HERSHEY_SIMPLEX, 0.42, cv::Scalar::all(70), 1, cv::LINE_AA);
}

}  // namespace

std::string FileStem(size_t number, std::string_view input) {
  std::string name = std::filesystem::path(input).stem().string().substr(0, 80);
  std::ranges::replace_if(
      name, [](char letter) { return !absl::ascii_isalnum(letter) && letter != '-'; }, '_');
  return absl::StrFormat("%04d-%s", number, name);
}

std::string Diagram(const InputSummary& input) {
  const cv::Rect plot(44, 28, 830, 190);
  cv::Mat page(246, 900, CV_8UC3, cv::Scalar::all(255));
  const double seconds = std::max(input.end_time - input.start_time, 1e-3);
  const auto x = [&](double time) {
    return plot.x + cvRound(plot.width * std::clamp((time - input.start_time) / seconds, 0.0, 1.0));
  };
  const auto y = [&](double regularity) {
    return plot.y + cvRound(plot.height * (1 - regularity));
  };

  for (const Event& event : input.events) {
    cv::rectangle(page, {x(event.start_time) - 1, y(1)}, cv::Point(x(event.end_time) + 1, y(0)),
                  {215, 212, 248}, cv::FILLED);
  }
  for (const double level : {0.0, 0.5, 1.0}) {
    cv::line(page, {plot.x, y(level)}, {plot.br().x, y(level)}, cv::Scalar::all(215));
    Label(page, absl::StrFormat("%.1f", level), {12, y(level) + 4});
  }
  const double tick = TickSeconds(seconds);
  for (int i = 0; i <= 10; ++i) {
    const double time = (std::ceil(input.start_time / tick) + i) * tick;
    const std::string clock = ClockTime(time);
    if (time <= input.end_time)
      Label(page, clock.substr(0, clock.find('.')), {x(time) - 14, y(0) + 19});
  }
  for (int left = plot.x; left < plot.br().x; left += 10)
    cv::line(page, {left, y(input.threshold)}, {left + 5, y(input.threshold)}, {47, 34, 197});
  std::vector<cv::Point> line;
  for (const Curve::Point& point : input.curve.points())
    line.emplace_back(x(point.time), y(std::fmin(point.regularity, 1)));
  cv::polylines(page, line, /*isClosed=*/false, {198, 99, 31}, 1, cv::LINE_AA);
  // OpenCV's font has only ASCII, and draws the rest as question marks.
  Label(page, "Regularity of " + Printable(input.input), {plot.x, 17});

  std::vector<uint8_t> bytes;
  cv::imencode(".png", page, bytes);
  return {bytes.begin(), bytes.end()};
}

}  // namespace glitchwatch
