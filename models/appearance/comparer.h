#ifndef GLITCHWATCH_MODELS_APPEARANCE_COMPARER_H_
#define GLITCHWATCH_MODELS_APPEARANCE_COMPARER_H_

#include <vector>

#include "models/appearance/motion_cues.h"
#include "models/appearance/view_memory.h"
#include "models/model.h"

namespace glitchwatch {

// The heads' inputs for each patch come in four groups, in this order.
// The ConvLSTM's, and those of the rows.
inline constexpr int kMotionInputs = 5;
// The colour network's verdicts on the patch, and on its three matches.
inline constexpr int kVerdictInputs = 1 + kAssetFaultCount + 3;
// Then come the patch's features, which mean something else in each game, and then how it differs
// from the views.
inline constexpr int kFirstFeatureInput = kMotionInputs + kVerdictInputs;
inline constexpr int kHeadInputs =
    kFirstFeatureInput + kFeatureLength + 6 * kPlainMeasures + kOtherDistances + 15;
// How far from the views even those spots of the screen are that match best.
inline constexpr int kBestSpotsInput = kHeadInputs - 2;

// Among a model's weights.
// [patches, 3]: at each spot in clean play, the mean distance to the most like patch, and the mean
// and spread of that to the same spot.
inline constexpr const char* kUsualArray = "views.usual";
// [kDescriptorLength, kDescriptorLength]: whitens a whole picture's mean difference.
inline constexpr const char* kShiftWhiteningArray = "views.shift_whitening";
// [2, kHeadInputs]: each input's centre and gain, so that clean play gives about 0 +- 1 in any
// game.
inline constexpr const char* kInputScalesArray = "views.input_scales";

// What a Comparer is given of some pictures, on any device.
struct PictureBatch {
  at::Tensor planes;       // As PatchReading's.
  at::Tensor new_colours;  // [pictures, patches], as NewColours gives.
  // Of each MotionCues: its heat as [pictures, rows, columns], or undefined, and its four numbers.
  at::Tensor heat;
  at::Tensor cues;
};

struct Comparison {
  PatchReading reading;
  ViewMatch match;
  at::Tensor new_colours;  // [pictures, patches]: the root of the share that the palette lacks.
  at::Tensor inputs;       // [pictures, rows, columns, kHeadInputs]. Zeros under a mask.
};

// `signals` and `heat` are those of the ConvLSTM and the rows.
MotionCues CuesOf(const Calibration& gray_calibration, const Signals& signals, HeatMap heat);

// Sets pictures beside a model's clean views. It throws, as LibTorch does. Thread-safe.
class Comparer {
 public:
  Comparer(const Model& model, const Compute& compute);

  // With no hidden views and a batch on the device, it never waits for the device.
  Comparison Compare(const PictureBatch& pictures, const HiddenViews& hidden = {}) const;
  // Each is a batch of one picture, of the Appearance's size.
  Comparison Compare(const SplitPicture& picture, const MotionCues& motion,
                     const HiddenViews& hidden = {}) const;
  Comparison Compare(const Image& rgb, const MotionCues& motion,
                     const HiddenViews& hidden = {}) const;

  Size patches() const { return appearance_->Patches(); }
  const std::vector<uint8_t>& ignored() const { return ignored_; }

 private:
  at::Tensor MotionInputs(const PictureBatch& pictures) const;
  at::Tensor WholePictureInputs(const ViewMatch& match, const at::Tensor& plain_gaps) const;

  const std::shared_ptr<const Appearance> appearance_;
  const at::Device device_;
  const std::vector<uint8_t> ignored_;
  const ColourNetwork network_;
  const ViewMemory memory_;
  at::Tensor fixed_detail_, whitening_, shift_whitening_, scales_;
  at::Tensor of_the_spot_;  // [patches, 4]: the inputs that never change.
  at::Tensor counted_;      // The numbers of the patches that are under no mask.
  at::Tensor masked_;       // [patches, 1]
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_MODELS_APPEARANCE_COMPARER_H_
