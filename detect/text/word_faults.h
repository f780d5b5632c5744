#ifndef GLITCHWATCH_DETECT_TEXT_WORD_FAULTS_H_
#define GLITCHWATCH_DETECT_TEXT_WORD_FAULTS_H_

#include <optional>
#include <span>
#include <string>

#include "detect/text/screen_text.h"
#include "detect/text/text_reader.h"

namespace glitchwatch {

std::string JoinWords(std::span<const ReadWord> words);

// A raw key, a placeholder, a missing value or mojibake, among words that were read surely enough.
// Mojibake is never read surely, so it counts only in a line that is `plainly_text`.
std::optional<TextFault> FaultInWords(std::span<const ReadWord> words, bool plainly_text);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_TEXT_WORD_FAULTS_H_
