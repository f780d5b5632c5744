#ifndef GLITCHWATCH_PROJECT_REVIEW_PAGE_PAGE_H_
#define GLITCHWATCH_PROJECT_REVIEW_PAGE_PAGE_H_

#include <map>
#include <string>

#include "project/review/board.h"

namespace glitchwatch {

// The page itself, which asks for the rest. `user` is the name that it offers.
std::string ReviewPage(std::string_view script_nonce, std::string_view user);

// What has come of playing a card's test again.
struct Replaying {
  bool running = false;
  std::string text;
};

// Every card, without its pictures. `replays` is by card.
std::string BoardJson(const Board& board, const std::map<std::string, Replaying>& replays);

// One card's facts and ticket, and the pictures of one of its sightings.
absl::StatusOr<std::string> CardJson(const Board& board, const Card& card, size_t sighting);

// Of a test's card. Empty unless it is a video among the project's results.
std::filesystem::path RecordingOf(const Board& board, const Card& card);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_PROJECT_REVIEW_PAGE_PAGE_H_
