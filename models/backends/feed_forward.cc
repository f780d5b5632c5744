#include "models/backends/feed_forward.h"

#include <utility>

#include "ATen/ops/empty.h"
#include "ATen/ops/from_blob.h"

namespace glitchwatch {

FeedForward::FeedForward(const LayerList& layers, const MapShapes& input,
                         std::vector<std::string> outputs, const Arrays& weights,
                         const Compute& compute, Kernels kernels)
    : input_(input.begin()->first),
      outputs_(std::move(outputs)),
      device_(DeviceOf(compute)),
      workspaces_([this] { return std::make_unique<CpuWalker::Workspace>(*ours_); }) {
  if (kernels == Kernels::kOurs) {
    ours_ = ValueOrThrow(CpuWalker::Create(layers, input, outputs_, weights, compute.precision));
    return;
  }
  Parameters parameters = Parameters::ForScoring(weights, compute);
  libtorch_.emplace(layers, input, parameters);
}

std::vector<at::Tensor> FeedForward::Run(const at::Tensor& input) const {
  std::vector<at::Tensor> results;
  if (libtorch_.has_value()) {
    const NamedTensors maps = libtorch_->Run({{input_, input.to(device_).permute({0, 3, 1, 2})}});
    for (const std::string& name : outputs_)
      results.push_back(maps.at(name).flatten(2).mT().to(at::kFloat));
    return results;
  }
  for (size_t i = 0; i < outputs_.size(); ++i) {
    const auto [rows, columns, channels] = ours_->OutputShape(i);
    results.push_back(at::empty({input.size(0), int64_t{rows} * columns, PaddedWidth(channels)})
                          .narrow(2, 0, channels));
  }
  const auto work = workspaces_.Borrow();
  const Map& in = work->Input(input_);
  std::vector<float*> places(results.size());
  for (int64_t picture = 0; picture < input.size(0); ++picture) {
    at::from_blob(in.data, {in.rows, in.columns, in.channels}, {in.row_stride, in.channels, 1})
        .copy_(input[picture]);
    for (size_t i = 0; i < results.size(); ++i)
      places[i] = results[i][picture].mutable_data_ptr<float>();
    ours_->Run(*work, places);
  }
  return results;
}

}  // namespace glitchwatch
