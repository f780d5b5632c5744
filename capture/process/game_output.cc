#include "capture/process/game_output.h"

#include <algorithm>
#include <utility>

#include "absl/strings/ascii.h"
#include "base/text/text.h"
#include "detect/log/hide_secrets.h"
#include "media/pictures/shot_folder.h"

namespace glitchwatch {
namespace {

constexpr size_t kLongestOutputLine = 4096;
constexpr size_t kLongestMessage = 200;

}  // namespace

void GameOutput::Add(const PipeReader::Piece& piece) {
  heard_at_ = piece.seconds;
  const std::string hidden = secrets_.Hide(unlogged_ + piece.text);
  size_t safe = hidden.size() - secrets_.UnfinishedAtEnd(hidden);
  const size_t lines = std::string_view(hidden).substr(0, safe).rfind('\n') + 1;
  if (safe - lines < kLongestOutputLine) safe = lines;
  PassOn(std::string_view(hidden).substr(0, safe));
  unlogged_ = hidden.substr(safe);
  for (const char letter : piece.text) {
    if (letter == '\n') {
      EndLine();
    } else if (line_.size() < kLongestOutputLine) {
      line_ += letter;
    }
  }
}

void GameOutput::PassOn(std::string_view text) const {
  while (!text.empty()) {
    const size_t length = std::min(text.find('\n'), text.size() - 1) + 1;
    log_(HideSecrets(text.substr(0, length)));
    text.remove_prefix(length);
  }
}

void GameOutput::Finish() {
  PassOn(std::exchange(unlogged_, {}));
  EndLine();
}

// Anywhere in the line, since engines put times and levels before what a game logs.
std::optional<std::string> GameOutput::After(std::string_view words) const {
  const size_t at = line_.find(words);
  if (at == std::string::npos) return std::nullopt;
  const size_t start = std::min(line_.find_first_not_of(": ", at + words.size()), line_.size());
  // An engine that colours its log ends the colour after the text.
  const std::string rest = line_.substr(start, line_.find('\x1B', start + 1) - start);
  return Printable(absl::StripAsciiWhitespace(secrets_.Hide(rest).substr(0, kLongestMessage)));
}

void GameOutput::EndLine() {
  if (!passed_at_.has_value() && After("GLITCHWATCH PASS").has_value()) passed_at_ = heard_at_;
  if (!failure_.has_value()) failure_ = After("GLITCHWATCH FAIL");
  if (std::optional<std::string> name = After("GLITCHWATCH SHOT");
      name.has_value() && shots_.size() <= kMostShots)
    shots_.push_back({*std::move(name), heard_at_});
  line_.clear();
}

}  // namespace glitchwatch
