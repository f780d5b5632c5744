#ifndef GLITCHWATCH_CAPTURE_SECRETS_SHELL_WORDS_H_
#define GLITCHWATCH_CAPTURE_SECRETS_SHELL_WORDS_H_

#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace glitchwatch {

// A word of a shell's script, without its quotes.
struct ScriptWord {
  std::string text;
  // For each letter, where it lies in the script, with any backslash before it.
  std::vector<std::pair<size_t, size_t>> sources;
  bool expands = false;  // It has a $ that the shell acts on.
  bool starts_command = false;
};

// Nothing is expanded, and $(...) stays within its word. A quote that is not closed lasts to the
// end.
std::vector<ScriptWord> SplitScript(std::string_view script);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CAPTURE_SECRETS_SHELL_WORDS_H_
