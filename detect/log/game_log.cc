#include "detect/log/game_log.h"

#include "absl/strings/match.h"
#include "base/text/text.h"
#include "detect/log/log_line.h"

namespace glitchwatch {

void GameLog::AddPrinted(std::string_view line, const std::optional<LogMoment>& at,
                         const LogSettings& settings) {
  constexpr size_t kLongestLine = 4096;
  line = line.substr(0, kLongestLine);
  // An assertion is an event of its own, and a shot may have any name.
  if (absl::StrContains(line, "GLITCHWATCH ")) return;
  if (SaysError(line) || HoldsAny(line, settings.errors)) AddError(kPrinted, line, at);
}

void GameLog::AddError(std::string_view source, std::string_view line,
                       const std::optional<LogMoment>& at) {
  NoteSource(source);
  LoggedError error = {std::string(source), CleanLine(line), "", at, at};
  error.pattern = LineTemplate(error.line);
  std::pair key(error.source, error.pattern);
  if (const auto known = places_.find(key); known != places_.end()) {
    if (at.has_value()) errors_[known->second].last = at;
  } else if (errors_.size() == kMostErrors) {
    cut_short_ = true;
  } else {
    places_.emplace(std::move(key), errors_.size());
    errors_.push_back(std::move(error));
  }
}

void GameLog::AddTo(NormalLines& normal) const {
  for (const std::string& source : sources_) normal.try_emplace(source);
  for (const LoggedError& error : errors_) normal[error.source].insert(error.pattern);
}

}  // namespace glitchwatch
