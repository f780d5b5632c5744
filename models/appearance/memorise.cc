#include "models/appearance/memorise.h"

#include <algorithm>
#include <atomic>
#include <cmath>
#include <cstring>
#include <future>

#include "ATen/TensorOperators.h"
#include "ATen/ops/cat.h"
#include "ATen/ops/linalg_eigh.h"
#include "ATen/ops/ones.h"
#include "ATen/ops/stack.h"
#include "ATen/ops/zeros.h"
#include "base/status.h"
#include "models/appearance/heads.h"
#include "models/appearance/palette.h"
#include "models/backends/torch/torch_errors.h"

namespace glitchwatch {
namespace {

// What is usual is measured on so many of the stills.
constexpr double kSampledStills = 192;
// Of a model file.
constexpr size_t kMostBytesOfViews = size_t{128} << 20;
// Of the nearest views, for a still whose own moment cannot be told among them.
constexpr double kShareOfItsOwnMoment = 0.03;
// A view repeats a still if it is this much nearer, in squared distance, than the still's
// neighbours.
constexpr double kShareOfAStep = 1.0 / 4;
// An input that hardly varies in clean play is taken to vary this much.
constexpr double kLeastInputSpread = 0.1;

// From [count, length] differences. Directions in which nothing varies are not blown up: each has
// at least `floor` of the mean variance. The widest come last.
at::Tensor WhiteningOf(const at::Tensor& differences, double floor) {
  const at::Tensor moments = differences.t().mm(differences) / differences.size(0);
  const auto [variances, directions] = at::linalg_eigh(moments.to(at::kCPU, at::kDouble));
  return (directions * (variances + floor * variances.mean() + 1e-4).rsqrt())
      .to(differences.options());
}

void CopyAsBytes(const at::Tensor& levels, size_t view, std::string& bytes) {
  const at::Tensor narrow = levels.to(at::kCPU, at::kChar).contiguous();
  std::memcpy(&bytes[view * narrow.nbytes()], narrow.const_data_ptr(), narrow.nbytes());
}

class Memoriser {
 public:
  Memoriser(std::span<const Still> stills, const Compute& compute, Model& model)
      : stills_(stills),
        compute_(compute),
        model_(model),
        appearance_(*model.appearance),
        network_(appearance_, model.weights, compute) {
    const auto sampled =
        static_cast<size_t>(kSampledStills * std::sqrt(SearchEffort(appearance_.Patches())));
    for (size_t i = 0; i < stills.size(); ++i) {
      if (i * sampled >= sample_.size() * stills.size()) sample_.push_back(&stills[i]);
    }
  }

  absl::StatusOr<ViewOrigins> Run(int most_new, double own_seconds) {
    origins_.own_seconds = own_seconds;
    GW_RETURN_IF_ERROR(ChooseViews(most_new));
    GW_RETURN_IF_ERROR(FitWhitening());
    GW_RETURN_IF_ERROR(DescribeViews());
    GW_RETURN_IF_ERROR(FitWhatIsUsual());
    GW_RETURN_IF_ERROR(FitInputScales());
    return std::move(origins_);
  }

 private:
  // Of one tensor for each number below `count`.
  template <typename Make>
  absl::StatusOr<at::Tensor> Stacked(size_t count, Make make) const {
    std::vector<at::Tensor> each(count);
    GW_RETURN_IF_ERROR(ForEachOnThreads(count, compute_, [&](size_t i) { each[i] = make(i); }));
    return at::stack(each);
  }

  // Each next one is the farthest from those so far, so that rare screens are among the first.
  absl::Status ChooseViews(int most_new) {
    GW_ASSIGN_OR_RETURN(const at::Tensor keys, Stacked(stills_.size(), [this](size_t i) {
                          return network_.Read(*stills_[i].picture).keys[0];
                        }));
    const at::Tensor squares = keys.square().sum(1);
    const at::Tensor steps = (keys - keys.roll(1, 0)).square().sum(1);
    const at::Tensor repeat_within = kShareOfAStep * steps.minimum(steps.roll(-1, 0));
    at::Tensor gaps = at::ones(keys.size(0), keys.options()) * HUGE_VAL;
    std::vector<at::Tensor> chosen;
    const size_t most =
        std::min<size_t>(kMostViews, kMostBytesOfViews / appearance_.Patches().Area() /
                                         (kDescriptorLength + kSummaryLength));
    while (chosen.size() < most && gaps.max().item<float>() > 0) {
      const auto next = gaps.argmax().item<int64_t>();
      if (!stills_[next].IsEarlierView() && --most_new < 0) {
        gaps[next] = 0;
        continue;
      }
      const at::Tensor distances = squares + squares[next] - 2 * keys.mv(keys[next]);
      const at::Tensor repeated = (distances < repeat_within).nonzero().to(at::kCPU);
      for (const int64_t still : std::span(repeated.const_data_ptr<int64_t>(), repeated.numel()))
        origins_.repeats[stills_[still].picture].push_back(std::ssize(chosen));
      origins_.views.push_back(stills_[next]);
      chosen.push_back(keys[next]);
      gaps = gaps.minimum(distances);
    }
    view_keys_ = at::stack(chosen);
    return absl::OkStatus();
  }

  // There are no descriptors yet, so patches are matched by their features.
  absl::Status FitWhitening() {
    GW_ASSIGN_OR_RETURN(const at::Tensor details, Stacked(sample_.size(), [this](size_t i) {
                          return DetailOf(network_.Read(*sample_[i]->picture))[0].contiguous();
                        }));
    fixed_detail_ = details.mean(0);
    GW_ASSIGN_OR_RETURN(
        const at::Tensor pairs, Stacked(sample_.size(), [this](size_t i) {
          const PatchReading own = network_.Read(*sample_[i]->picture);
          const at::Tensor costs = KeyCosts(view_keys_, own.keys, origins_.HiddenFrom(*sample_[i]));
          const PatchReading view =
              network_.Read(*origins_.views[costs.argmin().item<int64_t>()].picture);
          const at::Tensor matches = own.features[0].mm(view.features[0].t()).argmax(1);
          return at::stack({RawDescriptors(own, fixed_detail_)[0],
                            RawDescriptors(view, fixed_detail_)[0].index_select(0, matches)});
        }));
    const at::Tensor own = pairs.select(1, 0).flatten(0, 1);
    const at::Tensor matrix =
        kLevelsInASpread *
        WhiteningOf(own - pairs.select(1, 1).flatten(0, 1), 0.02).slice(1, -kDescriptorLength);
    whitening_ = at::cat({matrix, -own.mean(0, true).mm(matrix)});
    model_.weights[kFixedDetailArray] = ToArray(fixed_detail_);
    model_.weights[kWhiteningArray] = ToArray(whitening_);
    return absl::OkStatus();
  }

  absl::Status DescribeViews() {
    const size_t views = origins_.views.size();
    const size_t patches = appearance_.Patches().Area();
    appearance_.keys.resize(views * kKeyLength);
    appearance_.descriptors.resize(views * patches * kDescriptorLength);
    appearance_.summaries.resize(views * patches * kSummaryLength);
    GW_RETURN_IF_ERROR(ForEachOnThreads(views, compute_, [this](size_t i) {
      const DescribedPatches view =
          DescribePatches(network_.Read(*origins_.views[i].picture), fixed_detail_, whitening_);
      CopyAsBytes(view.keys, i, appearance_.keys);
      CopyAsBytes(view.descriptors, i, appearance_.descriptors);
      CopyAsBytes(view.summaries, i, appearance_.summaries);
    }));
    std::vector<const Image*> pictures;
    for (const Still& still : stills_) {
      if (!still.IsEarlierView()) pictures.push_back(still.picture);
    }
    ExtendPalette(pictures, appearance_.palette);
    appearance_.pictures.clear();
    appearance_.head_shares = {1};
    appearance_.spotted.clear();
    model_.appearance = std::make_shared<Appearance>(std::move(appearance_));
    for (auto& [name, array] : ShippedHead(0)) model_.weights[name] = std::move(array);
    return absl::OkStatus();
  }

  absl::Status FitWhatIsUsual() {
    const ViewMemory memory(*model_.appearance, DeviceOf(compute_));
    std::vector<at::Tensor> shifts(sample_.size());
    GW_ASSIGN_OR_RETURN(
        const at::Tensor distances, Stacked(sample_.size(), [&](size_t i) {
          const ViewMatch match = memory.Find(
              DescribePatches(network_.Read(*sample_[i]->picture), fixed_detail_, whitening_),
              origins_.HiddenFrom(*sample_[i]));
          shifts[i] = match.difference[0].mean(0);
          return at::stack({match.to_most_like[0], match.to_same_spot[0]}, 1);
        }));
    model_.weights[kUsualArray] =
        ToArray(at::cat({distances.mean(0), distances.slice(2, 1).std(0, /*unbiased=*/false)}, 1));
    model_.weights[kShiftWhiteningArray] = ToArray(WhiteningOf(at::stack(shifts), 0.2));
    return absl::OkStatus();
  }

  absl::Status FitInputScales() {
    const at::Tensor scales = at::stack({at::zeros(kHeadInputs), at::ones(kHeadInputs)});
    model_.weights[kInputScalesArray] = ToArray(scales);
    const Comparer comparer(model_, compute_);
    GW_ASSIGN_OR_RETURN(const at::Tensor inputs, Stacked(sample_.size(), [&](size_t i) {
                          return comparer
                              .Compare(*sample_[i]->picture, {}, origins_.HiddenFrom(*sample_[i]))
                              .inputs[0];
                        }));
    const at::Tensor rows = inputs.flatten(0, 2);
    const at::Tensor variances = rows.var(0, /*unbiased=*/false) + std::pow(kLeastInputSpread, 2);
    // The motion's cues and the features have their scales already.
    for (const auto [first, end] : {std::array{kMotionInputs, kFirstFeatureInput},
                                    {kFirstFeatureInput + kFeatureLength, kHeadInputs}}) {
      scales.slice(1, first, end)
          .copy_(at::stack({rows.mean(0), variances.rsqrt()}).slice(1, first, end));
    }
    model_.weights[kInputScalesArray] = ToArray(scales);
    return absl::OkStatus();
  }

  const std::span<const Still> stills_;
  const Compute& compute_;
  Model& model_;
  Appearance appearance_;
  const ColourNetwork network_;
  std::vector<const Still*> sample_;
  ViewOrigins origins_;
  at::Tensor view_keys_, fixed_detail_, whitening_;
};

}  // namespace

HiddenViews ViewOrigins::HiddenFrom(const Still& still) const {
  if (still.IsEarlierView()) return {.nearest_share = kShareOfItsOwnMoment};
  HiddenViews hidden;
  if (const auto same = repeats.find(still.picture); same != repeats.end())
    hidden.numbers = same->second;
  for (int64_t i = 0; i < std::ssize(views); ++i) {
    if (views[i].source == still.source && std::abs(views[i].time - still.time) <= own_seconds)
      hidden.numbers.push_back(i);
  }
  return hidden;
}

absl::StatusOr<ViewOrigins> Memorise(std::span<const Still> stills, int most_new,
                                     double own_seconds, const Compute& compute, Model& model) {
  return CatchingTorch(absl::StatusCode::kInternal, [&] {
    SetThreadsPerOperation(1);
    return Memoriser(stills, compute, model).Run(most_new, own_seconds);
  });
}

absl::Status ForEachOnThreads(size_t count, const Compute& compute,
                              absl::FunctionRef<void(size_t)> work) {
  std::atomic<size_t> next = 0;
  std::vector<std::future<absl::Status>> workers(compute.threads);
  for (std::future<absl::Status>& worker : workers) {
    worker = std::async(std::launch::async, [&] {
      SetThreadsPerOperation(1);
      return CatchingTorch(absl::StatusCode::kInternal, [&] {
        for (size_t i = next++; i < count; i = next++) work(i);
        return absl::OkStatus();
      });
    });
  }
  absl::Status status;
  for (std::future<absl::Status>& worker : workers) status.Update(worker.get());
  return status;
}

}  // namespace glitchwatch
