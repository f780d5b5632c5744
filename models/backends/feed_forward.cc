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
    const NamedTensors maps =
        libtorch_->Run({{input_, input.to(device_).unsqueeze(0).permute({0, 3, 1, 2})}});
    for (const std::string& name : outputs_)
      results.push_back(maps.at(name)[0].flatten(1).t().to(at::kFloat));
    return results;
  }
  const auto work = workspaces_.Borrow();
  const Map& in = work->Input(input_);
  at::from_blob(in.data, {in.rows, in.columns, in.channels}, {in.row_stride, in.channels, 1})
      .copy_(input);
  std::vector<float*> places;
  for (size_t i = 0; i < outputs_.size(); ++i) {
    const auto [rows, columns, channels] = ours_->OutputShape(i);
    const at::Tensor padded = at::empty({int64_t{rows} * columns, PaddedWidth(channels)});
    places.push_back(padded.mutable_data_ptr<float>());
    results.push_back(padded.narrow(1, 0, channels));
  }
  ours_->Run(*work, places);
  return results;
}

}  // namespace glitchwatch
