#ifndef GLITCHWATCH_TRAINING_HEADS_HEAD_LESSONS_H_
#define GLITCHWATCH_TRAINING_HEADS_HEAD_LESSONS_H_

#include <vector>

#include "base/random.h"
#include "models/appearance/comparer.h"
#include "models/appearance/memorise.h"
#include "training/faults/picture_faults.h"

namespace glitchwatch {

enum class Place : uint8_t {
  kKnown,  // Or a plain fault is in view, which matters more.
  kUnknown,
  kOtherGame,
  kUnsaid,
};

// One comparison for a head to learn from.
struct HeadLesson {
  HeadLesson() = default;
  HeadLesson(const Comparison& comparison, std::vector<Mark> patch_marks, Place its_place);

  at::Tensor inputs;  // [rows, columns, kHeadInputs], in half precision on the CPU.
  std::vector<Mark> marks;
  Place place = Place::kKnown;
  bool made_up = false;
};

// Makes lessons from clean pictures of one game. It throws, as LibTorch and OpenCV do. Thread-safe.
class HeadLessonMaker {
 public:
  // All must outlive it. `pictures` are a sample of the game.
  HeadLessonMaker(const Comparer& comparer, std::vector<const Image*> pictures);

  // As it is, or as another capture, an effect or views of other places make it look.
  HeadLesson Clean(const Image& picture, const MotionCues& cues, HiddenViews hidden,
                   Random& random) const;
  HeadLesson Faulty(const Image& picture, const MotionCues& cues, const HiddenViews& hidden,
                    Random& random) const;
  // With a placeholder's flat colour or checks, which no game's own art is.
  HeadLesson PlainlyFaulty(const Image& picture, const MotionCues& cues, Random& random) const;

 private:
  ColourExample WithAFault(const Image& picture, Random& random) const;

  const Comparer& comparer_;
  const std::vector<const Image*> pictures_;
  const AssetFaultMaker faults_;
};

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_HEADS_HEAD_LESSONS_H_
