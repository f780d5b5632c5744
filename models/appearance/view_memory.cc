#include "models/appearance/view_memory.h"

#include <algorithm>
#include <cmath>

#include "ATen/TensorOperators.h"
#include "ATen/ops/addmm.h"
#include "ATen/ops/arange.h"
#include "ATen/ops/baddbmm.h"
#include "ATen/ops/from_blob.h"
#include "ATen/ops/stack.h"
#include "ATen/ops/tensor.h"

namespace glitchwatch {
namespace {

constexpr int64_t kNearestViews = 8;
constexpr int64_t kViewsForLayout = 4;
constexpr int64_t kViewsForSpots = 128;
// What ought to be at a patch is told by those within so many of it.
constexpr int kLayoutReach = 2;
// Far above any real cost. Those are whole numbers below 2^24, and so exact on every device.
constexpr double kHiddenCost = 1e8;

// On a CPU it shares the string's memory.
at::Tensor Bytes(const std::string& bytes, at::IntArrayRef each, at::Device device) {
  return at::from_blob(const_cast<char*>(bytes.data()), {std::ssize(bytes)}, at::kChar)
      .view(each)
      .to(device);
}

int64_t ViewsSearched(int64_t usual, Size patches) {
  return std::max<int64_t>(
      1, static_cast<int64_t>(static_cast<double>(usual) * SearchEffort(patches)));
}

at::Tensor Distance(const at::Tensor& cost) {
  return (cost / (kDescriptorLength * kLevelsInASpread * kLevelsInASpread) + 0.05).log_();
}

// Of [pictures, patches, views, patches]: each patch's lowest, numbered through the views' patches.
at::Tensor Cheapest(const at::Tensor& costs, const at::Tensor& lowest_in_each_view) {
  const at::Tensor view = lowest_in_each_view.argmin(2);
  const at::Tensor rows = at::arange(view.numel(), view.options()) * costs.size(2) + view.flatten();
  return view * costs.size(3) + costs.flatten(0, 2).index_select(0, rows).argmin(1).view_as(view);
}

// From [pictures, views, patches, length], the patches that Cheapest has numbered.
at::Tensor Matched(const at::Tensor& theirs, const at::Tensor& numbers) {
  return theirs.flatten(1, 2).gather(1, numbers.unsqueeze(2).expand({-1, -1, theirs.size(3)}));
}

// Adds to each pair of patches the pairs that lie `stride` patches further on in both pictures.
at::Tensor WithNeighbours(const at::Tensor& pairs, int64_t stride) {
  at::Tensor sums = pairs.clone();
  for (int64_t by = stride; by <= kLayoutReach * stride; by += stride) {
    sums.slice(1, by).slice(3, by) += pairs.slice(1, 0, -by).slice(3, 0, -by);
    sums.slice(1, 0, -by).slice(3, 0, -by) += pairs.slice(1, by).slice(3, by);
  }
  return sums;
}

}  // namespace

double SearchEffort(Size patches) {
  constexpr double kMostPatchesAtFullEffort = 768;
  return std::pow(std::min(1.0, kMostPatchesAtFullEffort / static_cast<double>(patches.Area())), 2);
}

at::Tensor KeyCosts(const at::Tensor& views, const at::Tensor& pictures,
                    const HiddenViews& hidden) {
  at::Tensor costs = at::addmm(views.square().sum(1), pictures, views.t(), 1, -2)
                         .add_(pictures.square().sum(1, true));
  if (!hidden.numbers.empty())
    costs.index_fill_(1, at::tensor(hidden.numbers).to(views.device()), kHiddenCost);
  const int64_t nearest =
      std::lround(std::ceil(hidden.nearest_share * static_cast<double>(views.size(0))));
  if (nearest > 0)
    costs.scatter_(1, std::get<1>(costs.topk(nearest, 1, /*largest=*/false)), kHiddenCost);
  return costs;
}

ViewMemory::ViewMemory(const Appearance& appearance, at::Device device)
    : patches_(appearance.Patches()),
      keys_(Bytes(appearance.keys, {-1, kKeyLength}, device).to(at::kFloat)),
      descriptors_(Bytes(appearance.descriptors, {keys_.size(0), -1, kDescriptorLength}, device)),
      summaries_(Bytes(appearance.summaries, {keys_.size(0), -1, kSummaryLength}, device)),
      spots_(descriptors_.slice(0, 0, ViewsSearched(kViewsForSpots, patches_))
                 .transpose(0, 1)
                 .contiguous()
                 .to(at::kFloat)),
      spot_squares_(spots_.square().sum(2)) {}

ViewMatch ViewMemory::Find(const DescribedPatches& pictures, const HiddenViews& hidden) const {
  const at::Tensor& own = pictures.descriptors;
  const int64_t patches = own.size(1);
  const at::Tensor key_costs = KeyCosts(keys_, pictures.keys, hidden);
  const auto [nearest_costs, views] = key_costs.topk(
      std::min(ViewsSearched(kNearestViews, patches_), keys_.size(0)), 1, /*largest=*/false);
  // [pictures, views, patches, length]
  const auto nearest = [numbers = views](const at::Tensor& bytes) {
    return bytes.index_select(0, numbers.flatten()).unflatten(0, numbers.sizes()).to(at::kFloat);
  };
  const at::Tensor theirs = nearest(descriptors_);
  const at::Tensor squares = own.square().sum(2, true);
  const at::Tensor their_squares = theirs.square().sum(3);
  // [pictures, patches, views, patches]
  const at::Tensor costs =
      at::baddbmm(their_squares.flatten(1).unsqueeze(1), own, theirs.flatten(1, 2).mT(), 1, -2)
          .add_(squares)
          .unflatten(2, {-1, patches});
  const at::Tensor in_each_view = costs.amin(3);
  const at::Tensor most_like = Cheapest(costs, in_each_view);

  at::Tensor pairs = Distance(costs.slice(2, 0, kViewsForLayout));
  pairs -= pairs.mean({2, 3}, true);
  pairs = WithNeighbours(WithNeighbours(pairs, 1), patches_.width);
  const at::Tensor best_layouts = pairs.amin(3);
  const at::Tensor expected = Cheapest(pairs, best_layouts);

  const at::Tensor here = costs.diagonal(0, 1, 3);     // [pictures, views, patches]
  const at::Tensor unshown = Distance(costs.amin(1));  // What the views have and the picture lacks.
  const at::Tensor at_spots =
      spot_squares_ + squares - 2 * own.transpose(0, 1).bmm(spots_.mT()).transpose(0, 1) +
      kHiddenCost * (key_costs.slice(1, 0, spots_.size(1)) >= kHiddenCost).unsqueeze(1);
  const at::Tensor disagreement = their_squares.mean(1) - theirs.mean(1).square().sum(2);
  const at::Tensor place =
      (nearest_costs.slice(1, 0, 1).clamp_max(kKeyLength * 127) / kKeyLength + 1).log();
  const at::Tensor summaries = nearest(summaries_) / kLevelsInASummary;
  return {.nearest_view = views.select(1, 0),
          .to_most_like = Distance(in_each_view.amin(2)),
          .to_same_spot = Distance(at_spots.amin(2).minimum(here.amin(1))),
          .layout_fit = -best_layouts.amin(2) / std::pow(2 * kLayoutReach + 1, 2),
          .other_distances =
              at::stack({Distance(in_each_view).mean(2),
                         Distance(costs.flatten(2).gather(2, expected.unsqueeze(2)).squeeze(2)),
                         Distance(here).mean(1), Distance(here.amin(1)), unshown.mean(1),
                         unshown.amin(1), Distance(disagreement.clamp_min(0)),
                         Distance(squares.squeeze(2)), place.expand({-1, patches})},
                        2),
          .difference = own - Matched(theirs, most_like),
          .most_like = Matched(summaries, most_like),
          .expected = Matched(summaries, expected),
          .at_this_spot = summaries};
}

}  // namespace glitchwatch
