#include "detect/baseline/noise.h"

#include <algorithm>
#include <cmath>

#include "absl/strings/str_cat.h"
#include "base/text/text.h"
#include "frame/place_name.h"
#include "opencv2/core.hpp"

namespace glitchwatch {
namespace {

constexpr size_t kMostSwingsInAPlace = 24;
constexpr int kLeastBlocks = 4;
// In levels: colours this near are one.
constexpr float kSameColour = 14;
// Clouds and particles come somewhere else each time. In cells, and in moments.
constexpr int kReach = 1;

using Colour = cv::Vec3f;

float Length(const Colour& colour) { return std::sqrt(colour.dot(colour)); }

// From the nearest mixture of the swing's two colours.
float OffSwing(const Noise::Swing& swing, const Colour& colour) {
  const Colour span = Colour(swing.other) - Colour(swing.one);
  const Colour from_one = colour - Colour(swing.one);
  const float share = std::clamp(from_one.dot(span) / std::max(span.dot(span), 1.0F), 0.0F, 1.0F);
  return Length(from_one - share * span);
}

struct Block {
  Colour tonight;
  Colour approved;
  int texture;  // Tonight's,
  int approved_texture;
};

Block BlockAt(const Noise::Pair& pair, cv::Point at) {
  return {pair.tonight.blocks.at<cv::Vec3b>(at), pair.approved.blocks.at<cv::Vec3b>(at),
          pair.tonight.texture.at<uint8_t>(at), pair.approved.texture.at<uint8_t>(at)};
}

bool Explains(const Noise::Swing& swing, const Block& block) {
  const Colour span = Colour(swing.other) - Colour(swing.one);
  const float reach = kSameColour + 0.1F * Length(span);
  // In a block with detail of its own, such as text over the sky, only a part swings. A swing with
  // no span is of the detail itself, as in leaves or a clock's digits.
  if (static_cast<float>(std::min(block.texture, block.approved_texture)) > kSameColour) {
    const Colour step = block.tonight - block.approved;
    const float share = step.dot(span) / std::max(span.dot(span), 1.0F);
    if (std::abs(share) > 0.15F && std::abs(share) < 1.15F &&
        Length(step - share * span) < reach / 2)
      return true;
    if (Length(span) > 2 * kSameColour) return false;
  }
  // Water that has lost its ripples has the colours that it had, and so has white text on the sky.
  return 2 * block.texture + 2 >= swing.least_texture &&
         std::max(block.texture, block.approved_texture) <= 2 * swing.most_texture + 8 &&
         OffSwing(swing, block.tonight) < reach && OffSwing(swing, block.approved) < reach;
}

// Whether the two differ in more than the block's mean colour.
cv::Mat DifferInDetail(const Noise::Pair& pair) {
  const cv::Mat lighter = BlockMeans(pair.tonight.luma - pair.approved.luma);
  return cv::min(lighter, BlockMeans(pair.approved.luma - pair.tonight.luma)) > kSameColour / 2;
}

Noise::Place PlaceOf(const Noise::Pair& pair, cv::Point block) {
  return {Noise::MomentAt(pair.approved_time),
          block.x * Noise::kCells.width / pair.tonight.blocks.cols,
          block.y * Noise::kCells.height / pair.tonight.blocks.rows};
}

std::vector<cv::Point> BlocksOf(const cv::Mat& map) {
  std::vector<cv::Point> blocks;
  if (!map.empty()) cv::findNonZero(map, blocks);
  return blocks;
}

int Count(const Noise::Swing& swing) { return swing.forth + swing.back; }

}  // namespace

void Noise::Add(const Place& place, const Swing& swing) {
  std::vector<Swing>& known = swings_[place];
  const auto covers = [](const Swing& wide, const Swing& narrow) {
    return OffSwing(wide, narrow.one) < kSameColour && OffSwing(wide, narrow.other) < kSameColour;
  };
  for (Swing& other : known) {
    const bool widens = !covers(other, swing);
    if (widens && !covers(swing, other)) continue;
    const bool same_way =
        (Colour(swing.other) - Colour(swing.one)).dot(Colour(other.other) - Colour(other.one)) >= 0;
    other.forth += same_way ? swing.forth : swing.back;
    other.back += same_way ? swing.back : swing.forth;
    other.least_texture = std::min(other.least_texture, swing.least_texture);
    other.most_texture = std::max(other.most_texture, swing.most_texture);
    if (widens) {
      other.one = same_way ? swing.one : swing.other;
      other.other = same_way ? swing.other : swing.one;
    }
    return;
  }
  if (known.size() < kMostSwingsInAPlace) return known.push_back(swing);
  Swing& rarest = *std::ranges::min_element(known, {}, Count);
  if (Count(rarest) <= Count(swing)) rarest = swing;
}

void Noise::Add(const Noise& other) {
  loose_ |= other.loose_;
  for (const auto& [place, swings] : other.swings_) {
    for (const Swing& swing : swings) Add(place, swing);
  }
}

void Noise::Learn(const Pair& pair, const cv::Mat& blocks) {
  const std::vector<cv::Point> differing = BlocksOf(blocks);
  const cv::Mat in_detail = differing.empty() ? cv::Mat() : DifferInDetail(pair);
  for (const cv::Point at : differing) {
    const Block block = BlockAt(pair, at);
    const float least_span = static_cast<float>(block.texture) > kSameColour ? 2 * kSameColour : 3;
    if (Length(block.tonight - block.approved) <= least_span && in_detail.at<uint8_t>(at) == 0)
      continue;
    Add(PlaceOf(pair, at),
        {block.approved, block.tonight, std::min(block.texture, block.approved_texture),
         std::max(block.texture, block.approved_texture), 1});
  }
}

Noise Noise::Confirmed(bool both_ways) const {
  Noise confirmed;
  confirmed.loose_ = loose_;
  for (const auto& [place, swings] : swings_) {
    for (const Swing& swing : swings) {
      if ((both_ways ? std::min(swing.forth, swing.back) : Count(swing)) >= kLeastBlocks)
        confirmed.swings_[place].push_back(swing);
    }
  }
  return confirmed;
}

std::vector<const Noise::Swing*> Noise::Around(const Place& place) const {
  std::vector<const Swing*> around;
  for (auto at = swings_.lower_bound({place.moment - kReach});
       at != swings_.end() && at->first.moment <= place.moment + kReach; ++at) {
    if (std::abs(at->first.column - place.column) > kReach ||
        std::abs(at->first.row - place.row) > kReach)
      continue;
    for (const Swing& swing : at->second) around.push_back(&swing);
  }
  return around;
}

cv::Mat Noise::Without(const Pair& pair, const cv::Mat& excess) const {
  if (empty()) return excess;
  cv::Mat left = excess.clone();
  std::map<Place, std::vector<const Swing*>> nearby;
  for (const cv::Point at : BlocksOf(excess)) {
    const auto [swings, added] = nearby.try_emplace(PlaceOf(pair, at));
    if (added) swings->second = Around(swings->first);
    const Block block = BlockAt(pair, at);
    if (std::ranges::any_of(swings->second,
                            [&block](const Swing* swing) { return Explains(*swing, block); }))
      left.at<uint8_t>(at) = 0;
  }
  return left;
}

std::string Noise::WhereAndWhen() const {
  cv::Point2d middle;
  double blocks = 0;
  for (const auto& [place, swings] : swings_) {
    for (const Swing& swing : swings) {
      middle += Count(swing) *
                cv::Point2d((place.column + 0.5) / kCells.width, (place.row + 0.5) / kCells.height);
      blocks += Count(swing);
    }
  }
  middle /= std::max(blocks, 1.0);
  return absl::StrCat("mostly at the ", PlaceName({middle.x, middle.y, middle.x, middle.y}),
                      ", between ", ClockTime(kMomentSeconds * swings_.begin()->first.moment),
                      " and ", ClockTime(kMomentSeconds * (swings_.rbegin()->first.moment + 1)));
}

}  // namespace glitchwatch
