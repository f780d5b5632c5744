#ifndef GLITCHWATCH_RESULTS_REPORT_PAGES_HTML_PAGE_H_
#define GLITCHWATCH_RESULTS_REPORT_PAGES_HTML_PAGE_H_

#include <string>
#include <string_view>

#include "frame/result.h"

namespace glitchwatch {

// A whole page, with its style inside it. `title` and `body` are HTML already.
std::string HtmlPage(std::string_view title, std::string_view body);

std::string_view PageStyle();

// What comes before and after the body.
std::string HtmlHead(std::string_view title);
inline constexpr std::string_view kHtmlFoot = "</body></html>\n";

// A picture with its caption, a box over `region` if there is one, and the HTML of `overlay`.
// Nothing if `jpeg` is empty.
std::string HtmlFigure(std::string_view jpeg, std::string_view caption, const Region* region,
                       std::string_view overlay = {});

}  // namespace glitchwatch

#endif  // GLITCHWATCH_RESULTS_REPORT_PAGES_HTML_PAGE_H_
