#ifndef GLITCHWATCH_DETECT_LOG_LOG_LINE_H_
#define GLITCHWATCH_DETECT_LOG_LOG_LINE_H_

// What one line of a game's log says.

#include <string>
#include <string_view>

namespace glitchwatch {

// Fit to be shown: short and printable, with no colours and no secrets.
std::string CleanLine(std::string_view line);

// Whether its words say that something went wrong. "0 errors" and "loaded error.png" do not.
bool SaysError(std::string_view line);

// Of a clean line: what stays the same from run to run. Times, counts, addresses and folders are
// left out, and the names of files are kept.
std::string LineTemplate(std::string_view line);

// The first file that a clean line names, without its folders. Empty if it names none. The place
// in a program that logged it, as in "image.cpp:212", is no such file.
std::string FileNamedIn(std::string_view line);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_LOG_LOG_LINE_H_
