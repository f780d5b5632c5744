#include "models/appearance/patch_describer.h"

#include "ATen/TensorOperators.h"
#include "ATen/ops/addmm.h"
#include "ATen/ops/cat.h"
#include "ATen/ops/stack.h"
#include "models/networks/colour/colour_description.h"
#include "models/networks/colour/colour_planes.h"

namespace glitchwatch {
namespace {

// How much the plain measures weigh beside the hidden layer, before whitening.
constexpr double kPlainWeight = 3;
// Fixed detail with less energy than this, in a patch or a quarter of one, is hardly missed.
constexpr double kFaintInAPatch = 0.03;
constexpr double kFaintInAQuarter = 0.06;

// From [rows, columns, ...] to [rows / side * columns / side, side * side, ...].
at::Tensor InSquares(const at::Tensor& map, int64_t side) {
  return map.unflatten(1, {-1, side})
      .unflatten(0, {-1, side})
      .transpose(1, 2)
      .flatten(2, 3)
      .flatten(0, 1);
}

// [patches, 4]: the mean of each quarter.
at::Tensor QuarterMeans(const at::Tensor& blocks) {
  return InSquares(InSquares(blocks, 2).mean(1).view({blocks.size(0) / 2, -1}), 2);
}

// [patches, kPlainMeasures]
at::Tensor PlainMeasures(const PatchReading& reading, const at::Tensor& fixed_detail) {
  const at::Tensor blocks = InSquares(reading.planes.narrow(2, kFirstSummaryPlane, kSummaryPlanes),
                                      kPatchSide / kPlaneBlock);
  const at::Tensor means = blocks.mean(1);
  const at::Tensor light = blocks.select(2, 0) - means.narrow(1, 0, 1);
  const at::Tensor expected = QuarterMeans(fixed_detail.square().mean(2));
  const at::Tensor lost = expected - QuarterMeans((fixed_detail * DetailOf(reading)).mean(2));
  return at::cat({means, at::stack({light.amax(1), -light.amin(1),
                                    lost.mean(1) / (expected.mean(1) + kFaintInAPatch),
                                    (lost / (expected + kFaintInAQuarter)).amax(1)},
                                   1)},
                 1);
}

at::Tensor InBytes(const at::Tensor& levels) { return levels.round().clamp(-127, 127); }

}  // namespace

at::Tensor DetailOf(const PatchReading& reading) {
  return reading.planes.narrow(2, 0, kFirstSummaryPlane);
}

at::Tensor RawDescriptors(const PatchReading& reading, const at::Tensor& fixed_detail) {
  return at::cat({reading.hidden, kPlainWeight * PlainMeasures(reading, fixed_detail)}, 1);
}

DescribedPatches DescribePatches(const PatchReading& reading, const at::Tensor& fixed_detail,
                                 const at::Tensor& whitening) {
  const at::Tensor raw = RawDescriptors(reading, fixed_detail);
  const at::Tensor summaries = at::cat(
      {raw.slice(1, kHiddenWidth) / kPlainWeight, reading.verdicts.narrow(1, 0, 1) / 4 + 1}, 1);
  return {reading.key, InBytes(at::addmm(whitening[-1], raw, whitening.slice(0, 0, -1))),
          InBytes(kLevelsInASummary * summaries)};
}

}  // namespace glitchwatch
