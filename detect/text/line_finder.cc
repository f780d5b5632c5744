#include "detect/text/line_finder.h"

#include <algorithm>
#include <optional>
#include <utility>

#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

// Sizes are in heights of a glyph, and tones in gray levels, unless they say otherwise.
struct LineRules {
  int least_contrast = 50;  // Of a stroke, over what is beside it.
  int least_standing_out =
      25;                   // Of a line, over its surroundings. The gaps between letters have none.
  int most_tone_step = 70;  // From one glyph to the next.
  int lowest_glyph = 5;     // In pixels.
  int strokes_in_height = 54;  // The widest stroke is this part of the picture's height,
  int glyphs_in_height = 7;    // and the tallest glyph this part.
  double widest_gap = 1.4;
  double most_growth = 1.7;  // A line is at most this much taller than its tallest glyph.
  double shortest_line = 1.5;
  double least_in_line = 0.5;
  double faint_ink = 6;  // This part of a stroke's contrast.
  double most_clutter = 0.45;
  double most_moving = 0.25;  // Pixels that change as ink would, for each pixel of ink.
};
constexpr LineRules kLine;

struct Mark {
  cv::Rect box;
  int tone = 0;  // Of its brightest pixel, and that pixel's contrast.
  int contrast = 0;
};

struct Row {
  cv::Rect box;
  int tallest = 0;
  std::vector<Mark> marks;
};

// One of the two ways round, in which ink is bright.
struct Layers {
  cv::Mat now, before;
  cv::Mat steady;   // The darker of the two.
  cv::Mat strokes;  // How far each pixel stands above the ground beside it.
};

template <typename Range, typename Measure>
int MedianOf(const Range& range, Measure measure) {
  std::vector<int> values;
  values.reserve(range.size());
  for (const auto& one : range) values.push_back(measure(one));
  std::ranges::nth_element(values, values.begin() + std::ssize(values) / 2);
  return values[values.size() / 2];
}

std::vector<Mark> FindMarks(const Layers& layers, const cv::Mat& kernel) {
  cv::Mat strongest;
  cv::dilate(layers.strokes, strongest, kernel);
  cv::Mat mask(strongest.size(), CV_8U);
  for (int y = 0; y < mask.rows; ++y) {
    const uint8_t* stroke = layers.strokes.ptr(y);
    const uint8_t* most = strongest.ptr(y);
    uint8_t* inked = mask.ptr(y);
    for (int x = 0, width = mask.cols; x < width; ++x)
      inked[x] =
          static_cast<uint8_t>((stroke[x] > kLine.least_contrast) & (5 * stroke[x] > 2 * most[x]));
  }
  std::vector<std::vector<cv::Point>> outlines;
  std::vector<cv::Vec4i> nesting;
  cv::findContours(mask, outlines, nesting, cv::RETR_CCOMP, cv::CHAIN_APPROX_SIMPLE);
  std::vector<Mark> marks;
  for (size_t i = 0; i < outlines.size(); ++i) {
    const cv::Rect box = cv::boundingRect(outlines[i]);
    const bool hole = nesting[i][3] >= 0;
    if (hole || box.height < kLine.lowest_glyph || box.height * kLine.glyphs_in_height > mask.rows)
      continue;
    double contrast = 0;
    cv::Point at;
    cv::minMaxLoc(layers.strokes(box), nullptr, &contrast, nullptr, &at);
    marks.push_back({box, layers.steady.at<uint8_t>(box.tl() + at), static_cast<int>(contrast)});
  }
  std::ranges::stable_sort(marks, {}, [](const Mark& mark) { return mark.box.x; });
  return marks;
}

bool GoesOn(const Row& row, const Mark& mark) {
  const int tallest = std::max(row.tallest, mark.box.height);
  const int height = (row.box | mark.box).height;
  const int shared = row.box.height + mark.box.height - height;
  return 3 * shared >= 2 * std::min(row.box.height, mark.box.height) &&
         height <= kLine.most_growth * tallest && 3 * mark.box.height >= row.tallest &&
         mark.box.height <= 2.5 * row.tallest &&
         mark.box.x - row.box.br().x <= kLine.widest_gap * tallest &&
         std::abs(mark.tone - row.marks.back().tone) <= kLine.most_tone_step;
}

std::vector<Row> JoinMarks(const std::vector<Mark>& marks) {
  std::vector<Row> ended;
  std::vector<Row> open;
  for (const Mark& mark : marks) {
    for (size_t i = open.size(); i-- > 0;) {
      if (mark.box.x - open[i].box.br().x <= 2 * kLine.widest_gap * open[i].tallest) continue;
      std::swap(open[i], open.back());
      ended.push_back(std::move(open.back()));
      open.pop_back();
    }
    Row* longest = nullptr;
    for (Row& row : open) {
      if (GoesOn(row, mark) && (longest == nullptr || row.marks.size() > longest->marks.size()))
        longest = &row;
    }
    if (longest == nullptr) longest = &open.emplace_back(mark.box);
    longest->box |= mark.box;
    longest->tallest = std::max(longest->tallest, mark.box.height);
    longest->marks.push_back(mark);
  }
  std::ranges::move(open, std::back_inserter(ended));
  return ended;
}

double ShareInLine(const Row& row, int height) {
  const auto share = [&](auto edge) {
    const int usual = MedianOf(row.marks, edge);
    return std::ranges::count_if(row.marks, [&](const Mark& mark) {
      return std::abs(edge(mark) - usual) <= std::max(1, height / 10);
    });
  };
  return static_cast<double>(std::max(share([](const Mark& mark) { return mark.box.br().y; }),
                                      share([](const Mark& mark) { return mark.box.y; }))) /
         static_cast<double>(row.marks.size());
}

int ToneAround(const cv::Mat& picture, const cv::Rect& padded) {
  std::vector<uint8_t> tones;
  for (const int y : {padded.y, padded.br().y - 1})
    tones.insert(tones.end(), picture.ptr(y, padded.x), picture.ptr(y, padded.x) + padded.width);
  return MedianOf(tones, [](int tone) { return tone; });
}

bool HasSettled(const TextLine& line, int tone, const Layers& layers) {
  const cv::Mat brighter = cv::max(layers.now(line.box), layers.before(line.box));
  const cv::Mat moving = (brighter - layers.steady(line.box) > line.contrast / 2.0) &
                         (brighter > tone - line.contrast / 4.0);
  return cv::countNonZero(moving) <=
         kLine.most_moving * cv::countNonZero(layers.strokes(line.box) > line.contrast / 2.0);
}

std::optional<TextLine> AsLine(const Row& row, const Layers& layers, bool bright) {
  if (row.marks.size() < 2 || row.box.width < kLine.shortest_line * row.tallest)
    return std::nullopt;
  TextLine line = {
      .box = row.box,
      .glyph_height = MedianOf(row.marks, [](const Mark& mark) { return mark.box.height; }),
      .bright = bright,
      .contrast = MedianOf(row.marks, [](const Mark& mark) { return mark.contrast; })};
  line.in_line = ShareInLine(row, line.glyph_height);
  const cv::Point room(row.tallest * 2 / 3, std::max(2, row.tallest * 3 / 10));
  const int baseline = MedianOf(row.marks, [](const Mark& mark) { return mark.box.br().y; });
  const int under_underscores = baseline + row.tallest * 2 / 5 + 2;
  const cv::Point end(row.box.br().x + room.x,
                      std::max(row.box.br().y + room.y, under_underscores));
  line.padded = cv::Rect(row.box.tl() - room, end) & cv::Rect({}, layers.now.size());
  const int tone = MedianOf(row.marks, [](const Mark& mark) { return mark.tone; });
  const int around = ToneAround(layers.steady, line.padded);
  if (line.in_line < kLine.least_in_line || tone - around < kLine.least_standing_out ||
      !HasSettled(line, tone, layers))
    return std::nullopt;
  for (const int y : {line.padded.y, line.padded.br().y - 1}) {
    const cv::Mat beside = layers.strokes(cv::Rect(line.padded.x, y, line.padded.width, 1));
    line.clutter +=
        cv::countNonZero(beside > line.contrast / kLine.faint_ink) / (2.0 * beside.cols);
  }
  if (line.clutter > kLine.most_clutter) return std::nullopt;
  // Ink has the line's tone, which the scenery behind it mostly lacks.
  const auto ink_over = [&](int ground) {
    cv::Mat ink =
        cv::min(layers.strokes(line.padded), cv::Mat(layers.steady(line.padded) - ground));
    ink.convertTo(ink, CV_8U, 255.0 / (tone - ground));
    return ink;
  };
  line.ink = ink_over(tone - line.contrast);
  line.letters = ink_over(std::max(tone - line.contrast, around));
  for (const Mark& mark : row.marks) {
    const cv::Rect inked =
        cv::boundingRect(line.letters(mark.box - line.padded.tl()) > 255 / kLine.faint_ink);
    if (!inked.empty()) line.glyphs.push_back(inked + mark.box.tl());
  }
  if (line.glyphs.empty()) return std::nullopt;
  return line;
}

void AddLines(const cv::Mat& now, const cv::Mat& before, bool bright,
              std::vector<TextLine>& lines) {
  Layers layers = {now, before, cv::min(now, before)};
  const int side = std::max(7, now.rows / kLine.strokes_in_height) | 1;
  const cv::Mat kernel = cv::getStructuringElement(cv::MORPH_RECT, {side, side});
  cv::morphologyEx(layers.steady, layers.strokes, cv::MORPH_TOPHAT, kernel);
  for (const Row& row : JoinMarks(FindMarks(layers, kernel))) {
    if (std::optional<TextLine> line = AsLine(row, layers, bright))
      lines.push_back(*std::move(line));
  }
}

// An outline or a shadow, or a part of a longer line.
bool IsOutdoneBy(const TextLine& line, const TextLine& other) {
  const int shared = (line.box & other.box).area();
  if (&line == &other || 2 * shared < line.box.area()) return false;
  if (2 * shared < other.box.area()) return other.glyphs.size() > line.glyphs.size();
  return std::tuple(other.bright, other.glyphs.size(), &other) >
         std::tuple(line.bright, line.glyphs.size(), &line);
}

}  // namespace

std::vector<TextLine> FindSettledLines(const cv::Mat& now, const cv::Mat& before) {
  std::vector<TextLine> lines;
  AddLines(now, before, true, lines);
  AddLines(~now, ~before, false, lines);
  std::vector<TextLine> kept;
  for (const TextLine& line : lines) {
    if (std::ranges::none_of(lines,
                             [&line](const TextLine& other) { return IsOutdoneBy(line, other); }))
      kept.push_back(line);
  }
  return kept;
}

}  // namespace glitchwatch
