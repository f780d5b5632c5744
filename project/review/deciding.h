#ifndef GLITCHWATCH_PROJECT_REVIEW_DECIDING_H_
#define GLITCHWATCH_PROJECT_REVIEW_DECIDING_H_

#include <string>

#include "project/review/board.h"

namespace glitchwatch {

// What the page's buttons do. Each returns what to tell the person who pressed it. The caller holds
// the lock of the project's decisions, and `board` is of what is on disk.

// A decision on what is still undecided of the card. An intended change is also approved, in each
// test that shows nothing else. After an error nothing has changed. It is kAborted if somebody else
// has decided first.
absl::StatusOr<std::string> Decide(const Board& board, const Card& card, Decision::Kind kind,
                                   std::string_view text, std::string_view by,
                                   const Progress& progress);

// Also takes back the approvals that the decision led to.
absl::StatusOr<std::string> Undo(const Board& board, std::string_view id, std::string_view by,
                                 const Progress& progress);

// Such as "Known, as GAME-812".
std::string Describe(const Decision& decision);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_REVIEW_DECIDING_H_
