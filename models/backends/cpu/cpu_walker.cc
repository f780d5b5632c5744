#include "models/backends/cpu/cpu_walker.h"

#include <algorithm>

#include "base/status.h"
#include "models/backends/cpu/kernels.h"
#include "models/backends/cpu/map_ops.h"

namespace glitchwatch {

CpuWalker::Workspace::Workspace(const CpuWalker& walker) : inputs_(walker.inputs_) {
  for (const int first : walker.buffers_) {
    const Value& value = walker.values_[first];
    buffers_.emplace_back(value.shape.rows, value.shape.columns, value.depth,
                          value.bordered ? OwnedMap::Border::kZeros : OwnedMap::Border::kNone);
  }
  for (const Value& value : walker.values_) {
    maps_.push_back(value.buffer >= 0 ? static_cast<const Map&>(buffers_[value.buffer])
                                      : Map::Dense(value.constant.get(), value.shape.rows,
                                                   value.shape.columns, value.depth));
  }
  size_t scratch = 0;
  for (const Step& step : walker.steps_) {
    const Map& in = maps_[step.inputs.front()];
    scratch = std::max(scratch, ScratchFloats(step.filter, in.rows, in.columns));
  }
  scratch_ = AlignedFloats(scratch);
}

absl::StatusOr<CpuWalker> CpuWalker::Create(const LayerList& layers, const MapShapes& inputs,
                                            const std::vector<std::string>& outputs,
                                            const Arrays& weights, Precision precision) {
  GW_ASSIGN_OR_RETURN(const NetworkShapes shapes, InferShapes(layers, inputs));
  GW_RETURN_IF_ERROR(CheckWeights(shapes, weights));
  CpuWalker walker;
  std::map<std::string, int> numbers;
  for (const auto& [name, shape] : inputs) {
    numbers[name] = walker.inputs_[name] = static_cast<int>(walker.values_.size());
    walker.values_.push_back({shape, shape.channels, /*bordered=*/true});
  }
  for (const LayerSpec& layer : layers)
    GW_RETURN_IF_ERROR(
        walker.AddLayer(layer, shapes.maps.at(layer.name), weights, precision, numbers));
  for (const std::string& name : outputs) {
    if (!numbers.contains(name) || inputs.contains(name) || std::ranges::count(outputs, name) > 1)
      return absl::InvalidArgumentError("the output '" + name +
                                        "' is not a layer, or is named twice");
    walker.outputs_.push_back(numbers.at(name));
  }
  walker.FuseAdds();
  walker.AssignBuffers();
  return walker;
}

absl::Status CpuWalker::AddLayer(const LayerSpec& layer, const MapShape& shape,
                                 const Arrays& weights, Precision precision,
                                 std::map<std::string, int>& numbers) {
  Step step = {.op = layer.op, .relu = layer.relu};
  for (const std::string& name : layer.inputs) step.inputs.push_back(numbers.at(name));
  const int depth = PaddedWidth(shape.channels);
  switch (layer.op) {
    case Op::kConvolution: {
      GW_RETURN_IF_ERROR(CheckKernel(layer));
      Value& input = values_[step.inputs.front()];
      input.bordered = input.bordered || layer.kernel > 1;
      step.filter = PackFilter(weights, layer, input.depth, precision);
      step.relu = false;
      break;
    }
    case Op::kPlaceOffset: {
      const std::shared_ptr<float> offset =
          AlignedFloats(size_t{1} * shape.rows * shape.columns * depth);
      CopyChannels(Map::Dense(const_cast<float*>(weights.at(layer.name).values.data()), shape.rows,
                              shape.columns, shape.channels),
                   shape.channels, Map::Dense(offset.get(), shape.rows, shape.columns, depth));
      step.op = Op::kAdd;
      step.inputs.push_back(static_cast<int>(values_.size()));
      values_.push_back({.shape = shape, .depth = depth, .constant = offset});
      break;
    }
    case Op::kUpsample:
      step.inputs.pop_back();  // Only its size mattered.
      break;
    case Op::kAdd:
    case Op::kConcatenate:
    case Op::kMean:
      break;
    default:
      return absl::UnimplementedError("the CPU's kernels lack the op of the layer '" + layer.name +
                                      "'");
  }
  numbers[layer.name] = step.output = static_cast<int>(values_.size());
  values_.push_back({shape, depth});
  steps_.push_back(std::move(step));
  return absl::OkStatus();
}

int CpuWalker::CountUses(int value) const {
  ptrdiff_t uses = std::ranges::count(outputs_, value);
  for (const Step& step : steps_) uses += std::ranges::count(step.inputs, value);
  return static_cast<int>(uses);
}

// The convolution takes the add's place in the order, where both of its inputs are ready.
void CpuWalker::FuseAdds() {
  for (size_t i = 0; i < steps_.size(); ++i) {
    for (const int side : {1, 0}) {
      Step& add = steps_[i];
      if (add.op != Op::kAdd) break;
      const int made = add.inputs[side];
      const int other = add.inputs[1 - side];
      const auto maker = std::ranges::find(steps_, made, &Step::output);
      if (maker == steps_.end() || maker->op != Op::kConvolution || maker->inputs.size() > 1 ||
          CountUses(made) > 1 || values_[made].shape != values_[other].shape ||
          values_[made].depth != values_[other].depth) {
        continue;
      }
      maker->filter.relu_after_addend = add.relu;
      add = {.op = Op::kConvolution,
             .inputs = {maker->inputs.front(), other},
             .output = add.output,
             .filter = std::move(maker->filter)};
      steps_.erase(maker);
      --i;
      break;
    }
  }
}

// Only maps of one shape share a buffer, so that its border and its extra channels stay zero.
void CpuWalker::AssignBuffers() {
  std::vector<int> idle;
  const auto assign = [&](int number) {
    Value& value = values_[number];
    const auto spare = std::ranges::find_if(idle, [&](int buffer) {
      const Value& first = values_[buffers_[buffer]];
      return first.shape == value.shape && (first.bordered || !value.bordered);
    });
    if (spare == idle.end()) {
      value.buffer = static_cast<int>(buffers_.size());
      buffers_.push_back(number);
    } else {
      value.buffer = *spare;
      idle.erase(spare);
    }
  };
  std::vector<int> uses_left(values_.size());
  for (size_t i = 0; i < values_.size(); ++i) uses_left[i] = CountUses(static_cast<int>(i));
  for (const auto& [name, number] : inputs_) {
    assign(number);
    ++uses_left[number];
  }
  for (const Step& step : steps_) {
    // Only a convolution writes the extra channels, which the caller's memory may lack.
    const bool to_caller = step.op == Op::kConvolution && !values_[step.output].bordered &&
                           std::ranges::count(outputs_, step.output) > 0;
    if (!to_caller) assign(step.output);
    for (const int input : step.inputs) {
      if (--uses_left[input] == 0 && values_[input].buffer >= 0)
        idle.push_back(values_[input].buffer);
    }
  }
}

void CpuWalker::Run(Workspace& work, std::span<float* const> outputs) const {
  std::vector<Map>& maps = work.maps_;
  for (size_t i = 0; i < outputs_.size(); ++i) {
    if (values_[outputs_[i]].buffer < 0) maps[outputs_[i]].data = outputs[i];
  }
  for (const Step& step : steps_) {
    const Map& first = maps[step.inputs.front()];
    const Map& last = maps[step.inputs.back()];
    const Map& out = maps[step.output];
    const int channels = values_[step.output].shape.channels;
    if (step.op == Op::kConvolution) {
      Convolve(step.filter, first, out, step.inputs.size() > 1 ? &last : nullptr,
               work.scratch_.get());
    } else if (step.op == Op::kAdd) {
      AddMaps(first, last, channels, out);
    } else if (step.op == Op::kMean) {
      AverageMap(first, channels, out);
    } else {  // Upsampling is a concatenation of one.
      Map rest = out;
      for (const int input : step.inputs) {
        CopyChannels(maps[input], values_[input].shape.channels, rest);
        rest.data += values_[input].shape.channels;
      }
    }
    if (step.relu) Rectify(out);
  }
  for (size_t i = 0; i < outputs_.size(); ++i) {
    const Map& kept = maps[outputs_[i]];
    if (kept.data != outputs[i])
      CopyChannels(kept, kept.channels,
                   Map::Dense(outputs[i], kept.rows, kept.columns, kept.channels));
  }
}

ConvolutionCost CpuWalker::Cost() const {
  ConvolutionCost cost;
  for (const Step& step : steps_)
    cost.Add(step.filter, values_[step.output].shape.rows * values_[step.output].shape.columns);
  return cost;
}

}  // namespace glitchwatch
