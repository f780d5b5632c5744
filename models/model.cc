#include "models/model.h"

#include <algorithm>

#include "absl/strings/str_format.h"
#include "base/status.h"
#include "frame/shrink.h"
#include "models/scoring/detectors.h"

namespace glitchwatch {
namespace {

absl::Status CheckRange(std::string_view what, double value, double low, double high) {
  if (value >= low && value <= high) return absl::OkStatus();
  return absl::InvalidArgumentError(
      absl::StrFormat("%s must be from %g to %g, not %g", what, low, high, value));
}

}  // namespace

int ModelSpec::Smoothing() const { return std::min(window, architecture_info().smoothing); }

int ModelSpec::Depth() const {
  return (window - 1) + (Smoothing() - 1) + architecture_info().frames_before;
}

absl::Status Validate(const ModelSpec& spec) {
  GW_RETURN_IF_ERROR(CheckRange("the input width", spec.size.width, 32, 512));
  GW_RETURN_IF_ERROR(CheckRange("the input height", spec.size.height, 32, 512));
  GW_RETURN_IF_ERROR(CheckRange("the window", spec.window, 1, kLongestWindow));
  GW_RETURN_IF_ERROR(CheckRange("the step", spec.step, 1, 8));
  GW_RETURN_IF_ERROR(CheckRange("the frame rate", spec.frame_rate, 0.01, 1000));
  if (spec.channels != 1 && spec.channels != 3) {
    return absl::InvalidArgumentError("the input must have 1 or 3 channels");
  }
  return spec.architecture_info().check_layers(spec.layers, spec.size, spec.channels);
}

// A cell and a patch each see their neighbours' pixels too.
std::vector<uint8_t> Model::IgnoredCells() const {
  return masks.Squares({spec.size, kCellSide, 1});
}

std::vector<uint8_t> Model::IgnoredPatches() const {
  return masks.Squares({appearance != nullptr ? appearance->size : Size(), kPatchSide, 0.5});
}

bool Model::GivesEvidence() const { return detector->extend != nullptr; }

ModelInfo Model::Info() const {
  // A frame may keep the evidence of one that was up to a step earlier.
  const int depth = spec.Depth() + (appearance != nullptr ? appearance->step - 1 : 0);
  return {.name = name,
          .hash = hash,
          .preset = training.preset,
          .input_size = InputSize(),
          .channels = appearance != nullptr ? 3 : spec.channels,
          .shrink_version = kShrinkVersion,
          .colour_block = TakesSplitPictures() ? kColourBlock : 0,
          .frame_rate = spec.frame_rate,
          .window = spec.window,
          .step = spec.step,
          .history = (depth + 1) * spec.step - 1,
          .normal_lines = allowances.normal_lines};
}

}  // namespace glitchwatch
