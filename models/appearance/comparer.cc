#include "models/appearance/comparer.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "ATen/TensorOperators.h"
#include "ATen/ops/adaptive_max_pool2d.h"
#include "ATen/ops/avg_pool2d.h"
#include "ATen/ops/cat.h"
#include "ATen/ops/stack.h"
#include "ATen/ops/tensor.h"
#include "ATen/ops/zeros.h"
#include "models/appearance/palette.h"
#include "models/networks/colour/colour_description.h"
#include "models/networks/colour/colour_planes.h"

namespace glitchwatch {
namespace {

constexpr double kLargestInput = 30;

at::Tensor Quantile(const at::Tensor& values, double share) {
  const auto rank = static_cast<int64_t>(share * static_cast<double>(values.size(1)));
  return std::get<0>(values.kthvalue(rank + 1, 1));
}

}  // namespace

MotionCues CuesOf(const Calibration& gray_calibration, const Signals& signals, HeatMap heat) {
  const auto scaled = [&](std::string_view name, float signal) {
    const auto scale = gray_calibration.scales.find(name);
    if (scale == gray_calibration.scales.end()) return 0.F;
    return static_cast<float>(scale->second.Scaled(signal));
  };
  return {std::move(heat), scaled("fault", signals.fault),
          scaled("unfamiliarity", signals.unfamiliarity), scaled("judder", signals.row_jump),
          scaled("judder", signals.judder)};
}

Comparer::Comparer(const Model& model, const Compute& compute)
    : appearance_(model.appearance),
      device_(DeviceOf(compute)),
      ignored_(model.IgnoredPatches()),
      network_(*appearance_, model.weights, compute),
      memory_(*appearance_, device_) {
  Parameters stored = Parameters::ForScoring(model.weights, compute);
  const auto [width, height] = appearance_->size;
  fixed_detail_ = stored.Weight(
      kFixedDetailArray, {height / kPlaneBlock, width / kPlaneBlock, kFirstSummaryPlane}, {});
  whitening_ =
      stored.Weight(kWhiteningArray, {kHiddenWidth + kPlainMeasures + 1, kDescriptorLength}, {});
  shift_whitening_ =
      stored.Weight(kShiftWhiteningArray, {kDescriptorLength, kDescriptorLength}, {});
  scales_ = stored.Weight(kInputScalesArray, {2, kHeadInputs}, {});
  const at::Tensor energy =
      at::avg_pool2d(fixed_detail_.square().mean(2).unsqueeze(0), kPatchSide / kPlaneBlock);
  of_the_spot_ = at::cat({stored.Weight(kUsualArray, {std::ssize(ignored_), 3}, {}),
                          (energy.view({-1, 1}) + 0.016).log() / 2},
                         1);
  const at::Tensor masked = at::tensor(ignored_).to(device_) != 0;
  masked_ = masked.unsqueeze(1);
  counted_ = masked.logical_not().logical_or(masked.all()).nonzero().flatten();
}

// [pictures, patches, kMotionInputs]
at::Tensor Comparer::MotionInputs(const PictureBatch& pictures) const {
  const auto [columns, rows] = appearance_->Patches();
  const int64_t patches = std::ssize(ignored_);
  at::Tensor heat = at::zeros({pictures.cues.size(0), patches}, pictures.cues.options());
  if (pictures.heat.defined()) {
    const at::Tensor chances =
        std::get<0>(at::adaptive_max_pool2d((pictures.heat + 0.5) / 256, {rows, columns}));
    heat = (chances.logit().flatten(1) + 5) / 1.5;
  }
  const at::Tensor whole = (pictures.cues.asinh() * 3).unsqueeze(1);
  return at::cat({heat.unsqueeze(2), whole.expand({-1, patches, -1})}, 2).to(device_);
}

// [pictures, kPlainMeasures + 7]
at::Tensor Comparer::WholePictureInputs(const ViewMatch& match,
                                        const at::Tensor& plain_gaps) const {
  const auto counted = [this](const at::Tensor& maps) { return maps.index_select(1, counted_); };
  // A broken asset is wrong in the same way in every patch, and clean play is not.
  const at::Tensor shift = counted(match.difference).mean(1).mm(shift_whitening_);
  const at::Tensor most_like = counted(match.to_most_like);
  const at::Tensor same_spot = counted(match.to_same_spot);
  return at::cat(
      {3 * counted(plain_gaps).mean(1),
       at::stack({(shift.square().mean(1) + 0.1).log(), counted(match.layout_fit).mean(1),
                  Quantile(most_like, 0.25), Quantile(most_like, 0.5), Quantile(most_like, 0.9),
                  Quantile(same_spot, 0.08), Quantile(same_spot, 0.5)},
                 1)},
      1);
}

Comparison Comparer::Compare(const Image& rgb, const MotionCues& motion,
                             const HiddenViews& hidden) const {
  return Compare(SplitPicture::Of(rgb.View()), motion, hidden);
}

Comparison Comparer::Compare(const SplitPicture& picture, const MotionCues& motion,
                             const HiddenViews& hidden) const {
  PictureBatch batch = {
      .planes = PlanesOf(picture),
      .new_colours =
          at::tensor(NewColours(picture.colours, appearance_->palette, ignored_)).unsqueeze(0),
      .cues = at::tensor(at::ArrayRef<float>(motion.Numbers())).unsqueeze(0)};
  if (!motion.heat.cells.empty())
    batch.heat = at::tensor(motion.heat.cells).view({1, motion.heat.size.height, -1});
  return Compare(batch, hidden);
}

Comparison Comparer::Compare(const PictureBatch& pictures, const HiddenViews& hidden) const {
  PatchReading reading = network_.Read(pictures.planes);
  const DescribedPatches described = DescribePatches(reading, fixed_detail_, whitening_);
  ViewMatch match = memory_.Find(described, hidden);

  const auto plain = [](const at::Tensor& summaries) {
    return summaries.slice(-1, 0, kPlainMeasures);
  };
  const auto odds = [](const at::Tensor& summaries) { return summaries.slice(-1, kPlainMeasures); };
  const at::Tensor own = plain(described.summaries) / kLevelsInASummary;
  const at::Tensor here = match.at_this_spot.mean(1);
  const at::Tensor gaps = 2 * (own - plain(match.most_like));
  const at::Tensor logits = reading.verdicts.slice(2, 0, 1);
  const at::Tensor new_colours = pictures.new_colours.to(device_).sqrt();
  const at::Tensor raw = at::cat(
      {MotionInputs(pictures), logits / 4,
       2 * reading.verdicts.slice(2, 1).softmax(2) * logits.sigmoid().sqrt(), odds(match.most_like),
       odds(match.expected), odds(here), 4 * reading.features, own, gaps,
       2 * (own - plain(match.expected)), 2 * (own - plain(here)),
       2 * plain(match.at_this_spot - here.unsqueeze(1)).square().mean(1).sqrt(),
       match.other_distances,
       at::stack({match.to_most_like, match.to_same_spot, match.layout_fit, 2 * new_colours}, 2),
       of_the_spot_.expand({own.size(0), -1, -1}),
       WholePictureInputs(match, gaps).unsqueeze(1).expand({-1, own.size(1), -1})},
      2);
  const at::Tensor inputs = (raw - scales_[0])
                                .mul_(scales_[1])
                                .clamp_(-kLargestInput, kLargestInput)
                                .masked_fill_(masked_, 0);
  return {std::move(reading), std::move(match), new_colours,
          inputs.unflatten(1, {appearance_->Patches().height, -1})};
}

}  // namespace glitchwatch
