#ifndef GLITCHWATCH_CLIENT_C_MESSAGES_TEXT_H_
#define GLITCHWATCH_CLIENT_C_MESSAGES_TEXT_H_

#include <span>
#include <string>
#include <string_view>
#include <utility>
#include <vector>

namespace glitchwatch {

inline std::string_view OrEmpty(const char* text) { return text != nullptr ? text : ""; }

// How many of the first bytes are UTF-8.
size_t Utf8Length(std::string_view text);

// A byte that is not UTF-8 becomes a question mark, since a server would refuse the message.
std::string AsUtf8(std::string_view text);

// Of lines of NAME=VALUE, in UTF-8.
std::vector<std::pair<std::string, std::string>> NamedValues(std::string_view lines);

// Cuts it short, between characters, if need be.
void CopyText(std::string_view text, std::span<char> to);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_CLIENT_C_MESSAGES_TEXT_H_
