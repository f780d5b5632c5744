#include "capture/secrets/shell_words.h"

#include <utility>

#include "absl/strings/ascii.h"
#include "absl/strings/match.h"

namespace glitchwatch {

std::vector<ScriptWord> SplitScript(std::string_view script) {
  std::vector<ScriptWord> words;
  bool in_word = false;
  bool starts_command = true;
  char quote = 0;
  int brackets = 0;  // Of $(...).
  for (size_t at = 0; at < script.size(); ++at) {
    const size_t from = at;
    const char letter = script[at];
    const bool ends_command = absl::StrContains(";&|()\n", letter);
    if (quote == 0 && letter == '(' && at > 0 && (script[at - 1] == '$' || brackets > 0)) {
      ++brackets;
    } else if (quote == 0 && letter == ')' && brackets > 0) {
      --brackets;
    } else if (quote == 0 && brackets == 0 && (ends_command || absl::ascii_isspace(letter))) {
      in_word = false;
      starts_command |= ends_command;
      continue;
    }
    if (!std::exchange(in_word, true))
      words.push_back({.starts_command = std::exchange(starts_command, false)});
    if (quote == 0 ? letter == '"' || letter == '\'' : letter == quote) {
      quote = quote == 0 ? letter : '\0';
      continue;
    }
    words.back().expands |= letter == '$' && quote != '\'';
    if (letter == '\\' && at + 1 < script.size() &&
        (quote == 0 || (quote == '"' && absl::StrContains("\"\\$`", script[at + 1]))))
      ++at;
    words.back().text += script[at];
    words.back().sources.emplace_back(from, at + 1);
  }
  return words;
}

}  // namespace glitchwatch
