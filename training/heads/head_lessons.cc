#include "training/heads/head_lessons.h"

#include <algorithm>
#include <utility>

#include "training/colour/lessons.h"
#include "training/faults/capture_changes.h"
#include "training/faults/effects.h"
#include "training/faults/scene.h"

namespace glitchwatch {
namespace {

constexpr float kOtherCaptureShare = 0.35F;
constexpr float kOtherPlacesShare = 0.12F;
constexpr float kPlausibleShare = 0.35F;

std::vector<const Image*> InAnyOrder(std::vector<const Image*> pictures) {
  Random(0).Shuffle(pictures);
  return pictures;
}

}  // namespace

HeadLesson::HeadLesson(const Comparison& comparison, std::vector<Mark> patch_marks, Place its_place)
    : inputs(comparison.inputs[0].to(at::kCPU, at::kHalf)),
      marks(std::move(patch_marks)),
      place(its_place) {}

HeadLessonMaker::HeadLessonMaker(const Comparer& comparer, std::vector<const Image*> pictures)
    : comparer_(comparer), pictures_(InAnyOrder(std::move(pictures))), faults_(pictures_) {}

ColourExample HeadLessonMaker::WithAFault(const Image& picture, Random& random) const {
  return faults_.Add(picture, *pictures_[random.Bits() % pictures_.size()], random);
}

HeadLesson HeadLessonMaker::Clean(const Image& picture, const MotionCues& cues, HiddenViews hidden,
                                  Random& random) const {
  DrawWithoutIpp();
  ColourExample example = {picture, std::vector(comparer_.ignored().size(), Mark::kClean)};
  if (random.Chance(kEffectShare)) AddEffectTo(example, random);
  if (random.Chance(kOtherCaptureShare)) ChangeCapture(example.picture, random);
  const bool elsewhere = random.Chance(kOtherPlacesShare);
  if (elsewhere) hidden.nearest_share = random.Uniform(0.1F, 0.4F);
  return {comparer_.Compare(example.picture, cues, hidden), std::move(example.marks),
          elsewhere ? Place::kUnsaid : Place::kKnown};
}

HeadLesson HeadLessonMaker::Faulty(const Image& picture, const MotionCues& cues,
                                   const HiddenViews& hidden, Random& random) const {
  DrawWithoutIpp();
  ColourExample example = random.Chance(kPlausibleShare) ? faults_.AddPlausible(picture, random)
                                                         : WithAFault(picture, random);
  if (random.Chance(kOtherCaptureShare)) ChangeCapture(example.picture, random);
  for (size_t i = 0; i < example.marks.size(); ++i) {
    if (comparer_.ignored()[i] != 0) example.marks[i] = std::min(example.marks[i], Mark::kTouched);
  }
  HeadLesson lesson(comparer_.Compare(example.picture, cues, hidden), std::move(example.marks),
                    Place::kKnown);
  lesson.made_up = true;
  return lesson;
}

HeadLesson HeadLessonMaker::PlainlyFaulty(const Image& picture, const MotionCues& cues,
                                          Random& random) const {
  constexpr int kFewestPatches = 4;
  DrawWithoutIpp();
  ColourExample example;
  do {
    example = WithAFault(picture, random);
  } while (example.fault > AssetFault::kChecks ||
           std::ranges::count(example.marks, Mark::kChanged) < kFewestPatches);
  return {comparer_.Compare(example.picture, cues), std::move(example.marks), Place::kKnown};
}

}  // namespace glitchwatch
