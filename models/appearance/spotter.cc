#include "models/appearance/spotter.h"

#include "ATen/TensorOperators.h"
#include "ATen/ops/tensor.h"
#include "models/networks/colour/colour_description.h"

namespace glitchwatch {

Spotter::Spotter(const Model& model, const Compute& compute)
    : network_(SpotterDescription(), ColourInputs(model.appearance->size), {kSpotterFaults},
               model.weights, compute, FeedForward::KernelsFor(compute)),
      spotted_(
          at::tensor(model.appearance->spotted).to(DeviceOf(compute), at::kFloat).unsqueeze(1)) {}

at::Tensor Spotter::AddedLogOdds(const Comparison& comparison,
                                 const at::Tensor& unknown_place) const {
  const at::Tensor odds = network_.Run(comparison.reading.planes).front().squeeze(2);
  return (odds - kSpotterPriorLogOdds).relu() * (1 - unknown_place) *
         spotted_.index_select(0, comparison.match.nearest_view);
}

}  // namespace glitchwatch
