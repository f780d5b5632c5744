#ifndef GLITCHWATCH_BASE_TEXT_TEXT_H_
#define GLITCHWATCH_BASE_TEXT_TEXT_H_

#include <cstdint>
#include <initializer_list>
#include <optional>
#include <span>
#include <string>
#include <string_view>

#include "absl/status/statusor.h"

namespace glitchwatch {

// Users' text made safe for one line of a terminal, a log or XML: control characters and bytes
// that are not UTF-8 become \xNN.
std::string Printable(std::string_view text);

// Printable, and safe in HTML or XML, between tags or in a quoted attribute.
std::string EscapeMarkup(std::string_view text);

// Readers check the parts of a file that they use, so that other bytes in a comment do no harm.
absl::Status CheckUtf8(std::string_view text);

// The start of UTF-8 text, with "..." if any is left off. No character is split.
std::string Shortened(std::string_view text, size_t most_bytes);

// The bytes in UTF-8, if a byte-order mark says that they are in UTF-16 or UTF-32. Otherwise as
// they are.
std::string FromMarkedEncoding(std::string bytes);

// A text file's bytes without what editors add: a byte-order mark, carriage returns, no-break
// spaces.
std::string PlainText(std::string_view bytes);

bool IsOneOf(std::string_view word, std::initializer_list<std::string_view> words);

// Whether any of the parts is in the text, in any letter case.
bool HoldsAny(std::string_view text, std::span<const std::string> parts);

// With a decimal point or comma. Never infinite.
std::optional<double> ParseNumber(std::string_view text);

// Such as 1,200, in which `mark` may be a decimal one or may separate thousands.
bool MayBeThousands(std::string_view text, char mark = ',');

// As 83.5, 1:23.5 or 0:01:23.5. Never negative.
std::optional<double> ParseSeconds(std::string_view text);

// As 1:23.50, or 1:02:03.50 from an hour on.
std::string ClockTime(double seconds);

// "1 frame", "2 frames".
std::string Counted(int64_t count, std::string_view noun);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_BASE_TEXT_TEXT_H_
