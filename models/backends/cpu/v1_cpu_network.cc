#include "models/backends/cpu/v1_cpu_network.h"

#include <algorithm>
#include <array>
#include <cmath>
#include <numeric>

#include "base/cpu_clones.h"
#include "base/status.h"
#include "models/backends/cpu/kernels.h"
#include "models/backends/cpu/map_ops.h"

namespace glitchwatch {
namespace {

static_assert(kFamilyCount <= kBlock && kRebuilt == kBlock);

int Shrunk(int side, int factor) { return (side + factor - 1) / factor; }

OwnedMap CellMap(Size cells, int channels) {
  return {cells.height, cells.width, PaddedWidth(channels), OwnedMap::Border::kNone};
}

// As LibTorch's adaptive pooling has them.
std::vector<std::pair<int, int>> Spans(int from, int to) {
  std::vector<std::pair<int, int>> spans(to);
  for (int i = 0; i < to; ++i) spans[i] = {i * from / to, Shrunk((i + 1) * from, to)};
  return spans;
}

// Reorders the values.
float TopMean(std::vector<float>& values, double share) {
  const int count = TopCount(share, static_cast<int>(values.size()));
  std::partial_sort(values.begin(), values.begin() + count, values.end(), std::greater());
  return std::accumulate(values.begin(), values.begin() + count, 0.F) / static_cast<float>(count);
}

[[gnu::always_inline]] inline void AddScaled(float scale, const float* __restrict values, int count,
                                             float* __restrict sums) {
  for (int i = 0; i < count; ++i) sums[i] += scale * values[i];
}

}  // namespace

V1CpuNetwork::Workspace::Workspace(const V1CpuNetwork& network)
    : encoder(network.encoder_),
      reader(network.reader_),
      planes(encoder.Input(kV1Planes)),
      features(reader.Input(network.parts_.features)),
      hidden(reader.Input(network.parts_.lstm.name)),
      gates(CellMap(network.cells_, network.widths().Gates())),
      cell(CellMap(network.cells_, network.widths().hidden)),
      head(CellMap(network.cells_, network.widths().head)),
      faults(CellMap(network.cells_, 1)),
      families(CellMap(network.cells_, kFamilyCount)),
      rebuilt(CellMap(network.cells_, kRebuilt)),
      heat(network.cells_.Area()),
      sums(network.widths().SumCount()),
      logits(heat.size()),
      errors(heat.size()),
      scratch(AlignedFloats(
          ScratchFloats(network.recurrent_, network.cells_.height, network.cells_.width))) {}

absl::StatusOr<V1CpuNetwork> V1CpuNetwork::Create(const Model& model, Precision precision) {
  const ModelSpec& spec = model.spec;
  GW_ASSIGN_OR_RETURN(V1Parts parts, SplitV1(spec.layers, spec.size, spec.channels));
  GW_ASSIGN_OR_RETURN(const NetworkShapes shapes, InferShapes(spec.layers, parts.encoder_inputs));
  GW_RETURN_IF_ERROR(CheckWeights(shapes, model.weights));
  GW_RETURN_IF_ERROR(CheckKernel(parts.lstm));
  if (parts.widths.hidden % kBlock != 0)
    return absl::UnimplementedError(
        absl::StrCat("the CPU's kernels need a ConvLSTM's width in multiples of ", kBlock));
  GW_ASSIGN_OR_RETURN(CpuWalker encoder,
                      CpuWalker::Create(parts.encoder, parts.encoder_inputs,
                                        {parts.gates, parts.features}, model.weights, precision));
  GW_ASSIGN_OR_RETURN(
      CpuWalker reader,
      CpuWalker::Create(parts.reader, parts.reader_inputs,
                        {kV1Head, kV1Faults, kV1Families, kV1Rebuilt}, model.weights, precision));
  return V1CpuNetwork(model, precision, std::move(parts), std::move(encoder), std::move(reader));
}

V1CpuNetwork::V1CpuNetwork(const Model& model, Precision precision, V1Parts parts,
                           CpuWalker encoder, CpuWalker reader)
    : size_(model.spec.size),
      cells_(model.spec.Cells()),
      window_(model.spec.window),
      parts_(std::move(parts)),
      encoder_(std::move(encoder)),
      reader_(std::move(reader)),
      recurrent_(
          PackFilter(model.weights, RecurrentConvolution(parts_.lstm), widths().hidden, precision)),
      ignored_(model.IgnoredCells()),
      row_spans_(Spans(size_.height, cells_.height * kRebuiltSide)),
      column_spans_(Spans(size_.width, cells_.width * kRebuiltSide)) {}

V1CpuNetwork::Encoded V1CpuNetwork::Parts(const float* encoded) const {
  const auto part = [&](int before, int channels) {
    return Map::Dense(const_cast<float*>(encoded) + cells_.Area() * before, cells_.height,
                      cells_.width, channels);
  };
  const int gates = widths().Gates();
  const int features = PaddedWidth(widths().features);
  return {part(0, gates), part(gates, features), part(gates + features, kRebuilt)};
}

void V1CpuNetwork::WritePicture(const Map& planes, const Map& picture) const {
  const bool halves = size_ == Size{cells_.width * kCellSide, cells_.height * kCellSide};
  for (int y = 0; y < std::ssize(row_spans_); ++y) {
    float* out = picture.At(y / kRebuiltSide, 0) + ptrdiff_t{y % kRebuiltSide} * kRebuiltSide;
    const auto [top, bottom] = row_spans_[y];
    for (size_t x = 0; x < column_spans_.size(); ++x) {
      const auto [left, right] = column_spans_[x];
      float mean = 0;
      if (halves) {
        mean = 0.25F * (*planes.At(top, left) + *planes.At(top, left + 1) +
                        *planes.At(top + 1, left) + *planes.At(top + 1, left + 1));
      } else {
        for (int row = top; row < bottom; ++row) {
          for (int column = left; column < right; ++column) mean += *planes.At(row, column);
        }
        mean /= static_cast<float>((bottom - top) * (right - left));
      }
      out[x / kRebuiltSide * kRebuilt + x % kRebuiltSide] = mean;
    }
  }
}

void V1CpuNetwork::Encode(Workspace& work, float* encoded) const {
  const Encoded parts = Parts(encoded);
  WritePicture(work.planes, parts.picture);
  encoder_.Run(work.encoder, std::array{parts.gates.data, parts.features.data});
}

GW_CLONE_FOR_AVX2
void V1CpuNetwork::Reduce(const Encoded& last, Workspace& work) const {
  const V1Widths sizes = widths();
  const size_t count = cells_.Area();
  float total_weight = 0;
  float mean_heat = 0;
  float whole_error = 0;
  for (size_t i = 0; i < count; ++i) {
    const bool ignored = ignored_[i] != 0;
    work.logits[i] = ignored ? kIgnoredLogit : work.faults.data[i * kBlock];
    work.heat[i] = 1 / (1 + std::exp(-work.logits[i]));
    total_weight += std::max(work.heat[i] * work.heat[i], kLeastCellWeight);
    mean_heat += work.heat[i] / static_cast<float>(count);
    float* family = work.families.data + i * kBlock;
    const float likeliest = *std::max_element(family, family + kFamilyCount);
    for (int j = 0; j < kBlock; ++j) family[j] -= likeliest;

    float squares = 0;
    for (size_t j = i * kRebuilt; j < (i + 1) * kRebuilt; ++j) {
      const float error = work.rebuilt.data[j] - last.picture.data[j];
      squares += error * error;
    }
    work.errors[i] = ignored ? 0 : squares / kRebuilt;
    whole_error += work.errors[i] * kRebuilt;
  }
  Exponentiate({work.families.data, count * kBlock});
  std::ranges::fill(work.sums, 0.F);
  float* sums = work.sums.data();
  for (size_t i = 0; i < count; ++i) {
    const float weight = std::max(work.heat[i] * work.heat[i], kLeastCellWeight) / total_weight;
    if (weight < 1e-9F) continue;
    const float* odds = work.families.data + i * kBlock;
    AddScaled(weight, work.head.data + i * work.head.channels, sizes.head, sums + kHeadSums);
    AddScaled(weight, last.features.data + i * last.features.channels, sizes.features,
              sums + sizes.FeatureSums());
    AddScaled(weight / std::reduce(odds, odds + kFamilyCount), odds, kFamilyCount,
              sums + sizes.FamilySums());
  }
  sums[kFaultSum] = TopMean(work.logits, kSuspectShare);
  sums[kWorstErrorSum] = TopMean(work.errors, kUnfamiliarShare);
  sums[kWholeErrorSum] = whole_error;
  sums[kMeanHeatSum] = mean_heat;
}

void V1CpuNetwork::Read(std::span<const float* const> window, Workspace& work) const {
  StepGates(Parts(window.front()).gates, /*first=*/true, work.cell, work.hidden);
  for (const float* encoded : window.subspan(1)) {
    const Map gates = Parts(encoded).gates;
    Convolve(recurrent_, work.hidden, work.gates, &gates, work.scratch.get());
    StepGates(work.gates, /*first=*/false, work.cell, work.hidden);
  }
  const Encoded last = Parts(window.back());
  CopyChannels(last.features, widths().features, work.features);
  reader_.Run(work.reader,
              std::array{work.head.data, work.faults.data, work.families.data, work.rebuilt.data});
  Reduce(last, work);
}

ConvolutionCost V1CpuNetwork::Cost() const {
  ConvolutionCost cost = encoder_.Cost();
  cost.nominal += reader_.Cost().nominal;
  cost.executed += reader_.Cost().executed;
  cost.Add(recurrent_, static_cast<int>(cells_.Area()) * (window_ - 1));
  return cost;
}

}  // namespace glitchwatch
