#ifndef GLITCHWATCH_RESULTS_REPORT_FORMATS_QUOTING_H_
#define GLITCHWATCH_RESULTS_REPORT_FORMATS_QUOTING_H_

#include <span>
#include <string>
#include <string_view>

namespace glitchwatch {

// Users' text that stays text.

// On one line, in which nothing is taken for markup, a link or a mention.
std::string EscapeMarkdown(std::string_view text);

// A block that shows one line as it is.
std::string MarkdownCode(std::string_view line);

// One line that a shell splits into exactly these words.
std::string ShellLine(std::span<const std::string> words);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_FORMATS_QUOTING_H_
