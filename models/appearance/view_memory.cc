#include "models/appearance/view_memory.h"

#include <algorithm>
#include <cmath>

#include "ATen/TensorOperators.h"
#include "ATen/ops/addmm.h"
#include "ATen/ops/arange.h"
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

// Of [patches, views, patches]: each patch's lowest, numbered through the views' patches.
at::Tensor Cheapest(const at::Tensor& costs, const at::Tensor& lowest_in_each_view) {
  const int64_t patches = costs.size(0);
  const at::Tensor view = lowest_in_each_view.argmin(1);
  const at::Tensor rows = at::arange(patches, view.options()) * costs.size(1) + view;
  return view * patches + costs.flatten(0, 1).index_select(0, rows).argmin(1);
}

// Adds to each pair of patches the pairs that lie `stride` patches further on in both pictures.
at::Tensor WithNeighbours(const at::Tensor& pairs, int64_t stride) {
  at::Tensor sums = pairs.clone();
  for (int64_t by = stride; by <= kLayoutReach * stride; by += stride) {
    sums.slice(0, by).slice(2, by) += pairs.slice(0, 0, -by).slice(2, 0, -by);
    sums.slice(0, 0, -by).slice(2, 0, -by) += pairs.slice(0, by).slice(2, by);
  }
  return sums;
}

}  // namespace

double SearchEffort(Size patches) {
  constexpr double kMostPatchesAtFullEffort = 768;
  return std::pow(std::min(1.0, kMostPatchesAtFullEffort / static_cast<double>(patches.Area())), 2);
}

at::Tensor KeyCosts(const at::Tensor& keys, const at::Tensor& key, const HiddenViews& hidden) {
  at::Tensor costs = (keys - key).square_().sum(1);
  if (!hidden.numbers.empty())
    costs.index_fill_(0, at::tensor(hidden.numbers).to(keys.device()), kHiddenCost);
  const int64_t nearest =
      std::lround(std::ceil(hidden.nearest_share * static_cast<double>(keys.size(0))));
  return costs.index_fill_(0, std::get<1>(costs.topk(nearest, 0, /*largest=*/false)), kHiddenCost);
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

ViewMatch ViewMemory::Find(const DescribedPatches& picture, const HiddenViews& hidden) const {
  const at::Tensor& own = picture.descriptors;
  const int64_t patches = own.size(0);
  const at::Tensor key_costs = KeyCosts(keys_, picture.key, hidden);
  const auto [nearest_costs, views] = key_costs.topk(
      std::min(ViewsSearched(kNearestViews, patches_), keys_.size(0)), 0, /*largest=*/false);
  const at::Tensor theirs = descriptors_.index_select(0, views).to(at::kFloat);
  const at::Tensor all = theirs.flatten(0, 1);
  const at::Tensor squares = own.square().sum(1, true);
  const at::Tensor their_squares = all.square().sum(1);
  // [patches, views, patches]
  const at::Tensor costs =
      at::addmm(their_squares, own, all.t(), 1, -2).add_(squares).view({patches, -1, patches});
  const at::Tensor in_each_view = costs.amin(2);
  const at::Tensor most_like = Cheapest(costs, in_each_view);

  at::Tensor pairs = Distance(costs.slice(1, 0, kViewsForLayout));
  pairs -= pairs.mean({1, 2}, true);
  pairs = WithNeighbours(WithNeighbours(pairs, 1), patches_.width);
  const at::Tensor best_layouts = pairs.amin(2);
  const at::Tensor expected = Cheapest(pairs, best_layouts);

  const at::Tensor here = costs.diagonal(0, 0, 2);     // [views, patches]
  const at::Tensor unshown = Distance(costs.amin(0));  // What the views have and the picture lacks.
  const at::Tensor at_spots = spot_squares_ + squares -
                              2 * own.unsqueeze(1).bmm(spots_.mT()).squeeze(1) +
                              kHiddenCost * (key_costs.slice(0, 0, spots_.size(1)) >= kHiddenCost);
  const at::Tensor disagreement =
      their_squares.view({-1, patches}).mean(0) - theirs.mean(0).square().sum(1);
  const at::Tensor place = (nearest_costs[0].clamp_max(kKeyLength * 127) / kKeyLength + 1).log();
  const at::Tensor summaries = summaries_.index_select(0, views) / kLevelsInASummary;
  return {.nearest_view = views[0].item<int>(),
          .to_most_like = Distance(in_each_view.amin(1)),
          .to_same_spot = Distance(at_spots.amin(1).minimum(here.amin(0))),
          .layout_fit = -best_layouts.amin(1) / std::pow(2 * kLayoutReach + 1, 2),
          .other_distances =
              at::stack({Distance(in_each_view).mean(1),
                         Distance(costs.flatten(1).gather(1, expected.unsqueeze(1)).squeeze(1)),
                         Distance(here).mean(0), Distance(here.amin(0)), unshown.mean(0),
                         unshown.amin(0), Distance(disagreement.clamp_min(0)),
                         Distance(squares.squeeze(1)), place.expand({patches})},
                        1),
          .difference = own - all.index_select(0, most_like),
          .most_like = summaries.flatten(0, 1).index_select(0, most_like),
          .expected = summaries.flatten(0, 1).index_select(0, expected),
          .at_this_spot = summaries};
}

}  // namespace glitchwatch
