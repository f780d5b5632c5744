#include "models/file/format_2.h"

#include <algorithm>
#include <cmath>
#include <utility>

#include "base/status.h"
#include "models/appearance/heads.h"
#include "models/appearance/memorise.h"
#include "models/backends/torch/torch_errors.h"
#include "models/file/view_pictures.h"

namespace glitchwatch {
namespace {

constexpr size_t kViewsForScales = 200;

// There is no play to gather evidence over, only single views. So each span gets the scale of what
// it is fed, which varies more than its mean does, and errs towards silence.
absl::Status FitScalesToViews(const ViewOrigins& origins, const Compute& compute, Model& model) {
  const Comparer comparer(model, compute);
  const Heads heads(model, compute);
  const size_t views = origins.views.size();
  std::vector<Score> found(std::min(views, kViewsForScales));
  GW_RETURN_IF_ERROR(ForEachOnThreads(found.size(), compute, [&](size_t i) {
    const Still& view = origins.views[i * views / found.size()];
    found[i].evidence = std::make_shared<Evidence>(
        heads.Judge(comparer.Compare(*view.picture, {}, origins.HiddenFrom(view)),
                    model.appearance->head_shares));
  }));
  TakeScalesOfMotion(model.gray_calibration, model.calibration);
  for (const Span& span : kSpans) {
    std::vector<float> values;
    values.reserve(found.size());
    for (const Score& score : found)
      values.push_back(InputOf(span, model.calibration, score).of_picture);
    SignalScale scale = FitSpanScale(std::move(values));
    scale.gain = 1 / std::hypot(1 / scale.gain, SpreadOfMotion(span));
    model.calibration.scales[std::string(span.name)] = scale;
  }
  model.calibration.blank = PlainFaultStrangeness(model.calibration);
  model.calibration.warm_up = 0;
  return absl::OkStatus();
}

}  // namespace

absl::Status GiveComparator(Model& model) {
  const Appearance stored = *model.appearance;
  GW_ASSIGN_OR_RETURN(const std::vector<Image> pictures, ViewPictures(stored));
  std::vector<Still> stills;
  stills.reserve(pictures.size());
  for (const Image& picture : pictures) stills.push_back({&picture});
  const Compute compute = {.precision =
                               model.calibrated_in_int8 ? Precision::kInt8 : Precision::kFp32};
  GW_ASSIGN_OR_RETURN(const ViewOrigins origins, Memorise(stills, 0, 0, compute, model));
  Appearance appearance = *model.appearance;
  for (const Still& view : origins.views)
    appearance.pictures.push_back(stored.pictures[view.picture - pictures.data()]);
  appearance.step = std::max(stored.step, LookStep(kUsualLooksASecond, model.spec.Interval()));
  model.appearance = std::make_shared<Appearance>(std::move(appearance));
  return CatchingTorch(absl::StatusCode::kInternal,
                       [&] { return FitScalesToViews(origins, compute, model); });
}

}  // namespace glitchwatch
