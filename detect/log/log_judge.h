#ifndef GLITCHWATCH_DETECT_LOG_LOG_JUDGE_H_
#define GLITCHWATCH_DETECT_LOG_LOG_JUDGE_H_

// Which errors of a run are new, and which pictures they may explain.

#include <set>
#include <span>
#include <string>
#include <vector>

#include "detect/log/error_status.h"
#include "detect/log/game_log.h"
#include "frame/result.h"

namespace glitchwatch {

ErrorStatus StatusOf(const LoggedError& error, const NormalLines& normal,
                     const LogSettings& settings);

// An event of `log` at that moment. It has no curve or context.
Event EventOfError(const LoggedError& error, const LogMoment& at);

// One for each error. Those that name one file are one event, which has the others as its causes.
// So are a broken shader and what the game and OpenGL then say of it.
std::vector<Event> EventsOfErrors(std::span<const LoggedError> errors);

// Whether an error of the log could be the cause of such an event.
bool CanBeExplained(const Event& event);

// Those of the new errors that may explain another inspector's event, the likeliest first: any that
// came just before it or during it, and earlier ones about a file or about graphics.
std::vector<std::string> ErrorsBehind(const Event& event, std::span<const LoggedError> errors);

// In words: the assets that no approved run has.
std::vector<std::string> ChangedAssets(const std::set<GameLog::Asset>& tonight,
                                       const std::set<GameLog::Asset>& approved);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_LOG_LOG_JUDGE_H_
