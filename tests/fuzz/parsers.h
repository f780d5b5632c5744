#ifndef GLITCHWATCH_TESTS_FUZZ_PARSERS_H_
#define GLITCHWATCH_TESTS_FUZZ_PARSERS_H_

#include <string_view>

namespace glitchwatch {

// Gives the bytes to every parser that this project wrote, and returns how many accepted them. Each
// must return, and stay within its memory.
int ParseEveryWay(std::string_view bytes);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_TESTS_FUZZ_PARSERS_H_
