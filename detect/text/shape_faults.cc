#include "detect/text/shape_faults.h"

#include <algorithm>
#include <array>
#include <optional>

#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

struct ShapeRules {
  int lowest_box = 9;           // In pixels. Any lower, and an 0 or a D looks the same.
  double narrowest_box = 0.35;  // Its width over its height.
  double widest_box = 0.85;
  int faintest_side = 110;       // In ink, of which 255 is a whole stroke.
  double faintest_corner = 0.6;  // Of its sides' ink. A letter's corners are round.
  int faintest_bar = 170;
  double least_of_tallest = 0.7;  // A box is about as tall as any letter of its line.
  double widest_letter = 1.3;     // Its width over its height.
  double shortest_tangle = 3;     // In heights of its line.
  double space = 0.35;            // These four are in heights of the tallest glyph of a line.
  double narrowest_letter = 0.6;
  double lower_case = 0.82;
  double longest_remnant = 2;
  double tangle_loops = 2;  // In each height of its length.
  int fewest_beyond = 3;
  int panel_noise = 10;  // In gray levels, along a plain panel.
  int panel_step = 24;   // At its side.
};
constexpr ShapeRules kShape;

// Of a strip along one side of a glyph: the ink across it is nowhere much less than usual.
bool IsUnbroken(const cv::Mat& strip, int across) {
  cv::Mat sums;
  cv::reduce(strip, sums, across, cv::REDUCE_SUM, CV_32S);
  std::vector<int> along(sums.begin<int>(), sums.end<int>());
  std::ranges::sort(along);
  const int usual = along[along.size() / 2];
  return usual >= kShape.faintest_side && along.front() >= kShape.faintest_corner * usual;
}

bool IsBox(const cv::Mat& ink) {
  const int width = ink.cols;
  const int height = ink.rows;
  if (height < kShape.lowest_box || width < std::max(5.0, kShape.narrowest_box * height) ||
      width > kShape.widest_box * height)
    return false;
  const int depth = std::max(2, height / 12);
  if (width <= 2 * depth || !IsUnbroken(ink.colRange(0, depth), 1) ||
      !IsUnbroken(ink.colRange(width - depth, width), 1) ||
      !IsUnbroken(ink.rowRange(0, depth), 0) ||
      !IsUnbroken(ink.rowRange(height - depth, height), 0))
    return false;
  const int rim = std::max(depth, width / 4);
  cv::Mat rows;
  cv::reduce(ink(cv::Rect(rim, rim + 1, width - 2 * rim, height - 2 * rim - 2)), rows, 1,
             cv::REDUCE_MIN);
  // Some fonts draw a cross in it. A bar, or a filling, makes it something else.
  return cv::countNonZero(rows > kShape.faintest_bar) == 0;
}

// The columns of the picture that each word takes, more exactly than as it was read. In a font of
// one width, narrow letters have blanks beside them that are no spaces.
std::vector<cv::Range> WordsByInk(const TextLine& line, std::span<const ReadWord> read) {
  const int tallest = std::ranges::max(line.glyphs, {}, &cv::Rect::height).height;
  cv::Mat columns;
  cv::reduce(line.ink, columns, 0, cv::REDUCE_MAX);
  const auto within_word = [&](int start, int end) {
    return std::ranges::any_of(
        read, [&](const ReadWord& word) { return word.left + 2 < start && end < word.right - 2; });
  };
  std::vector<cv::Range> words;
  for (int x = line.box.x; x < line.box.br().x; ++x) {
    if (columns.at<uint8_t>(x - line.padded.x) < kShape.faintest_side) continue;
    if (words.empty() ||
        (x - words.back().end > kShape.space * tallest && !within_word(words.back().end, x)))
      words.emplace_back(x, x);
    words.back().end = x + 1;
  }
  return words;
}

// Walking along a row from `from` by `step`: where its tone first changes sharply. Nothing if it
// does not, or if it is not plain up to there.
std::optional<int> SideOfPanel(const cv::Mat& gray, int y, int from, int to) {
  const uint8_t* row = gray.ptr(y);
  const int step = to > from ? 1 : -1;
  for (int x = from; x != to; x += step) {
    if (std::abs(row[x] - row[from]) <= kShape.panel_noise) continue;
    const int next = x + step;
    const bool sharp = std::max(std::abs(row[x] - row[from]), std::abs(row[next] - row[from])) >=
                       kShape.panel_step;
    return sharp ? std::optional(x) : std::nullopt;
  }
  return std::nullopt;
}

// Whether a word runs up to that column, or several letters lie beyond it. One stray mark of the
// scenery does neither.
bool RunsInto(const TextLine& line, int side, int way) {
  std::vector<cv::Range> spans;  // Of its glyphs, as if they ran to the right, towards 0.
  spans.reserve(line.glyphs.size());
  for (const cv::Rect& glyph : line.glyphs)
    way > 0 ? spans.emplace_back(glyph.x - side, glyph.br().x - side)
            : spans.emplace_back(side + 1 - glyph.br().x, side + 1 - glyph.x);
  std::ranges::sort(spans, {}, &cv::Range::start);
  const auto beyond = std::ranges::lower_bound(spans, 0, {}, &cv::Range::start);
  if (spans.end() - beyond >= kShape.fewest_beyond) return true;
  return beyond - spans.begin() >= 2 && beyond[-1].end >= 0 &&
         beyond[-1].start - beyond[-2].end <= kShape.narrowest_letter * line.glyph_height;
}

// `way` is 1 for its right end, and -1 for its left. The panel must have one tone from the line's
// other end on, in two rows above and two below, and an upright side.
bool MeetsSideOfPanel(const TextLine& line, const cv::Mat& gray, int way) {
  const int start = way > 0 ? line.box.x : line.box.br().x - 1;
  const int limit = std::clamp(start + way * (line.box.width + 2), 1, gray.cols - 2);
  const int top = line.padded.y;
  const int bottom = line.padded.br().y - 1;
  const std::optional<int> side = SideOfPanel(gray, top, start, limit);
  if (!side.has_value() || 2 * (*side - start) * way < line.box.width ||
      !RunsInto(line, *side, way))
    return false;
  return std::ranges::all_of(std::array{top - 2, bottom, bottom + 2}, [&](int y) {
    return y >= 0 && y < gray.rows &&
           std::abs(gray.at<uint8_t>(y, start) - gray.at<uint8_t>(top, start)) <=
               kShape.panel_noise &&
           std::abs(SideOfPanel(gray, y, start, limit).value_or(start) - *side) <= 1;
  });
}

}  // namespace

std::vector<cv::Rect> FindMissingGlyphs(const TextLine& line) {
  const int tallest = std::ranges::max(line.glyphs, {}, &cv::Rect::height).height;
  std::vector<cv::Rect> boxes;
  std::ranges::copy_if(line.glyphs, std::back_inserter(boxes), [&](const cv::Rect& glyph) {
    return glyph.height >= kShape.least_of_tallest * tallest &&
           IsBox(line.ink(glyph - line.padded.tl()));
  });
  return boxes;
}

bool HasHole(const TextLine& line, std::span<const ReadWord> read, const cv::Mat& gray) {
  const int tallest = std::ranges::max(line.glyphs, {}, &cv::Rect::height).height;
  const std::vector<cv::Range> words = WordsByInk(line, read);
  if (words.size() < 3) return false;
  int space = line.box.width;
  for (size_t i = 1; i < words.size(); ++i)
    space = std::min(space, words[i].start - words[i - 1].end);
  for (size_t i = 1; i < words.size(); ++i) {
    const cv::Range blank(words[i - 1].end, words[i].start);
    const auto next = std::ranges::lower_bound(line.glyphs, blank.end - 1, {}, &cv::Rect::x);
    if (blank.size() < space + kShape.narrowest_letter * tallest || next == line.glyphs.end() ||
        next->x > blank.end + 1 || next->height > kShape.lower_case * tallest ||
        std::min(words[i - 1].size(), words[i].size()) > kShape.longest_remnant * tallest)
      continue;
    // An icon, or a word of another colour, is no hole.
    double darkest = 0;
    double brightest = 0;
    cv::minMaxLoc(
        gray(cv::Range(line.box.y, line.box.br().y), cv::Range(blank.start + 2, blank.end - 2)),
        &darkest, &brightest);
    if (brightest - darkest < kShape.panel_step) return true;
  }
  return false;
}

std::optional<cv::Rect> FindTangle(const TextLine& line) {
  const cv::Mat inked = line.ink > kShape.faintest_side;
  cv::Rect tangle;
  int joined = 0;  // The widths of the letters that run together, and of the others.
  int single = 0;
  size_t loops = 0;
  for (const cv::Rect& glyph : line.glyphs) {
    if (glyph.width <= kShape.widest_letter * glyph.height) {
      single += glyph.width;
      continue;
    }
    joined += glyph.width;
    tangle |= glyph;
    std::vector<std::vector<cv::Point>> outlines;
    cv::findContours(inked(glyph - line.padded.tl()), outlines, cv::RETR_LIST,
                     cv::CHAIN_APPROX_SIMPLE);
    loops += outlines.size();
  }
  const bool tangled = std::min(joined, single) >= kShape.shortest_tangle * line.box.height &&
                       static_cast<double>(loops) >= kShape.tangle_loops * joined / line.box.height;
  return tangled ? std::optional(tangle) : std::nullopt;
}

bool IsCutOff(const TextLine& line, const cv::Mat& gray) {
  return RunsInto(line, gray.cols, 1) || MeetsSideOfPanel(line, gray, 1) ||
         MeetsSideOfPanel(line, gray, -1);
}

}  // namespace glitchwatch
