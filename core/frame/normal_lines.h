#ifndef GLITCHWATCH_FRAME_NORMAL_LINES_H_
#define GLITCHWATCH_FRAME_NORMAL_LINES_H_

#include <map>
#include <set>
#include <string>

namespace glitchwatch {

// What a game logs or writes on its screen when nothing is wrong, by where it was seen: "log",
// "loads", "graphics" or "text". Of a source that has no entry, nothing is known.
using NormalLines = std::map<std::string, std::set<std::string>, std::less<>>;

}  // namespace glitchwatch

#endif  // GLITCHWATCH_FRAME_NORMAL_LINES_H_
