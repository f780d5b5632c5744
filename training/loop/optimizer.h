#ifndef GLITCHWATCH_TRAINING_LOOP_OPTIMIZER_H_
#define GLITCHWATCH_TRAINING_LOOP_OPTIMIZER_H_

#include <cstdint>
#include <map>
#include <span>
#include <string>
#include <vector>

#include "ATen/core/Tensor.h"
#include "models/arrays.h"
#include "models/model.h"

namespace glitchwatch {

// Updates a network's weights from their gradients. LibTorch's own optimizers lack Muon, and keep
// their state in pickles.
//
// The paper's network gets Adam as published. Others get AdamW, with Muon for the inner
// convolutions: it moves along the orthogonalised momentum, and learns more in the same minutes.
class Optimizer {
 public:
  // `stored` is an earlier Export, or empty.
  Optimizer(Architecture architecture, const std::map<std::string, at::Tensor>& weights,
            const Arrays& stored, at::Device device);

  // `gradients` are in the order of the weights. `done` is the share of the run behind us, and
  // `pace` scales the learning rate, but for the spotter's, which may be new in an adapted model.
  void Step(std::span<const at::Tensor> gradients, int64_t step, double done, double pace);

  Arrays Export() const;

 private:
  struct Slot {
    std::string name;
    at::Tensor weight;
    at::Tensor momentum;
    at::Tensor variance;  // Undefined under Muon.
  };

  const bool as_published_;
  std::vector<Slot> slots_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_LOOP_OPTIMIZER_H_
