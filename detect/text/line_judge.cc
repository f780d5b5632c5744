#include "detect/text/line_judge.h"

#include <algorithm>

#include "absl/strings/ascii.h"
#include "base/status.h"
#include "detect/text/shape_faults.h"
#include "detect/text/word_faults.h"
#include "frame/place_name.h"
#include "media/mat.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

struct JudgingRules {
  int reading_height = 48;  // In pixels, with margins of a half and a quarter of it.
  float sure_confidence = 80;
  double legible_share = 0.7;  // Of a line's length, in words that were read surely.
  double foreign_share = 0.35;
  // Scenery seldom has so many marks, so well in line and so distinct.
  size_t plain_glyphs = 10;
  double plain_in_line = 0.65;
  int plain_contrast = 110;
  int plain_height = 7;
  // A line whose shapes can be trusted.
  double most_clutter = 0.03;
  int clear_contrast = 150;
  size_t fewest_with_hole = 7;
  // Overlapping texts are read as one long word that makes no sense.
  float garbled_confidence = 40;
  size_t garbled_letters = 14;
  size_t long_word = 4;  // Noise is often read surely as a shorter one.
};
constexpr JudgingRules kJudging;

// The words' sides are in the picture's pixels.
absl::StatusOr<std::vector<ReadWord>> ReadWords(const TextLine& line,
                                                std::span<const std::string> languages) {
  const int height = kJudging.reading_height;
  const double scale = static_cast<double>(height) / line.ink.rows;
  cv::Mat page;
  cv::resize(~line.letters, page, {}, scale, scale, scale > 1 ? cv::INTER_CUBIC : cv::INTER_AREA);
  const int margin = height / 2;
  cv::copyMakeBorder(page, page, margin / 2, margin / 2, margin, margin, cv::BORDER_CONSTANT, 255);
  GW_ASSIGN_OR_RETURN(std::vector<ReadWord> words, ReadLine(ToImage(page), languages));
  for (ReadWord& word : words) {
    for (int* side : {&word.left, &word.right})
      *side = line.padded.x + static_cast<int>((*side - margin) / scale);
  }
  return words;
}

// Scenery that touches a line makes its letters run together, or run on.
bool IsClear(const TextLine& line) {
  return line.clutter <= kJudging.most_clutter && line.contrast >= kJudging.clear_contrast;
}

bool IsSure(const ReadWord& word) { return word.confidence >= kJudging.sure_confidence; }

double ShareSure(std::span<const ReadWord> words) {
  double sure = 0;
  double all = 0;
  for (const ReadWord& word : words) {
    all += word.right - word.left;
    sure += IsSure(word) ? word.right - word.left : 0;
  }
  return sure / std::max(all, 1.0);
}

bool IsInSureWord(const cv::Rect& part, std::span<const ReadWord> words) {
  const int middle = part.x + part.width / 2;
  return std::ranges::any_of(words, [middle](const ReadWord& word) {
    return IsSure(word) && word.left <= middle && middle <= word.right;
  });
}

// A font of square letters has boxes too, but there they are read.
bool HasMissingGlyphs(const TextLine& line, std::span<const ReadWord> words, bool is_text) {
  std::vector<cv::Rect> boxes = FindMissingGlyphs(line);
  std::erase_if(boxes, [words](const cv::Rect& box) { return IsInSureWord(box, words); });
  return boxes.size() >= (is_text ? 1 : 3) && line.contrast >= kJudging.plain_contrast &&
         line.clutter <= kJudging.most_clutter;
}

// Letters of a bold font run together too, but leave the spaces between their words.
bool HasOverlap(const TextLine& line, std::span<const ReadWord> words) {
  const std::optional<cv::Rect> tangle = FindTangle(line);
  return tangle.has_value() && std::ranges::any_of(words, [&](const ReadWord& word) {
           return word.confidence < kJudging.garbled_confidence &&
                  word.text.size() >= kJudging.garbled_letters && word.left < tangle->br().x &&
                  tangle->x < word.right;
         });
}

std::optional<TextFault> FaultOf(const TextLine& line, const cv::Mat& gray,
                                 std::span<const ReadWord> words, bool plain) {
  using Kind = TextFault::Kind;
  const bool has_word = std::ranges::any_of(words, [](const ReadWord& word) {
    return IsSure(word) && word.text.size() >= kJudging.long_word;
  });
  const auto at_place = [&](Kind kind, std::string_view name) {
    return TextFault{kind, absl::StrCat(name, ", ", PlaceName(RegionOf(line, gray)))};
  };
  if (std::optional<TextFault> fault = FaultInWords(words, plain)) return fault;
  if (HasMissingGlyphs(line, words, plain || has_word))
    return at_place(Kind::kMissingGlyphs, "missing glyphs");
  if (!IsClear(line)) return std::nullopt;
  const bool has_number = std::ranges::any_of(words, [](const ReadWord& word) {
    return IsSure(word) && std::ranges::any_of(word.text, absl::ascii_isdigit);
  });
  if (line.glyphs.size() >= kJudging.fewest_with_hole && !has_number && HasHole(line, words, gray))
    return at_place(Kind::kMissingGlyphs, "missing glyphs");
  if (plain && IsCutOff(line, gray)) return at_place(Kind::kCutOff, "text that does not fit");
  if (has_word && HasOverlap(line, words)) return at_place(Kind::kOverlap, "overlapping text");
  return std::nullopt;
}

}  // namespace

Region RegionOf(const TextLine& line, const cv::Mat& gray) {
  const cv::Rect2d box = line.padded;
  return {box.x / gray.cols, box.y / gray.rows, box.br().x / gray.cols, box.br().y / gray.rows};
}

absl::StatusOr<ScreenText> JudgeLine(const TextLine& line, const cv::Mat& gray,
                                     std::span<const std::string> languages) {
  GW_ASSIGN_OR_RETURN(const std::vector<ReadWord> words, ReadWords(line, languages));
  // Even a script that cannot be read yields some letters, where a row of buttons yields none.
  const bool plain = !words.empty() && line.glyphs.size() >= kJudging.plain_glyphs &&
                     line.in_line >= kJudging.plain_in_line &&
                     line.contrast >= kJudging.plain_contrast &&
                     line.glyph_height >= kJudging.plain_height;
  ScreenText text = {.region = RegionOf(line, gray),
                     .words = JoinWords(words),
                     .fault = FaultOf(line, gray, words, plain)};
  const double sure = ShareSure(words);
  text.legible = sure >= kJudging.legible_share ||
                 (text.fault.has_value() && text.fault->kind == TextFault::Kind::kRawKey);
  text.foreign = plain && IsClear(line) && !text.fault.has_value() && sure < kJudging.foreign_share;
  return text;
}

}  // namespace glitchwatch
