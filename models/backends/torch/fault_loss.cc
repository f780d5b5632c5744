#include "models/backends/torch/fault_loss.h"

#include "ATen/TensorOperators.h"
#include "ATen/ops/binary_cross_entropy_with_logits.h"
#include "ATen/ops/where.h"
#include "models/networks/example.h"

namespace glitchwatch {

at::Tensor Entropy(const at::Tensor& odds, const at::Tensor& yes, const at::Tensor& weights) {
  return at::binary_cross_entropy_with_logits(odds, yes.to(at::kFloat), weights.to(at::kFloat));
}

at::Tensor FaultLoss(const at::Tensor& odds, const at::Tensor& marks) {
  const at::Tensor faulty = marks == static_cast<int>(Mark::kChanged);
  const at::Tensor clean = marks == static_cast<int>(Mark::kClean);
  const at::Tensor all_clean = clean.all(1, true);
  // A small fault counts for nearly as much as a large one.
  const at::Tensor weights =
      at::where(faulty, ((faulty.sum(1, true) + 1) / 20.0).rsqrt().clamp_max(2),
                clean * (0.4 + 0.6 * all_clean));
  // Events go by the most suspect patches, which must be high in the fault and low in clean play.
  const at::Tensor worst =
      std::get<0>(odds.masked_fill(faulty.logical_or(all_clean).logical_not(), -20).topk(2, 1));
  const at::Tensor plainly_faulty = faulty.sum(1) >= 2;
  return 3 * Entropy(odds, faulty, weights) +
         Entropy(worst.mean(1), plainly_faulty, plainly_faulty.logical_or(all_clean.squeeze(1)));
}

}  // namespace glitchwatch
