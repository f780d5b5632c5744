#include "models/appearance/patch_describer.h"

#include "ATen/TensorOperators.h"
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

// From [pictures, rows, columns, ...] to [pictures, squares, side * side, ...].
at::Tensor InSquares(const at::Tensor& maps, int64_t side) {
  return maps.unflatten(2, {-1, side})
      .unflatten(1, {-1, side})
      .transpose(2, 3)
      .flatten(3, 4)
      .flatten(1, 2);
}

// [pictures, patches, 4]: the mean of each quarter.
at::Tensor QuarterMeans(const at::Tensor& blocks) {
  return InSquares(InSquares(blocks, 2).mean(2).unflatten(1, {blocks.size(1) / 2, -1}), 2);
}

// [pictures, patches, kPlainMeasures]
at::Tensor PlainMeasures(const PatchReading& reading, const at::Tensor& fixed_detail) {
  const at::Tensor blocks = InSquares(reading.planes.narrow(3, kFirstSummaryPlane, kSummaryPlanes),
                                      kPatchSide / kPlaneBlock);
  const at::Tensor means = blocks.mean(2);
  const at::Tensor light = blocks.select(3, 0) - means.narrow(2, 0, 1);
  const at::Tensor expected = QuarterMeans(fixed_detail.square().mean(2).unsqueeze(0));
  const at::Tensor lost = expected - QuarterMeans((fixed_detail * DetailOf(reading)).mean(3));
  return at::cat({means, at::stack({light.amax(2), -light.amin(2),
                                    lost.mean(2) / (expected.mean(2) + kFaintInAPatch),
                                    (lost / (expected + kFaintInAQuarter)).amax(2)},
                                   2)},
                 2);
}

at::Tensor InBytes(const at::Tensor& levels) { return levels.round().clamp(-127, 127); }

}  // namespace

at::Tensor DetailOf(const PatchReading& reading) {
  return reading.planes.narrow(3, 0, kFirstSummaryPlane);
}

at::Tensor RawDescriptors(const PatchReading& reading, const at::Tensor& fixed_detail) {
  return at::cat({reading.hidden, kPlainWeight * PlainMeasures(reading, fixed_detail)}, 2);
}

DescribedPatches DescribePatches(const PatchReading& reading, const at::Tensor& fixed_detail,
                                 const at::Tensor& whitening) {
  const at::Tensor raw = RawDescriptors(reading, fixed_detail);
  const at::Tensor summaries = at::cat(
      {raw.slice(2, kHiddenWidth) / kPlainWeight, reading.verdicts.narrow(2, 0, 1) / 4 + 1}, 2);
  return {reading.keys, InBytes(raw.matmul(whitening.slice(0, 0, -1)) + whitening[-1]),
          InBytes(kLevelsInASummary * summaries)};
}

}  // namespace glitchwatch
