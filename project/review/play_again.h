#ifndef GLITCHWATCH_PROJECT_REVIEW_PLAY_AGAIN_H_
#define GLITCHWATCH_PROJECT_REVIEW_PLAY_AGAIN_H_

#include <string>

#include "project/review/board.h"

namespace glitchwatch {

// Judges the card's test once more, on the build as it is now, and says whether that shows the bug.
// The project's latest results and its history stay as they are.
absl::StatusOr<std::string> PlayAgain(const Board& board, const Card& card,
                                      const Progress& progress);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_REVIEW_PLAY_AGAIN_H_
