#include "training/loop/optimizer.h"

#include <algorithm>
#include <cmath>

#include "ATen/TensorOperators.h"
#include "ATen/core/grad_mode.h"
#include "ATen/ops/zeros.h"
#include "models/backends/torch/layers/parameters.h"
#include "models/networks/colour/colour_description.h"

namespace glitchwatch {
namespace {

struct Settings {
  double rate;
  double variance_decay;
  double epsilon;
  double weight_decay;
};

constexpr double kMomentumDecay = 0.9;

Settings SettingsAt(bool as_published, int64_t step, double done) {
  const auto steps = static_cast<double>(step);
  if (as_published) return {1e-4 / (1 + 1e-5 * steps), 0.999, 1e-6, 0};
  // Warmed up, held, then lowered to zero.
  const double warm = std::min(1.0, (steps + 1) / 30);
  const double cool = std::clamp((1 - done) / 0.6, 0.01, 1.0);
  return {1e-2 * warm * cool, 0.99, 1e-8, 0.05};
}

// Brings every singular value near 1, by the Newton-Schulz iteration of Jordan and others (2024).
at::Tensor Orthogonalised(const at::Tensor& matrix) {
  if (matrix.size(0) > matrix.size(1)) return Orthogonalised(matrix.t()).t();
  at::Tensor x = matrix / (matrix.norm() + 1e-12);
  for (int i = 0; i < 4; ++i) {
    const at::Tensor gram = x.mm(x.t());
    x = x.addmm(gram.addmm(gram, gram, -4.7750, 2.0315), x, 3.4445);
  }
  return x;
}

}  // namespace

Optimizer::Optimizer(Architecture architecture, const std::map<std::string, at::Tensor>& weights,
                     const Arrays& stored, at::Device device)
    : as_published_(InfoOf(architecture).trains_as_published) {
  for (const auto& [name, weight] : weights) {
    const auto state = [&](const std::string& kind) {
      const auto found = stored.find(kind + name);
      return (found == stored.end() ? at::zeros(weight.sizes())
                                    : ToTensor(found->second).view(weight.sizes()))
          .to(device);
    };
    const bool muon = !as_published_ && name.ends_with(".weight") && weight.size(0) >= 16;
    slots_.push_back({name, weight, state("momentum/"), muon ? at::Tensor() : state("variance/")});
  }
}

void Optimizer::Step(std::span<const at::Tensor> gradients, int64_t step, double done,
                     double pace) {
  const at::NoGradGuard no_gradients;
  const Settings of_the_step = SettingsAt(as_published_, step, done);
  const auto count = static_cast<double>(step + 1);
  for (size_t i = 0; i < slots_.size(); ++i) {
    const Slot& slot = slots_[i];
    const at::Tensor& gradient = gradients[i];
    Settings settings = of_the_step;
    if (!slot.name.starts_with(kSpotterPrefix)) settings.rate *= pace;
    slot.momentum.lerp_(gradient, 1 - kMomentumDecay);
    if (slot.weight.dim() > 1) slot.weight.mul_(1 - settings.rate * settings.weight_decay);
    if (slot.variance.defined()) {
      slot.variance.lerp_(gradient.square(), 1 - settings.variance_decay);
      const double rate = settings.rate * std::sqrt(1 - std::pow(settings.variance_decay, count)) /
                          (1 - std::pow(kMomentumDecay, count));
      slot.weight.addcdiv_(slot.momentum, slot.variance.sqrt().add_(settings.epsilon), -rate);
    } else {
      const at::Tensor ahead = gradient.lerp(slot.momentum, kMomentumDecay).contiguous().flatten(1);
      // Scaled to the size of a typical Adam step, so that one rate serves both. The colour
      // network's wider layers do better with half of that.
      const double size = (slot.name.starts_with(kColourPrefix) ? 0.1 : 0.2) *
                          std::sqrt(std::max(ahead.size(0), ahead.size(1)));
      slot.weight.add_(Orthogonalised(ahead).reshape(slot.weight.sizes()), -settings.rate * size);
    }
  }
}

Arrays Optimizer::Export() const {
  Arrays arrays;
  for (const Slot& slot : slots_) {
    arrays["momentum/" + slot.name] = ToArray(slot.momentum);
    if (slot.variance.defined()) arrays["variance/" + slot.name] = ToArray(slot.variance);
  }
  return arrays;
}

}  // namespace glitchwatch
