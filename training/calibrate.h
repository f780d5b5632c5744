#ifndef GLITCHWATCH_TRAINING_CALIBRATE_H_
#define GLITCHWATCH_TRAINING_CALIBRATE_H_

#include <optional>
#include <span>
#include <vector>

#include "absl/status/statusor.h"
#include "base/progress.h"
#include "detect/pipeline/engine.h"
#include "frame/result.h"
#include "models/compute.h"
#include "models/model.h"
#include "models/scoring/calibration.h"
#include "training/footage/footage.h"
#include "training/footage/omissions.h"

namespace glitchwatch {

// Each clip's signals, frame by frame.
using ClipSignals = std::vector<std::vector<Signals>>;

struct MeasuredClips {
  std::span<const Clip> clips;
  const ClipSignals& signals;  // Of the first of them, as MeasureSignals gives.
};

// The same model, with nothing but its ConvLSTM's signals.
Model MotionAlone(Model model);

// For a model's clips, which are thinned already.
absl::StatusOr<std::unique_ptr<Engine>> EngineForClips(Model model, const Compute& compute);

// Scores clean clips through the pipeline that scans use. Frames that are warming up are left out,
// or go to `warming_up`. Once `seconds` have passed it stops, as soon as it has any signals at all.
absl::StatusOr<ClipSignals> MeasureSignals(const Model& model, const Compute& compute,
                                           std::span<const Clip> clips,
                                           std::optional<double> seconds, const Progress& progress,
                                           std::vector<Signals>* warming_up = nullptr);

// The starts of a few clips, each ending in a black frame that is its first to be warmed up.
std::vector<Clip> EndInBlack(const ModelSpec& spec, std::span<const Clip> clips);

// `signals` must hold at least one frame. `blanks` are the signals of EndInBlack, if any.
Calibration FitCalibration(const ModelSpec& spec, const ClipSignals& signals,
                           const ClipSignals& blanks, std::span<const Signals> warming_up = {},
                           const Omissions& omissions = {});

// Adds the frames that are the strangest within `radius` frames either way: one for each moment
// that could become an event. `peaks` keeps the highest, highest first.
void AddPeaks(const std::vector<double>& curve, int64_t radius, std::vector<double>& peaks);

// Scales that take neither's footage for stranger than its own did, and the peaks of both.
Calibration Lenient(const Calibration& earlier, Calibration later);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_CALIBRATE_H_
