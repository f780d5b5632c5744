#include "detect/text/text_tracker.h"

#include <algorithm>
#include <tuple>
#include <utility>

#include "base/status.h"
#include "detect/text/line_judge.h"
#include "media/mat.h"
#include "opencv2/imgproc.hpp"

namespace glitchwatch {
namespace {

// A line costs its length in heights of itself, which is what the time to read it goes by.
struct ReadingBudget {
  double each_second = 20;
  double most_saved = 600;  // About a screen full.
  double each_line = 2;
  double fewest_glyphs = 1.9;  // That are clear. Scenery would otherwise take most of the time.
  // A counter is read again after this long for each time that it has changed, up to a limit.
  double pause_seconds = 0.25;
  double longest_pause_seconds = 3;
  size_t most_remembered = 400;
};
constexpr ReadingBudget kBudget;

double CostOf(const TextLine& line) {
  return kBudget.each_line + static_cast<double>(line.padded.width) / line.padded.height;
}

// How much it is like text: its glyphs, less what is out of line and what is lost in clutter.
double ClearGlyphs(const TextLine& line) {
  return line.in_line * (1 - 2 * line.clutter) * static_cast<double>(line.glyphs.size());
}

cv::Mat InkInBox(const TextLine& line) { return line.ink(line.box - line.padded.tl()); }

// Less than a stroke differs. The edges of strokes flicker, as video is compressed.
bool IsSameLine(const TextLine& line, const cv::Rect& box, const cv::Mat& ink) {
  constexpr int kLeeway = 2;
  if (std::abs(line.box.x - box.x) > kLeeway || std::abs(line.box.y - box.y) > kLeeway ||
      std::abs(line.box.width - box.width) > kLeeway ||
      std::abs(line.box.height - box.height) > kLeeway)
    return false;
  const cv::Rect shared = line.box & box;
  cv::Mat difference;
  cv::absdiff(line.ink(shared - line.padded.tl()), ink(shared - box.tl()), difference);
  return cv::countNonZero(difference > 160) < line.glyph_height;
}

}  // namespace

TextTracker::TextTracker(std::vector<std::string> languages, Masks masks, bool stills)
    : languages_(std::move(languages)),
      masks_(std::move(masks)),
      stills_(stills),
      allowance_(kBudget.most_saved) {}

const TextTracker::Known* TextTracker::LastInPlaceOf(const TextLine& line) const {
  const auto last = std::ranges::find_if(known_, [&line](const Known& known) {
    return 2 * (known.box & line.box).area() > std::max(known.box.area(), line.box.area());
  });
  return last == known_.end() ? nullptr : &*last;
}

ScreenText TextTracker::NoteSeen(std::list<Known>::iterator known, const Moment& now) {
  ScreenText& text = known->text;
  if (text.number == 0 || text.last_frame != then_.frame) {
    text.number = ++numbered_;
    text.first_frame = then_.frame;
    text.start_time = then_.time;
  }
  text.last_frame = now.frame;
  text.end_time = now.time;
  known_.splice(known_.begin(), known_, known);
  return text;
}

absl::StatusOr<std::vector<ScreenText>> TextTracker::Add(std::shared_ptr<const Image> picture,
                                                         int64_t frame, double time) {
  const Moment now = {frame, time};
  if (stills_) std::tie(before_, then_) = std::pair(picture, now);
  const cv::Mat gray = AsMat(*picture);
  std::vector<TextLine> lines;
  if (before_ != nullptr && before_->size == picture->size)
    lines = FindSettledLines(gray, AsMat(*before_));
  allowance_ = std::min(kBudget.most_saved,
                        allowance_ + kBudget.each_second * std::max(0.0, time - then_.time));

  std::vector<ScreenText> texts;
  std::vector<std::pair<int, const TextLine*>> unread;  // With the changes in its place.
  for (const TextLine& line : lines) {
    if (ClearGlyphs(line) < kBudget.fewest_glyphs || masks_.HideMiddleOf(RegionOf(line, gray)))
      continue;
    const auto same = std::ranges::find_if(
        known_, [&line](const Known& known) { return IsSameLine(line, known.box, known.ink); });
    if (same != known_.end()) {
      texts.push_back(NoteSeen(same, now));
      continue;
    }
    const Known* last = LastInPlaceOf(line);
    const int changes = last == nullptr ? 0 : last->changes + 1;
    if (last == nullptr ||
        std::abs(time - last->read_at) >=
            std::min(kBudget.longest_pause_seconds, kBudget.pause_seconds * changes))
      unread.emplace_back(changes, &line);
  }
  // What is most like text first, in case there is not time for all.
  std::ranges::stable_sort(unread, std::greater(), [](const auto& one) {
    return ClearGlyphs(*one.second) / (1 + one.first);
  });
  for (const auto& [changes, line] : unread) {
    if (allowance_ <= 0) break;
    allowance_ -= CostOf(*line);
    GW_ASSIGN_OR_RETURN(ScreenText text, JudgeLine(*line, gray, languages_));
    // What could be read there before has only been spoiled by the scenery behind it.
    if (const Known* last = LastInPlaceOf(*line)) text.foreign &= last->text.foreign;
    known_.push_front({line->box, InkInBox(*line), std::move(text), changes, time});
    texts.push_back(NoteSeen(known_.begin(), now));
  }
  while (known_.size() > kBudget.most_remembered) known_.pop_back();
  before_ = std::move(picture);
  then_ = now;
  return texts;
}

}  // namespace glitchwatch
