#ifndef GLITCHWATCH_REPORT_HTML_PAGE_H_
#define GLITCHWATCH_REPORT_HTML_PAGE_H_

#include <string>
#include <string_view>

#include "frame/result.h"

namespace glitchwatch {

// A whole page, with its style inside it. `title` and `body` are HTML already.
std::string HtmlPage(std::string_view title, std::string_view body);

// A picture with its caption, and a box over `region` if there is one. Nothing if `jpeg` is empty.
std::string HtmlFigure(std::string_view jpeg, std::string_view caption, const Region* region);

}  // namespace glitchwatch

#endif  // GLITCHWATCH_REPORT_HTML_PAGE_H_
