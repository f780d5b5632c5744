#ifndef GLITCHWATCH_DETECT_TEXT_TEXT_FAULTS_H_
#define GLITCHWATCH_DETECT_TEXT_TEXT_FAULTS_H_

// What is done with the faults that text has.

#include <string>
#include <string_view>

#include "detect/text/screen_text.h"
#include "detect/text/text_settings.h"
#include "frame/normal_lines.h"

namespace glitchwatch {

// Whether two readings differ only as two readings of one picture may.
bool ReadAlike(std::string_view a, std::string_view b);

// Of a fault's look: what stays the same from one sighting to the next.
std::string TextFaultKey(std::string_view look);

// Whether it has a fault that clean play did not show, and that is not to be ignored.
bool IsNewFault(const ScreenText& text, const NormalLines& normal, const TextSettings& settings);

// For one that has a fault. It has no curve or context.
Event EventOfText(const ScreenText& text);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_DETECT_TEXT_TEXT_FAULTS_H_
