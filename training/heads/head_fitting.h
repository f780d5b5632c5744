#ifndef GLITCHWATCH_TRAINING_HEADS_HEAD_FITTING_H_
#define GLITCHWATCH_TRAINING_HEADS_HEAD_FITTING_H_

#include <span>
#include <vector>

#include "training/heads/head_lessons.h"

namespace glitchwatch {

// Lessons of one kind, and how often they are drawn beside the game's other kinds.
struct LessonPool {
  std::vector<HeadLesson> lessons;
  float weight = 1;
};
using GameLessons = std::vector<LessonPool>;

struct HeadFitting {
  // A head for all games starts from nothing, and sees no features. One for a single game starts
  // from the shipped head. It sees features, but nothing of what the game's own networks say, for
  // they have learned these very pictures and these kinds of fault.
  enum class For : uint8_t { kAllGames, kOneGame };

  For purpose = For::kAllGames;
  size_t number = 0;  // Among the model's heads.
  int64_t steps = 0;
  uint64_t seed = 0;
};

inline constexpr int kLessonsInAStep = 32;

// Returns the head's weights. Each game has some lessons. It throws, as LibTorch does.
Arrays FitHead(std::span<const GameLessons> games, const HeadFitting& fitting,
               const Compute& compute);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TRAINING_HEADS_HEAD_FITTING_H_
